"""Tables as people save them, read as rows and cells. What each column means is for the caller to decide."""

from mark1.table_file.layout import read_table
from mark1.table_file.rows import TABLE_ENDINGS
from mark1.table_file.table import Table

__all__ = ["TABLE_ENDINGS", "Table", "read_table"]
