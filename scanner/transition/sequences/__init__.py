"""Transition systems for the attention decoder: what it asks of one, and the three baselines."""
