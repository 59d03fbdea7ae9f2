"""Data sets, examples files and the bundled knowledge base."""
