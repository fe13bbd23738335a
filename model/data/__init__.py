"""Datasets, and the tables and generators they come from."""
