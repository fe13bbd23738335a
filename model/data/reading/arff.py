"""Weka's ARFF, dense and sparse."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from model.data.reading.cells import Cells
from model.data.reading.layout import HEAD_ROWS, Layout, Row, check_column_count
from model.errors import InputError
from model.progress import Progress

_QUOTED = r"""'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+(?:{_QUOTED}|([^\s{{]+))\s*(.*)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|(%.*)|([^,\s]+)")
_START = re.compile(r"(?:\s*(?:%|```).*\n)*\s*@(?:relation|attribute)\s", re.IGNORECASE)


def is_arff(start: str) -> bool:
    """Whether a text that starts like this is ARFF."""
    return _START.match(start) is not None


def gather_arff(lines: Iterable[str], limit: int | None, progress: Progress) -> Cells:
    """The cells of an ARFF text. `progress` is given the last line number."""
    numbered = ((number, line.strip()) for number, line in enumerate(lines, 1))
    names, nominals = _read_attributes(numbered)
    # A sparse row leaves out zeros, and the first value of a nominal attribute.
    defaults = [values[0] if values else "0" for values in nominals]
    rows = _read_rows(numbered, defaults)
    head = list(islice(rows, HEAD_ROWS))
    declared = len(names) - 1 if nominals[-1] else None
    layout = Layout(names, 0, 1, [cells for _, cells in head], declared_class=declared)
    cells = Cells(layout, limit, keeps_gaps=False)
    cells.add_rows(chain(head, rows), progress)
    return cells


def _read_attributes(lines: Iterator[tuple[int, str]]) -> tuple[list[str], list[list[str]]]:
    """Each attribute's name, and its values if it is nominal."""
    names: list[str] = []
    nominals: list[list[str]] = []
    for _, line in lines:
        if line.lower().startswith("@data") and names:
            check_column_count(len(names))
            return names, nominals
        if found := _ATTRIBUTE.match(line):
            names.append(found[1] or found[2] or found[3] or "")
            nominals.append(_values(found[4].strip("{}")) if found[4].startswith("{") else [])
    raise InputError("It starts like an ARFF file but lacks its @attribute or @data lines.")


def _read_rows(lines: Iterator[tuple[int, str]], defaults: list[str]) -> Iterator[Row]:
    for number, line in lines:
        if line.startswith("{"):
            yield number, _dense(_values(line[1:].rpartition("}")[0]), defaults, number)
        elif values := _values(line):
            has_weight = len(values) > len(defaults) and values[-1].startswith("{")
            yield number, values[:-1] if has_weight else values


def _dense(pairs: list[str], defaults: list[str], number: int) -> list[str]:
    cells = defaults.copy()
    try:
        for index, value in zip(pairs[::2], pairs[1::2], strict=True):
            cells[int(index)] = value
    except (ValueError, IndexError) as error:
        raise InputError(f"Line {number:,} is not a valid sparse ARFF row.") from error
    return cells


def _values(text: str) -> list[str]:
    return [
        bare or re.sub(r"\\(.)", r"\1", single or double)
        for single, double, comment, bare in _VALUE.findall(text)
        if not comment
    ]
