"""From gathered cells to a table: decimal marks, column names and what is left out."""

from collections import Counter
from dataclasses import replace

import numpy as np

from model.data.names import shown
from model.data.reading.cells import Cells
from model.data.reading.footer import footer_rows
from model.data.reading.numerals import MISSING, first_two_way, proven_marks
from model.data.reading.storing import make_column, tidy
from model.data.table import Column, ReadOptions, Table
from model.errors import InputError
from model.progress import Progress, part_of

# Spreadsheets that write 3.800 for 3800 separate cells with these.
_REGIONAL_SEPARATORS = (";", "\t")


def assemble(
    cells: Cells, name: str, checksum: str, options: ReadOptions, progress: Progress
) -> Table:
    """The table of these cells. `options` has what is known so far."""
    if not cells.count:
        raise InputError("It has no rows of data.")
    used = _used_columns(cells)
    missing = MISSING if options.missing is None else options.missing
    columns, decimal = _make_columns(cells, used, replace(options, missing=missing), progress)
    lines, notes = cells.lines, list(cells.layout.notes)
    size = cells.count - (0 if cells.is_full else footer_rows(columns))
    if cells.asides:
        notes.append(f"Comments or repeated headers were left out: {_listed(cells.asides)}.")
    if size < cells.count:
        notes.append(f"Totals or notes below the table were left out: {_listed([*lines[size:]])}.")
    declared = cells.layout.declared_class
    return Table(
        name,
        checksum,
        tuple(_first_rows(column, size) for column in columns),
        lines[:size],
        np.array([row for row in cells.misfits if row < size], dtype=np.int32),
        replace(options, header_row=cells.layout.header_line, decimal=decimal, missing=missing),
        tuple(notes),
        used.index(declared) if declared is not None and declared in used else None,
    )


def _used_columns(cells: Cells) -> range:
    """All but the empty, unnamed columns to the left and right."""
    used = [
        index
        for index, (name, batches) in enumerate(zip(cells.layout.names, cells.batches, strict=True))
        if name or any(batch and not batch.isspace() for batch in batches)
    ]
    if not used:
        raise InputError("It has no rows of data.")
    return range(used[0], used[-1] + 1)


def _make_columns(
    cells: Cells, used: range, options: ReadOptions, progress: Progress
) -> tuple[list[Column], str | None]:
    """The columns, and their decimal mark if they agree on one."""
    missing = frozenset(["", *map(tidy, options.missing or ())])
    proofs = []
    for index in used:
        progress(0.0)
        proofs.append({options.decimal} if options.decimal else proven_marks(cells.batches[index]))
    overall = set().union(*proofs)
    columns = []
    for step, (index, name) in enumerate(zip(used, _names(cells, used), strict=True)):
        # The text is let go column by column, to keep the peak of memory low.
        batches, cells.batches[index] = cells.batches[index], []
        marks = proofs[step] or overall
        mark = "," if marks == {","} else "."
        column = make_column(name, batches, mark, missing, part_of(progress, step, len(used)))
        if len(marks) != 1 and column.is_numeric and (found := first_two_way(batches)):
            row, cell = found
            if marks or "," in cell or options.separator in _REGIONAL_SEPARATORS:
                column = replace(column, doubt=_doubt(name, cell, int(cells.lines[row])))
        columns.append(column)
    agreed = len(overall) < 2 and not any(column.doubt for column in columns)
    return columns, next(iter(overall), ".") if agreed else None


def _doubt(name: str, cell: str, line: int) -> str:
    return (
        f"Line {line:,}: {cell} in {shown(name)} could be {cell.replace(',', '').replace('.', '')} "
        f"or {float(cell.replace(',', '.')):g}. Set the decimal mark to a point or a comma."
    )


def _names(cells: Cells, used: range) -> list[str]:
    """A different name for every column."""
    names: list[str] = []
    seen: Counter[str] = Counter()
    for number, index in enumerate(used, 1):
        name = tidy(cells.layout.names[index]) or f"Column {number}"
        while seen[name]:
            seen[name] += 1
            name = f"{name} ({seen[name]})"
        seen[name] += 1
        names.append(name)
    return names


def _first_rows(column: Column, size: int) -> Column:
    numbers = column.numbers if column.coded else column.numbers[:size]
    return replace(column, codes=column.codes[:size], numbers=numbers)


def _listed(lines: list[int]) -> str:
    more = f" and {len(lines) - 5:,} more" if len(lines) > 5 else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:5]))}{more}"
