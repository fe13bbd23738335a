"""Seeded random tables end only in the right table or a refusal."""

import csv
import io
import math
import random

import numpy as np
import pytest

from model.data.columns import choose, select, skipped_rows
from model.data.predictions import classifiers, guess_roles, is_predictions
from model.data.reading import delimited, read_text
from model.data.table import Doubt
from model.errors import InputError

LABELS = [["a", "b"], ["0", "1"], ["None", "Yes", "01"], ["red oak", "élm"], ['6" pot', "a,b;c"]]
CASES = 100


def random_table(rng):
    """The text of a table, its names (None without a header), and its columns of true values."""
    size = rng.choice([8, 30, 260])
    separator = rng.choice(",;\t| ")
    mark = rng.choice(".,")
    gap = rng.choice(["NA", "?"] if separator == " " else ["", "NA", "?"])
    labels = rng.choice(LABELS[:4] if separator == " " else LABELS)
    columns = [[labels[row % len(labels)] for row in range(size)]]
    for _ in range(rng.randint(2, 4)):
        scale, digits = 10 ** rng.randint(0, 5), rng.randint(0, 6)
        numbers = [round(rng.uniform(-0.2, 1) * scale, digits) for _ in range(size)]
        columns.append([math.nan if rng.random() < 0.03 else number for number in numbers])
    rng.shuffle(columns)
    names = rng.choice([None, ["alpha", "beta", "gamma", "delta", "omega"][: len(columns)]])

    def written(cell):
        if isinstance(cell, str):
            return cell
        return gap if math.isnan(cell) else repr(cell).removesuffix(".0").replace(".", mark)

    text = io.StringIO()
    end = rng.choice(["\n", "\r\n", "\r"])
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting)
    text.write(rng.choice(["", "", "Survey" + end * 2, "# made up" + end]))
    if names:
        writer.writerow(names)
    for row in zip(*columns, strict=True):
        writer.writerow(map(written, row))
        if rng.random() < 0.02:
            text.write(rng.choice(["", "# a remark", separator * 2]) + end)
    return text.getvalue(), names, columns


def check_is_read_right(seed):
    text, names, columns = random_table(random.Random(seed))
    table = read_text(text, f"seed {seed}")
    assert table.names == tuple(names or (f"Column {i + 1}" for i in range(len(columns)))), seed
    for column, expected in zip(table.columns, columns, strict=True):
        if isinstance(expected[0], str):
            assert [column.text(row) for row in range(len(table))] == expected, seed
        elif not column.doubt:
            assert np.array_equal(column.values, expected, equal_nan=True), seed


def check_survives_damage(seed):
    rng = random.Random(seed)
    letters = list(random_table(rng)[0][: rng.choice([10, 60, 400, 9000])])
    for _ in range(rng.randint(1, 12)):
        at = rng.randrange(len(letters) + 1)
        letters[at : at + rng.randint(0, 4)] = rng.choice('"\n\n,;\t #%\0.-e²٣\x1c\ud800@')
    try:
        table = read_text("".join(letters), "t")
        assert {len(column.values) for column in table.columns} == {len(table)}, seed
        assert (np.diff(table.lines) > 0).all(), seed
        if is_predictions(table):
            assert classifiers(table, guess_roles(table)), seed
        choice = choose(table)
        data = select(table, choice)
    except InputError as error:
        assert len(str(error).splitlines()) == 1, seed
        assert not isinstance(error, Doubt) or "Line" in str(error), seed
    else:
        skipped = skipped_rows(table, [choice.x, choice.y, choice.label], data.rows)
        assert np.isfinite(data.points).all() and len(data) + len(skipped) == len(table), seed


@pytest.mark.parametrize("check", [check_is_read_right, check_survives_damage])
def test_random_tables(check, monkeypatch):
    # Small chunks put both the quick and the row-by-row path to work on small tables.
    monkeypatch.setattr(delimited, "_CHUNK", 300)
    for seed in range(CASES):
        check(seed)
