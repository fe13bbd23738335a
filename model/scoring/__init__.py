"""How a classifier is judged: matrix, metrics, curves, intervals and comparisons."""
