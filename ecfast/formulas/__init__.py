"""Field and point formulas, each written once."""
