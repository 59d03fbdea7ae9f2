"""The slot parser: a semi-Markov CRF, and what turns its segments into a frame and an answer."""
