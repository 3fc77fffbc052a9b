"""One module for each family of curves."""
