"""The confusion matrix: rows are actual classes, columns predicted ones."""

from typing import Literal, NamedTuple

import numpy as np

from model.arrays import Floats, Ints

Shares = Literal["counts", "actual", "predicted", "total"]
"""What a cell is shown as: a count, or a share of its actual class, its predicted class or all."""

CELL_NAMES = {
    "TP": "true positives",
    "FN": "false negatives (Type II errors)",
    "FP": "false positives (Type I errors)",
    "TN": "true negatives",
}


class Counts(NamedTuple):
    """One class against the rest. Python integers, so products of counts cannot overflow."""

    tp: int
    fn: int
    fp: int
    tn: int


def count_cells(cells: Ints, weights: Ints | None, classes: int) -> Ints:
    """The matrix of entries whose cell is `actual * classes + predicted`."""
    return np.bincount(cells, weights, classes * classes).astype(np.int64).reshape(classes, classes)


def against_rest(matrix: Ints, positive: int) -> Counts:
    """The four cells left when all other classes are merged."""
    tp = int(matrix[positive, positive])
    fn, fp = int(matrix[positive].sum()) - tp, int(matrix[:, positive].sum()) - tp
    return Counts(tp, fn, fp, int(matrix.sum()) - tp - fn - fp)


def cell_tag(actual: int, predicted: int, positive: int) -> str:
    """TP, FN, FP or TN."""
    if actual == positive:
        return "TP" if predicted == positive else "FN"
    return "FP" if predicted == positive else "TN"


def cell_shares(matrix: Ints, of: Shares) -> Floats:
    """Each cell as a share; NaN where the whole is empty."""
    whole = matrix.sum(axis={"actual": 1, "predicted": 0}.get(of), keepdims=True)
    shares: Floats = np.divide(matrix, whole, out=np.full(matrix.shape, np.nan), where=whole > 0)
    return shares
