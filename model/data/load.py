"""From a file to a dataset in one call."""

import warnings
from dataclasses import replace
from typing import Any

from model.data.columns import ColumnName, case_twins, choose, select
from model.data.dataset import Dataset
from model.data.reading import ReadOptions, read_table
from model.data.reading.files import FilePath


def load(
    path: FilePath,
    x: ColumnName | None = None,
    y: ColumnName | None = None,
    label: ColumnName | None = None,
    *,
    merge_case: bool = False,
    **options: Any,
) -> Dataset:
    """Two columns of numbers and a column of classes from a table file.

    A column is a name or a number from 1; omitted ones are chosen. Rows that lack one of the
    three values are skipped. `options` are the fields of `ReadOptions`.
    """
    table = read_table(path, ReadOptions(**options))
    data = select(table, replace(choose(table, x, y, label), merge_case=merge_case))
    if twins := case_twins(data.classes):
        message = f"The classes {twins[0]} are spelled alike; merge_case=True makes them one."
        warnings.warn(message, stacklevel=2)
    return data
