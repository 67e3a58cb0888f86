"""Which of a table's columns holds the classes, which are inputs, and which rows are examples.

Whatever is unclear is named in one refusal, which ends with the keys that settle all of it.
"""

import math
from contextlib import suppress
from typing import Self

import numpy as np

from mark1.arrays import Floats
from mark1.errors import InputError, check_known
from mark1.readers.tables.kinds import Kinds
from mark1.readers.tables.layout import UnclearHeader
from mark1.readers.tables.naming import called, named, typed
from mark1.readers.tables.settings import TableSettings
from mark1.readers.tables.table import LABEL_NAMES, BadCell, Table, class_key, is_missing, is_number
from mark1.scenario.values import spelling
from mark1.wording import counted

Target = list[int]  # the column of classes or of values; or a column for each class, with a 1 in that class's rows
Choices = list[list[str]]  # for each way to read a table, the keys to write


class UnclearTable(InputError):
    """All of a table's problems, and each choice of keys that would settle them."""

    problems: list[InputError]
    choices: Choices

    @classmethod
    def of(cls, problems: list[InputError], choices: Choices) -> Self:
        lines = [problem.message for problem in problems]
        if advice := "; or ".join(", ".join(keys) for keys in choices):
            lines.append(f"Give {advice}.")
        error = cls("\n".join(lines))
        error.problems, error.choices = problems, choices
        return error


class Roles:
    """A table as `data` says to read it. With `pixels`, each row is a label and a square picture."""

    def __init__(self, table: Table, data: TableSettings, pixels: bool = False) -> None:
        self.data, self.pixels = data, pixels
        self.notes: list[str] = []  # on each thing that was decided
        self.ignored, self.listed = named(table, data.ignore, "ignore"), named(table, data.columns, "columns")
        stated = named(table, data.label_column, "label_column") or named(table, data.value_column, "value_column")[:1]
        self.free = sorted(set(range(len(table.names))) - {*self.ignored, *self.listed})
        if len({*self.listed, *stated}) < len(self.listed + stated) or not (stated or self.free):
            message = "must name each column once, and leave out the one that is to be learned."
            raise InputError(message, ("data", "columns" if self.listed else "ignore"))
        headed = [column for column in self.free if spelling(table.names[column]) in LABEL_NAMES]
        while table.ends_in_totals((stated or headed or self.free)[-1]):
            self.notes.append(f"Line {table.lines[-1]} is a row of totals, and is left out.")
            table = table.where(table.lines != table.lines[-1])

        self.table, self.kinds = table, Kinds(table)
        self.row_names = list(filter(self.kinds.names_rows, self.free))
        self.words = list(filter(self.kinds.holds_words, self.free))
        if data.label_column and len(stated) == 1 and 2 < len(set(table.texts(stated[0]))) <= len(table) / 2:
            self._check_first_row(stated[0])  # a lone class is no surprise in a gate, or where no class repeats
        self.target = stated or (self._label_of_pixels(headed) if pixels else self._unstated_target(headed))
        self.inputs = self._inputs(self.target)
        if not self.inputs:
            raise table.refusal(f"there is no column of inputs beside {called(table, self.target)}.")
        if not self.listed and (unused := [column for column in self.row_names if column not in self.target]):
            self.notes.append(f"Left out {called(table, unused)}, which only numbers the rows.")

    def read(self) -> tuple[Floats, list[str]]:
        """The inputs and each row's class; or the inputs with the value to fit beside them, and no classes."""
        if self.data.only:
            self._keep_classes()
        if self.data.skip_incomplete:
            self._keep_complete()
        if self.pixels:
            return self.table.numbers(self.inputs), self._labels()
        if not self._unusable(self.inputs):
            with suppress(BadCell):
                if self.data.value_column:
                    return self.table.numbers(self.inputs + self.target), []
                return self.table.numbers(self.inputs), self._labels()
        raise UnclearTable.of(*self._problems(self.target, bool(self.data.value_column)))

    def _inputs(self, target: Target) -> list[int]:
        return self.listed or sorted(set(self.free) - {*target, *self.row_names})

    def _unusable(self, inputs: list[int]) -> list[int]:
        """Of inputs that the user did not list, those that are words or may only name the rows."""
        may_count = len(inputs) == 1 or (self.table.headed and self.data.value_column)  # as a fit against the year
        unusable = (n for n in inputs if n in self.words or (not may_count and self.kinds.may_name_rows(n)))
        return [] if self.listed else list(unusable)

    def _unstated_target(self, headed: list[int]) -> Target:
        """The column of classes, if only one is likely. `headed` are those with a heading such as "class"."""
        table, first, last = self.table, self.free[0], self.free[-1]
        if last in headed or (not headed and table.names[last].lower() == "y"):
            headed = [last]
        elif not headed and table.names[first].lower() == "y" and table.names[last].lower().startswith("x"):
            headed = [first]
        places = [[column] for column in headed] or self._places()
        measures = [column for column, *_ in places if self.kinds.is_measure(column, 10 if headed else 5)]
        places = [place for place in places if place[0] not in measures]
        for place in places:
            self._check_first_row(place[0])
        if [len(place) for place in places] == [1] and (not measures or places[0][0] in self.words):
            if not headed:
                where = called(table, places[0])
                self.notes.append(f"The classes are taken from {where}; label_column chooses another.")
            return places[0]
        raise self._unclear_target(places, measures)

    def _unclear_target(self, places: list[Target], measures: list[int]) -> UnclearTable:
        """The refusal that offers each of `places` as the classes, and each of `measures` as a value to fit."""
        table, problems = self.table, []
        for column in measures:
            count = f"{len(set(table.texts(column))):,} values in {len(table):,} rows"
            problems.append(table.refusal(f"{called(table, [column])} has {count}, too many to be classes."))
        if places:
            where = " or ".join(called(table, place) + ", one for each" * (len(place) > 1) for place in places)
            problems.append(table.refusal(f"the classes may be in {where}; label_column can name any other."))
        readings = [("label_column", place) for place in places]
        readings += [("value_column", [column]) for column in measures if column not in self.words]
        choices: Choices = []
        for key, target in readings:
            own, ways = self._problems(target, key == "value_column")
            problems += [] if choices else own  # the other readings have much the same
            choices += [[f"{key}: {typed(table, target, len(target) > 1)}", *keys] for keys in ways]
        return UnclearTable.of(problems, choices or [["the column of classes as label_column"]])

    def _places(self) -> list[Target]:
        """Where the classes may be: at the end of the rows, or in any column that looks as much like classes."""
        kinds, last = self.kinds, self.free[-1]
        others = [column for column in self.free[:-1] if column not in self.row_names]
        words = [n for n in others if n in self.words and len(set(self.table.texts(n))) > 1 and not kinds.is_measure(n)]
        one_hot = kinds.one_hot(self.free)
        in_doubt = bool(words) == (last in self.words)  # words at one place alone are likelier than any numbers
        rival = others[:1] if others and in_doubt and not one_hot and kinds.rivals(others[0], last) else []
        return [*([column] for column in rival + words), one_hot or [last]]

    def _label_of_pixels(self, headed: list[int]) -> Target:
        """The label is what leaves a square of pixels. A row's other end is a corner, which is nearly always paper."""
        table, used = self.table, [column for column in self.free if column not in self.row_names]
        label = headed[-1:] or [column for column in used if column in self.words][:1]
        if math.sqrt(max(0, len(used) - 1)) % 1:
            label = self.kinds.one_hot(used)
        if len(used) < 2 or math.sqrt(len(used) - (len(label) or 1)) % 1:
            raise table.refusal(
                f"{len(used):,} columns are not a label and the pixels of a square, as 785 are for 28×28 pictures."
            )
        if label:
            return label
        usual = {n: np.unique(table.texts(n), return_counts=True)[1].max() / len(table) for n in (used[0], used[-1])}
        end, corner = sorted(usual, key=usual.__getitem__)
        if usual[end] < usual[corner] == 1 or usual[end] < 0.8 < 0.95 < usual[corner]:
            return [end]
        raise table.refusal('the label could be the first column or the last. Add a header that calls it "label".')

    def _check_first_row(self, column: int) -> None:
        """In a table that seems to have no header, a class that only the first row has may be a heading."""
        labels = self.table.texts(column)
        is_lone_word = labels.count(labels[0]) == 1 and not (is_number(labels[0]) or is_missing(labels[0]))
        if is_lone_word and not self.table.headed and self.data.header is None:
            raise UnclearHeader.at(self.table.origin, int(self.table.lines[0]), "holds numbers and a word of its own")

    def _problems(self, target: Target, fitting: bool) -> tuple[list[InputError], Choices]:
        """All that stands in the way of learning `target`, and each choice of keys that would clear it."""
        table, inputs, problems = self.table, self._inputs(target), []
        unusable = self._unusable(inputs)
        choices = [[f"ignore: {typed(table, sorted({*self.ignored, *unusable}))}"] if unusable else []]
        if words := [column for column in unusable if column in self.words]:
            problems.append(table.refusal(f"inputs must be numbers, unlike the cells of {called(table, words)}."))
        if counts := [column for column in unusable if column not in words]:
            doubt = "holds whole numbers that hardly ever repeat, so it may be an input or may only name the rows"
            problems.append(table.refusal(f"{called(table, counts)} {doubt}."))
            instead = " in place of ignore" * bool(self.ignored)
            choices.append([f"columns: {typed(table, sorted({*inputs} - {*words}))}{instead}"])
        inputs = [column for column in inputs if column not in unusable]
        if not (complete := table.complete(inputs + target)).all():
            row = int(complete.argmin())
            problems.append(table.bad_cell(row, next(n for n in inputs + target if is_missing(table.row(row)[n]))))
            choices = [[*keys, "skip_incomplete: true"] for keys in choices]
        try:
            if inputs:
                table.where(complete).numbers(inputs + target if fitting or len(target) > 1 else inputs)
        except BadCell as error:
            problems.append(InputError(f"{error.message} {error.fix}"))
        return problems, choices

    def _labels(self) -> list[str]:
        table = self.table
        if len(self.target) == 1:
            return table.labels(self.target[0])
        ones = table.numbers(self.target)
        if (wrong := (ones.max(axis=1) != 1) | (abs(ones).sum(axis=1) != 1)).any():
            raise table.refusal(f"{called(table, self.target)} must hold one 1, and otherwise 0.", int(wrong.argmax()))
        names = [table.names[column] if table.headed else str(place) for place, column in enumerate(self.target)]
        return [names[place] for place in ones.argmax(axis=1)]

    def _keep_classes(self) -> None:
        texts = self.table.texts(self.target[0]) if len(self.target) == 1 else self._labels()
        keys = {text: class_key(text) for text in sorted(set(texts))}
        wanted = {class_key(name): name for name in self.data.only or ()}
        for missing in wanted.keys() - keys.values():
            check_known("class", wanted[missing], keys, ("data", "only"))
        self.table = self.table.where(np.array([keys[text] in wanted for text in texts]))

    def _keep_complete(self) -> None:
        complete = self.table.complete(sorted({*self.inputs, *self.target} - {*self._unusable(self.inputs)}))
        if not complete.any():
            raise self.table.refusal("every row has a value missing. Leave out the empty columns with `ignore`.")
        if skipped := len(complete) - int(complete.sum()):
            self.notes.append(f"Left out {skipped:,} of {counted(len(complete), 'row')}, for a missing value.")
        self.table = self.table.where(complete)
