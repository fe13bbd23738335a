"""Tables as LaTeX that needs no package."""

from collections.abc import Sequence

from model.classes import one_line
from model.reporting.blocks import Table

_ESCAPES = str.maketrans(
    {letter: "\\" + letter for letter in "&%$#_{}"}
    # A row that starts with one of these would be read as part of the \\ before it.
    | {letter: f"{{{letter}}}" for letter in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "`": r"\textasciigrave{}",
        "·": r"$\cdot$",
        "−": "$-$",
        "≤": r"$\le$",
        "≥": r"$\ge$",
    }
)


def latex(tables: Sequence[Table], statement: str) -> str:
    return "\n".join(_table(table, statement) for table in tables)


def _table(table: Table, statement: str) -> str:
    columns = "".join("r" if numeric else "l" for numeric in table.numeric)
    lines = [
        r"\begin{table}[htbp]",
        r"\centering\small",
        rf"\caption{{{_escaped(table.title)}. {_escaped(statement)}.}}\smallskip",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\hline",
        _row(table.header),
        r"\hline",
        *map(_row, table.printed),
        r"\hline",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _row(cells: Sequence[str]) -> str:
    return " & ".join(map(_escaped, cells)) + r" \\"


def _escaped(text: str) -> str:
    return one_line(text).translate(_ESCAPES).replace("--", "-{}-{}")
