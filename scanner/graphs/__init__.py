"""Meaning graphs: one type, and the formats in which it is read and written."""
