"""A SPARQL endpoint as a knowledge base."""
