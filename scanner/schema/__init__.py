"""What a knowledge base is about: classes, properties, definitions, and the domain file."""
