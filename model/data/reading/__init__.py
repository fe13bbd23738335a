"""Reading tables: a format yields rows, `layout` finds the table, `storing` makes columns."""

from model.data.reading.files import read_table, read_text, sheet_names
from model.data.table import ReadOptions

__all__ = ["ReadOptions", "read_table", "read_text", "sheet_names"]
