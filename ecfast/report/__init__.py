"""Tables, plots and pages. They take plain data, and escape every name."""
