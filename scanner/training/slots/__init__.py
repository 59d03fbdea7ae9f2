"""Training the slot parser."""
