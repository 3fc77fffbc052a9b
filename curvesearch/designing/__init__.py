"""`curvesearch design`: from a security level to a verified kernel and its report."""
