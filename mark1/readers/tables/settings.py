"""The settings that say how to read a table."""

from typing import Annotated

from mark1.scenario.section import Section, setting
from mark1.scenario.values import Several, Switch, Text, Whole, one_of


class TableSettings(Section):
    label_column: Text | None = setting(None, "The column that holds the classes, or a range with one for each.")
    value_column: Text | None = setting(None, "In place of classes, a column of numbers for a network to fit.")
    columns: Several[Text] | None = setting(None, "The inputs, as names or ranges such as `2-5`.", min_length=1)
    ignore: Several[Text] | None = setting(None, "The columns that are not inputs.", min_length=1)
    only: Several[Text] | None = setting(None, "Keep just the rows of these classes.", min_length=1)
    skip_incomplete: Switch | None = setting(None, "Leave out the rows in which a value is missing.")
    header: Whole | None = setting(None, "The line of column names, or 0 for none, where that is unclear.", ge=0)
    decimal: Annotated[str, one_of("point", "comma")] | None = setting(None, "The decimal mark, where that is unclear.")
    sheet: Text | None = setting(None, "The workbook's sheet, if several hold tables.")
