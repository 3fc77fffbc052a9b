"""`curvesearch audit`: a verdict for each criterion of a profile."""
