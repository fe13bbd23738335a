"""Turning a column's text into a `Column`."""

import math
import re
import unicodedata
from collections import defaultdict
from itertools import count

import numpy as np

from model.arrays import Floats, Ints
from model.classes import MAX_CLASSES
from model.data.reading.numerals import common_unit, read_number, read_numbers
from model.data.table import NOT_KEPT, Column
from model.progress import Progress

_MOST_SPELLINGS = 4 * MAX_CLASSES
_MOST_WORDS = 1_000
_WITH_MARK = re.compile(r"[-+]?(?:0|[1-9]\d*)[.,]0*|[-+]?\d[.,]\d*[eE][-+]?\d+")
_INVISIBLE = re.compile("[\0\u200b\ufeff]|\x1b\\[[\\d;]*m")


def tidy(cell: str) -> str:
    """A cell without the differences that nobody can see."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())


def make_column(
    name: str, batches: list[str], mark: str, missing: frozenset[str], progress: Progress
) -> Column:
    """The column whose cells are the lines of the batches."""
    return _coded(name, batches, mark, missing, progress) or _varied(
        name, batches, mark, missing, progress
    )


def _coded(
    name: str, batches: list[str], mark: str, missing: frozenset[str], progress: Progress
) -> Column | None:
    """A column of few spellings, or None."""
    spellings: dict[str, int] = defaultdict(count().__next__)
    parts = []
    for done, batch in enumerate(batches):
        cells = batch.split("\n")
        if len(set(cells[: 2 * _MOST_SPELLINGS])) > _MOST_SPELLINGS:
            return None
        parts.append(np.fromiter(map(spellings.__getitem__, cells), np.int32, len(cells)))
        if len(spellings) > _MOST_SPELLINGS:
            return None
        progress(done / len(batches))
    numbers = _numbers("\n".join(spellings), mark, common_unit(list(spellings)[:20]), missing)
    if np.count_nonzero(np.diff(np.sort(numbers)) > 0) > MAX_CLASSES:
        return None
    words = tuple(map(_word, spellings, numbers.tolist()))
    absent = tuple(word in missing for word in words)
    codes: Ints = np.concatenate(parts, dtype=np.int16)
    return Column(name, words, absent, codes, numbers, coded=True)


def _varied(
    name: str, batches: list[str], mark: str, missing: frozenset[str], progress: Progress
) -> Column:
    """A column of measurements or of free text."""
    unit = common_unit(batches[0].split("\n", 20)[:20])
    size = sum(batch.count("\n") + 1 for batch in batches)
    numbers, codes = np.full(size, np.nan), np.full(size, NOT_KEPT, np.int16)
    kept: dict[str, int] = {}
    start = 0
    for done, batch in enumerate(batches):
        values = _numbers(batch, mark, unit, missing)
        numbers[start : start + len(values)] = values
        if len(others := np.flatnonzero(np.isnan(values))):
            cells = batch.split("\n")
            codes[start + others] = [_keep(cells[row], kept) for row in others.tolist()]
        start += len(values)
        if len(kept) >= _MOST_WORDS and 10 * len(others) > 9 * len(values):
            numbers = np.empty(0)
            break
        progress(done / len(batches))
    words = tuple(map(tidy, kept))
    absent = tuple(word in missing for word in words)
    return Column(name, words, absent, codes, numbers, coded=False)


def _keep(cell: str, kept: dict[str, int]) -> int:
    if len(kept) < _MOST_WORDS:
        return kept.setdefault(cell, len(kept))
    return kept.get(cell, NOT_KEPT)


def _numbers(lines: str, mark: str, unit: str, missing: frozenset[str]) -> Floats:
    values = read_numbers(lines, mark, unit)
    # A stand-in such as -999 is missing however it is spelled.
    for word in missing:
        if word[-1:].isdigit():
            values[values == read_number(word, mark)] = math.nan
    return values


def _word(spelling: str, number: float) -> str:
    """A cell as a class name: 1.0, 1,0 and 1.0e+00 are all 1, but 01 is not."""
    word = tidy(spelling).replace("−", "-")
    return str(int(number)) if number.is_integer() and _WITH_MARK.fullmatch(word) else word
