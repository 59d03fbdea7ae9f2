"""From each notation's forms to semantic graphs, and back."""
