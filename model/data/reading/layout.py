"""Finding the table among the first rows: its header, its width and where its data starts."""

import re
from collections import Counter
from dataclasses import dataclass

from model.data.names import CLASS_NAMES, name_key
from model.data.reading.numerals import MISSING, looks_numeric
from model.data.table import MAX_COLUMNS
from model.errors import InputError

Row = tuple[int, list[str]]
"""A line number and the cells that start on it."""

HEAD_ROWS = 200
COMMENT = re.compile(r"\s*(?:#(?!\d|N/A|[A-Z/0]+[!?])|%|//|```)")
_RULE = re.compile(r"[\s:+|]*(?:[-=_]{3}[-=_\s:+|]*)?")
_UNIT = re.compile(r"[(\[].*[)\]]|[kcmµμn]?[gmsl]|%|°.?|years?|units?|-", re.IGNORECASE)
_ORANGE_TYPE = re.compile(r"[cdst]?|continuous|discrete|string|time|text|.+ .+")
_ORANGE_FLAGS = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|\S+=\S+)\s*)*")
_ORANGE_PREFIX = re.compile(r"(?:[cmi]?[CDST]|[cmi])#(?=\w)")
_NO_VALUE = {"", *MISSING}
_JUDGED_COLUMNS = 60


@dataclass(frozen=True)
class Layout:
    names: list[str]
    """One for each column; empty where it has no name."""
    header_line: int
    """0 if there is no header."""
    first_line: int
    """No data starts before this line."""
    sample: list[list[str]]
    """The first data rows."""
    notes: tuple[str, ...] = ()
    declared_class: int | None = None


def is_blank(cells: list[str]) -> bool:
    """Whether a row is empty or only a ruled line."""
    return bool(_RULE.fullmatch("".join(cells)))


def trimmed(cells: list[str]) -> list[str]:
    """A row without the empty cells at its end."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


def usual_width(rows: list[list[str]]) -> int:
    """The commonest number of cells; the greater on a tie."""
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def check_column_count(count: int) -> None:
    if count > MAX_COLUMNS:
        raise InputError(f"It has {count:,} columns; the limit is {MAX_COLUMNS:,}.")


def find_layout(head: list[Row], header_row: int | None) -> Layout:
    """The layout of a table that starts with these rows."""
    rows = [(line, [cell.strip() for cell in cells]) for line, cells in head if not is_blank(cells)]
    if not rows:
        raise InputError("It is empty.")
    check_column_count(usual_width([trimmed(cells) for _, cells in rows]))
    kinds = _Kinds([cells for _, cells in rows])
    start = next((i for i, (_, cells) in enumerate(rows) if kinds.is_data(cells)), len(rows))
    if header_row is None:
        header_row = _find_header(rows, start, kinds)
    if not header_row:
        return _without_header(rows, kinds)
    at = next((i for i, (line, _) in enumerate(rows) if line == header_row), None)
    if at is None:
        raise InputError(f"Line {header_row:,} cannot be the header: there is nothing on it.")
    return _with_header(rows, at, kinds)


class _Kinds:
    """What each column usually holds, to tell data rows from the rows above them."""

    def __init__(self, rows: list[list[str]]) -> None:
        # Titles and headers come first, so the later rows are the surest data.
        rows = [cells for cells in rows if not COMMENT.match(cells[0])] or rows
        later = rows[len(rows) // 2 :]
        self.width = usual_width([trimmed(cells) for cells in later])
        judged = range(self.width)
        half = _JUDGED_COLUMNS // 2
        self.columns = sorted({*judged[:half], *judged[-half:]})
        self.seen = {i: Counter(_values(rows, i)) for i in self.columns}
        self.numeric = {i for i in self.columns if _mostly_numbers(_values(later, i))}

    def is_data(self, cells: list[str]) -> bool:
        if not self.spans(cells) or COMMENT.match(cells[0]):
            return False
        filled = [(i, cells[i]) for i in self.columns if i < len(cells)]
        votes = sum(self._vote(i, cell) for i, cell in filled if cell not in _NO_VALUE)
        return votes > 0 and not any(self._names_the_class(i, cell) for i, cell in filled)

    def spans(self, cells: list[str]) -> bool:
        """Whether a row is too wide to be a title or a "key, value" line."""
        count = len(trimmed(cells))
        starts_like_data = looks_numeric(cells[0]) or self.seen[0][cells[0]] > 1
        return count >= min(self.width, 3) or (count == 2 and starts_like_data)

    def is_units(self, cells: list[str]) -> bool:
        """Whether a row has words, and no figures, where the numbers belong."""
        written = [cells[i] for i in self.numeric if i < len(cells) and cells[i] not in _NO_VALUE]
        recurs = any(
            self.seen[i][cells[i]] > 1 for i in set(self.columns) - self.numeric if i < len(cells)
        )
        return bool(written) and not recurs and not any(map(looks_numeric, written))

    def _vote(self, column: int, cell: str) -> int:
        seen = self.seen[column]
        if column not in self.numeric:
            return int(seen[cell] > 1)
        if cell.isdecimal() and seen[cell] == 1 and len(seen) > 3:
            # The only whole number above fractions may be a name, as in "y_true,0,1".
            return int(sum(other.lstrip("-").isdecimal() for other in seen) > 1)
        return 1 if looks_numeric(cell) else -1

    def _names_the_class(self, column: int, cell: str) -> bool:
        return self.seen[column][cell] == 1 and name_key(cell) in CLASS_NAMES


def _values(rows: list[list[str]], column: int) -> list[str]:
    return [row[column] for row in rows if column < len(row) and row[column] not in _NO_VALUE]


def _mostly_numbers(cells: list[str]) -> bool:
    return 2 * sum(map(looks_numeric, cells)) > len(cells)


def _find_header(rows: list[Row], start: int, kinds: _Kinds) -> int:
    """The line above the data with the most names; on a tie, the top of the nearest paragraph."""

    def merit(index: int) -> tuple[int, int, int]:
        line, cells = rows[index]
        names = {cell for cell in _uncommented(cells) if cell not in _NO_VALUE}
        count = sum(not _UNIT.fullmatch(name) and not name.endswith(":") for name in names)
        return min(count, kinds.width) - bool(COMMENT.match(cells[0])), line - index, -index

    def could_be_header(cells: list[str]) -> bool:
        count = len(trimmed(_uncommented(cells)))
        if COMMENT.match(cells[0]):
            numbers_the_rows = cells[0] == "#" and _counts_up(list(kinds.seen[0]))
            return count == kinds.width or (numbers_the_rows and len(cells) == kinds.width)
        wide = min(kinds.width, max(2, kinds.width // 2)) <= count
        return wide and not set(cells) <= _NO_VALUE and not _is_gappy(cells, kinds)

    if start < len(rows) and _numbers_the_columns(rows[start:]):
        return rows[start][0]
    candidates = [index for index in range(start) if could_be_header(rows[index][1])]
    if orange := [index for index in candidates if _orange_flags(rows, index) is not None]:
        return rows[orange[0]][0]
    return rows[max(candidates, key=merit)][0] if candidates else 0


def _counts_up(cells: list[str]) -> bool:
    numbers = [float(cell) for cell in cells if cell.isdecimal()]
    return len(numbers) > 2 and numbers == sorted(numbers)


def _is_gappy(cells: list[str], kinds: _Kinds) -> bool:
    """Whether this is a data row whose numbers are all missing."""
    where_numbers_go = [cells[i] for i in kinds.numeric if i < len(cells)]
    return bool(where_numbers_go) and set(where_numbers_go) <= _NO_VALUE


def _numbers_the_columns(rows: list[Row]) -> bool:
    """Whether the first row is 0, 1, 2…, as pandas names columns, above unlike values."""
    first = rows[0][1]
    names = first if first[0] else first[1:]
    if len(names) < 3 or names != [str(number) for number in range(len(names))]:
        return False
    below = [cells for _, cells in rows[1:]]
    return len(below) > 3 and any(
        not any(cell.lstrip("-").isdigit() for cell in _values(below, i)) for i in range(len(first))
    )


def _uncommented(cells: list[str]) -> list[str]:
    """A header written as a comment, as NumPy does, without its mark."""
    return [name for name in [cells[0].removeprefix("#").strip()] if name] + cells[1:]


def _orange_flags(rows: list[Row], at: int) -> list[str] | None:
    """The third of Orange's three header lines (names, types, flags), if this is the first."""
    types = rows[at + 1][1] if at + 1 < len(rows) else []
    plain = {"c", "d", "continuous", "discrete"}
    if not plain & set(types) or not all(map(_ORANGE_TYPE.fullmatch, types)):
        return None
    if at + 2 == len(rows) or rows[at + 2][0] > rows[at][0] + 2:
        return []
    flags = rows[at + 2][1]
    return flags if all(map(_ORANGE_FLAGS.fullmatch, flags)) and "class" in flags else None


def _without_header(rows: list[Row], kinds: _Kinds) -> Layout:
    def is_preamble(cells: list[str]) -> bool:
        return bool(COMMENT.match(cells[0])) or not kinds.spans(cells)

    start = next((i for i, (_, cells) in enumerate(rows) if not is_preamble(cells)), 0)
    sample = [cells for _, cells in rows[start:]]
    return Layout([""] * _width(sample), 0, rows[start][0], sample, _above(rows[:start]))


def _with_header(rows: list[Row], at: int, kinds: _Kinds) -> Layout:
    line, names = rows[at]
    below, notes, declared = rows[at + 1 :], _above(rows[:at]), None
    first_line = line + 1
    if (flags := _orange_flags(rows, at)) is not None:
        first_line = line + 3
        declared = flags.index("class") if flags else None
    elif len(below) > 1 and kinds.is_units(below[0][1]):
        first_line = below[0][0] + 1
        notes += (f"Line {below[0][0]:,} holds units or descriptions and was left out.",)
    sample = [cells for number, cells in below if number >= first_line]
    names = _aligned(names, sample)
    for index, name in enumerate(names):
        if prefix := _ORANGE_PREFIX.match(name):
            names[index] = name[prefix.end() :]
            declared = index if prefix[0].startswith("c") else declared
    return Layout(names, line, first_line, sample, notes, declared)


def _aligned(names: list[str], sample: list[list[str]]) -> list[str]:
    """The names, one over each column."""
    width = _width(sample)
    if names[0].startswith("# ") or (names[0] == "#" and len(names) > width):
        names = _uncommented(names)
    if len(names) + 1 == usual_width([trimmed(cells) for cells in sample]):
        # R leaves out the name of its first column, the row names.
        first = _values(sample, 0)
        fractions = any(looks_numeric(cell) and not cell.isdigit() for cell in first)
        if len(set(first)) == len(sample) and not fractions:
            names = ["", *names]
    names = trimmed(names) or [""]
    return names + [""] * (width - len(names))


def _width(sample: list[list[str]]) -> int:
    return usual_width([cells for cells in sample if not COMMENT.match(cells[0])] or sample)


def _above(rows: list[Row]) -> tuple[str, ...]:
    if not rows:
        return ()
    first, last = rows[0][0], rows[-1][0]
    which = f"Line {first:,} was" if first == last else f"Lines {first:,} to {last:,} were"
    return (f"{which} left out, above the table.",)
