"""Trains the parsers that are on the attention decoder."""
