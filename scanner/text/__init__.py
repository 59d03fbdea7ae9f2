"""Tokens, numbers, English word forms and word vectors."""
