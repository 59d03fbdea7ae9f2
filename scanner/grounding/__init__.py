"""From the words of a question to the things that a knowledge base names."""
