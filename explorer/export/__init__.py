"""Figures, reports and tables as files. Only the modules that paint import Qt."""
