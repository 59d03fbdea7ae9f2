"""Transition systems and the beam search that they share."""
