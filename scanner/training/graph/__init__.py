"""Trains the graph parser."""
