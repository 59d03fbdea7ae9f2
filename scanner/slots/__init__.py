"""Slot parsing: a request becomes labelled segments, a frame and a query."""
