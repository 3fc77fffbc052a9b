"""`curvesearch find`: searches through the families of curves, in a fixed order."""
