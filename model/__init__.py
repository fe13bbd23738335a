"""Everything Forest Explorer computes. Imports no Qt."""
