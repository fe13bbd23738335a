"""Loading a long CSV, beside `pandas.read_csv(sep=None)`."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from model.data.load import load
from tests.benchmarks.timing import HEADER, print_row, side_by_side

ROWS = 1_000_000


def cases() -> Iterator[tuple[str, pd.DataFrame, dict[str, Any]]]:
    """A description, a table, and how it is written."""
    random = np.random.default_rng(0)
    x, y = random.normal(50, 15, (2, ROWS))
    species = random.choice(["Adelie", "Chinstrap", "Gentoo"], ROWS)
    exact = pd.DataFrame({"x": x, "y": y, "class": species})
    short = exact.round(3)
    gappy = short.assign(x=short.x.mask(random.random(ROWS) < 0.05))
    wide = short.assign(id=np.arange(ROWS), a=short.x.round(), b=short.y / 8, site=species[::-1])
    yield "3 columns, 3 decimals", short, {}
    yield "3 columns, 17 digits", exact, {}
    yield "quoted labels, 5% NA", gappy, {"quoting": 2, "na_rep": "NA"}
    yield "semicolons, decimal commas", short, {"sep": ";", "decimal": ","}
    yield "commas inside quotes", short.assign(name="Smith, Ann"), {}
    yield "7 columns", wide, {}


def run() -> None:
    """Print a row for each case."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, table, style in cases():
            table.to_csv(path, index=False, **style)
            decimal = style.get("decimal", ".")
            peer = partial(pd.read_csv, path, sep=None, engine="python", decimal=decimal)
            times = side_by_side({"ours": partial(load, path), "pandas": peer}, 3, patience=5)
            print_row(f"Load a {ROWS:,}-row CSV, {name}", times, 2)


if __name__ == "__main__":
    print(HEADER)
    run()
