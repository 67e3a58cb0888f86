"""Tables as people save them: their rows and cells, and which column is what."""

from mark1.readers.tables.layout import read_table
from mark1.readers.tables.roles import Roles
from mark1.readers.tables.table import Table

__all__ = ["Roles", "Table", "read_table"]
