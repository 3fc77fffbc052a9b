"""For each family of formulas, which of them fills each named operation of a table."""
