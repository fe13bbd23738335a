"""Text with a separator: CSV, TSV, space-aligned columns and Orange's .tab."""

import csv
import re
from collections.abc import Iterable, Iterator
from io import TextIOBase
from itertools import chain, islice

import numpy as np

from model.data.reading.cells import Cells
from model.data.reading.layout import COMMENT, HEAD_ROWS, Row, find_layout, is_blank, usual_width
from model.data.reading.numerals import looks_numeric
from model.data.table import ReadOptions
from model.errors import InputError
from model.progress import Progress, unwatched

_CHUNK = 1 << 18
_BLANKS = {
    " ": re.compile(r'"([^"]*)"(?!\S)|(\S+)'),
    "  ": re.compile(r'"([^"]*)"(?!\S)|(\S+(?: \S+)*)'),
}
# Blanks also split what the others split, so they must do clearly better to be chosen.
_PREFERENCE = {"\t": 1.0, ";": 1.0, ",": 0.99, "|": 0.98, " ": 0.85, "  ": 0.84}
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_LINE_END = "\0"


def gather_text(
    stream: TextIOBase, options: ReadOptions, limit: int | None, progress: Progress
) -> tuple[Cells, str]:
    """The cells of a text and their separator. `progress` is given the last line number."""
    wanted = HEAD_ROWS + (options.header_row or 0)
    head = [line.replace("\0", "") for line in islice(stream, wanted)]
    declared = _DECLARATION.fullmatch(head[0]) if head else None
    if declared:
        head[0] = "\n"
    separator = options.separator or (declared[1] if declared else _find_separator(head))
    if separator not in _BLANKS and (len(separator) != 1 or separator in '"\r\n\0'):
        raise InputError(f"The separator must be one character, not {separator!r}.")
    layout = find_layout(list(_split(head, separator, 1)), options.header_row)
    cells = Cells(layout, limit, keeps_gaps=separator not in _BLANKS)
    line = _add_lines(cells, head, stream, separator, 1)
    while not cells.is_full and (text := stream.read(_CHUNK)):
        text = (text + stream.readline()).replace("\0", "").removesuffix("\n") + "\n"
        if count := _add_regular(cells, text, separator, line):
            line += count
        else:
            line = _add_lines(cells, re.findall(".*\n", text), stream, separator, line)
        progress(line)
    return cells, separator


def _find_separator(head: list[str]) -> str:
    """The one that gives rows of equal width with the most numbers in them."""
    lines = [line for line in head if not COMMENT.match(line)] or head
    # Wide tables show their separator in a few lines.
    lines = lines[: max(10, 100_000 // max(map(len, lines), default=1))]

    def merit(separator: str) -> float:
        try:
            rows = [cells for _, cells in _split(lines, separator, 1) if not is_blank(cells)]
        except InputError:
            return 0.0
        later = rows[len(rows) // 2 :][-30:]
        width = usual_width(later)
        if width < 2:
            return 0.0
        even = sum(len(cells) == width for cells in rows) / len(rows)
        filled = [cell for cells in later for cell in cells[:50] if cell.strip()]
        numeric = sum(map(looks_numeric, filled)) / max(len(filled), 1)
        return _PREFERENCE[separator] * even * (0.1 + numeric)

    merits = {separator: merit(separator) for separator in _PREFERENCE}
    best = max(merits, key=merits.__getitem__)
    return best if merits[best] else ","


def _split(lines: Iterable[str], separator: str, first_line: int) -> Iterator[Row]:
    if pattern := _BLANKS.get(separator):
        for number, line in enumerate(lines, first_line):
            yield number, [quoted or bare for quoted, bare in pattern.findall(line)]
        return
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = first_line
    try:
        for cells in reader:
            following = first_line + reader.line_num
            if following > number + 1 or (cells and "\n" in cells[-1]):
                cells = [_one_line(cell, separator, number) for cell in cells]
            yield number, cells
            number = following
    except csv.Error as error:
        raise InputError(f"Line {number:,} has an unclosed quote or an enormous cell.") from error


def _one_line(cell: str, separator: str, number: int) -> str:
    """A quoted cell without its line breaks, unless it has swallowed whole rows."""
    for inner in cell.split("\n")[1:-1]:
        if separator in inner and any(map(looks_numeric, inner.split(separator))):
            raise InputError(f'Line {number:,} opens a quote (") that is not closed. Remove it.')
    return cell.replace("\n", " ")


def _add_lines(cells: Cells, lines: list[str], rest: TextIOBase, separator: str, first: int) -> int:
    """Add these lines, and more if a quoted cell runs on. Returns the next line's number."""
    taken = 0

    def counted() -> Iterator[str]:
        nonlocal taken
        for line in chain(lines, rest):
            taken += 1
            yield line

    def rows() -> Iterator[Row]:
        for row in _split(counted(), separator, first):
            yield row
            if taken >= len(lines):
                return

    cells.add_rows(rows(), unwatched)
    return first + taken


def _add_regular(cells: Cells, text: str, separator: str, first: int) -> int:
    """Add text with one split if every line is a plain data row. Returns the lines taken.

    This is several times faster than going row by row.
    """
    plain = _unquoted(text, separator) if '"' in text else text
    if plain is None or separator == "  " or _has_aside(plain, separator, cells.layout.names[0]):
        return 0
    marked = plain.replace("\n", separator + _LINE_END + separator)
    flat = marked.split() if separator == " " else marked.split(separator)[:-1]
    count, stride = plain.count("\n"), cells.width + 1
    if len(flat) != count * stride or flat[cells.width :: stride].count(_LINE_END) != count:
        return 0
    columns = (flat[index::stride] for index in range(cells.width))
    cells.add_columns(np.arange(first, first + count), columns)
    return count


def _unquoted(text: str, separator: str) -> str | None:
    """The text without its quotes, if they only wrap whole cells that do not need them."""
    parts = text.split('"')
    inside = "".join(parts[1::2])
    openings = text.count(separator + '"') + text.count('\n"') + text.startswith('"')
    if len(parts) != 2 * openings + 1 or separator in inside or "\n" in inside:
        return None
    return "".join(parts)


def _has_aside(text: str, separator: str, first_name: str) -> bool:
    """Whether any line may be blank, a ruled line, a comment or the header again."""
    gap = re.escape(separator)
    header = f"|{re.escape(first_name)} *{gap}" if first_name else f"|{gap}[^-+.\\d]*\n"
    pattern = rf"\n(?![\d]) *(?:[#%/`]|[-=_:+|\t {gap}]*\n{header})"
    return re.search(pattern, "\n" + text) is not None
