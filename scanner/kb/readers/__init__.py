"""One module for each file format that facts come in."""
