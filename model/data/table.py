"""A table as it was read, before any column has been given a part to play."""

from dataclasses import dataclass

import numpy as np

from model.arrays import Floats, Ints, Mask
from model.caching import cached
from model.classes import MAX_CLASSES, natural_order
from model.errors import InputError

MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_BYTES = 1_000_000_000
NOT_KEPT = -1
"""The code of a cell whose spelling was not stored."""


class Doubt(InputError):
    """The input can be read in two ways. A read option settles it."""


@dataclass(frozen=True)
class ReadOptions:
    """How to read a table. None means: work it out."""

    sheet: str | None = None
    header_row: int | None = None
    """The line that holds the column names, from 1; 0 if there is none."""
    separator: str | None = None
    """One character. One space means runs of blanks; two mean tabs or two blanks and more."""
    decimal: str | None = None
    """The decimal mark, "." or ",", in numbers such as 3.800 that can be read both ways."""
    encoding: str | None = None
    missing: tuple[str, ...] | None = None
    """The words that mean "no value". An empty cell always does."""


@dataclass(frozen=True, eq=False)
class Column:
    """Cells stored as codes into their spellings, or as numbers where spellings are many."""

    name: str
    words: tuple[str, ...]
    """Distinct spellings: all of them if `coded`, or else the first that are not numbers."""
    absent: tuple[bool, ...]
    """For each word, whether it means "no value"."""
    codes: Ints
    """(n,) indices into `words`, or NOT_KEPT."""
    numbers: Floats
    """One for each word if `coded`, or else for each row; none in free text. NaN: not a number."""
    coded: bool
    doubt: str = ""
    """Why its numbers cannot be trusted, if they can be read in two ways."""

    @property
    def values(self) -> Floats:
        """(n,) finite numbers, and NaN for every other cell."""
        return self.values_at(slice(None))

    def values_at(self, rows: Ints | slice) -> Floats:
        """Some of `values`, without making the rest."""
        if self.coded:
            return self.numbers[self.codes[rows]]
        return self.numbers[rows] if len(self.numbers) else np.full(len(self.codes[rows]), np.nan)

    @property
    def missing(self) -> Mask:
        """(n,) whether each cell has no value."""
        return np.array([*self.absent, False])[self.codes]

    @cached
    def classes(self) -> tuple[str, ...]:
        """Its distinct values in natural order; none where they are too many to keep."""
        if not self.coded:
            return ()
        present = np.flatnonzero(np.bincount(self.codes))
        return natural_order(self.words[code] for code in present if not self.absent[code])

    @property
    def labels(self) -> Ints:
        """(n,) indices into `classes`, and -1 where there is no value."""
        index = {name: code for code, name in enumerate(self.classes)}
        return np.array([*(index.get(word, -1) for word in self.words), -1])[self.codes]

    @cached
    def filled(self) -> int:
        """How many cells have a value."""
        return len(self.codes) - int(np.count_nonzero(self.missing))

    @cached
    def number_count(self) -> int:
        """How many cells are numbers."""
        return int(np.count_nonzero(np.isfinite(self.values)))

    @cached
    def is_whole(self) -> bool:
        """Whether none of its numbers has a fraction."""
        return not (self.numbers > np.floor(self.numbers)).any()

    @property
    def is_numeric(self) -> bool:
        """Fit for an axis: at least half of its values are numbers."""
        return self.number_count > 0 and 2 * self.number_count >= self.filled

    @property
    def is_measurement(self) -> bool:
        """Whether its values are numbers too varied to be names of classes."""
        if not self.is_numeric or not self.coded:
            return self.is_numeric
        distinct = len(self.classes)
        seldom_repeats = 2 * distinct > self.filled
        if self.is_whole:
            return distinct > MAX_CLASSES or (distinct > 20 and seldom_repeats)
        return distinct > 10 or (distinct > 2 and seldom_repeats)

    @property
    def is_categorical(self) -> bool:
        """Fit for the class: 2 to 100 distinct values that are not a measurement."""
        return 2 <= len(self.classes) <= MAX_CLASSES and not self.is_measurement

    def text(self, row: int) -> str:
        """A cell for display. Free text is kept only for the first rows."""
        if self.codes[row] != NOT_KEPT:
            return self.words[int(self.codes[row])]
        if len(self.numbers) and np.isfinite(self.numbers[row]):
            return repr(float(self.numbers[row])).removesuffix(".0")
        return "…"


@dataclass(frozen=True, eq=False)
class Table:
    """Never changed after it is made, so it is compared and cached by identity."""

    name: str
    checksum: str
    """SHA-256 of the file's bytes, in hexadecimal."""
    columns: tuple[Column, ...]
    lines: Ints
    """(n,) the line of the file, or row of the sheet, on which each data row starts."""
    misfits: Ints
    """Indices of rows whose cells do not line up with the columns. They are stored empty."""
    options: ReadOptions
    """The options in effect. Reading again with them gives the same table."""
    notes: tuple[str, ...] = ()
    """What was left out or assumed, a sentence each."""
    declared_class: int | None = None
    """The column that the file itself marks as the class."""

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> tuple[str, ...]:
        """The columns' names, all different."""
        return tuple(column.name for column in self.columns)
