"""The criteria of an audit. Each gives a verdict and the figure behind it."""
