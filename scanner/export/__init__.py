"""A form in other languages."""
