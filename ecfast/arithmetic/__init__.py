"""What users hold: curves, points, fields and their kernels."""
