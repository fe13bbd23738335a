"""A dataset divided into training and test rows, and how a tree's nodes divide those."""

from dataclasses import dataclass

import numpy as np

from model.arrays import Floats, Ints, Mask
from model.caching import cached
from model.data.dataset import Dataset
from model.errors import InputError
from model.trees.kernels.growth import Ranked
from model.trees.ranking import rank
from model.trees.splits import Splits
from model.trees.tree import count_rows


@dataclass(frozen=True, eq=False)
class Sample:
    data: Dataset
    test: Mask
    """Which rows are held out."""

    def __post_init__(self) -> None:
        if self.test.dtype != bool or self.test.shape != (len(self.data),):
            raise InputError("The test rows must be given as one true or false for each row.")

    @cached
    def train(self) -> Dataset:
        return self.data.subset(np.flatnonzero(~self.test)) if self.test.any() else self.data

    @cached
    def held_out(self) -> Dataset:
        return self.data.subset(np.flatnonzero(self.test))

    @cached
    def order(self) -> tuple[Ints, ...]:
        """For each axis, all rows from the lowest value to the highest."""
        return tuple(np.argsort(column).astype(np.int32) for column in self.data.points.T)

    @cached
    def rising(self) -> tuple[Floats, ...]:
        """For each axis, the values in that order."""
        return tuple(self.data.points[order, axis] for axis, order in enumerate(self.order))

    @cached
    def ranked(self) -> Ranked:
        """The training rows as growth sees them."""
        return rank(self.train)

    def prepare(self) -> None:
        """Build now what would otherwise be built on first use."""
        _ = self.train, self.held_out, self.rising, self.ranked

    @property
    def is_prepared(self) -> bool:
        return "ranked" in vars(self)

    def shed(self) -> None:
        """Free all that `prepare` built, which is three times the size of the data."""
        for name in ("ranked", "rising", "order", "held_out", "train"):
            vars(self).pop(name, None)

    def ranked_in(self, splits: Splits, node: int, axis: int) -> Ints:
        """The node's training rows from `ranked`, sorted on the axis."""
        inside = splits.holds(node, self.train.points)
        return np.compress(inside.take(self.ranked.order[axis]), self.ranked.rows[axis])


@dataclass(frozen=True, eq=False)
class Tally:
    """The rows of each class that reach each node, as (nodes, classes) arrays."""

    splits: Splits
    train: Ints
    test: Ints


def tally(sample: Sample, splits: Splits, since: Tally | None = None) -> Tally:
    """Count the rows. After an earlier tally of this sample, a moved threshold costs little."""
    crossed = None if since is None else _crossed_rows(sample, since.splits, splits)
    rows = slice(None) if crossed is None else crossed
    classes = len(sample.data.classes)
    points = sample.data.points if crossed is None else sample.data.points.take(crossed, axis=0)
    # Test rows count as a second set of classes, so that one pass serves both.
    groups = sample.data.labels[rows] + classes * sample.test[rows]
    counts = count_rows(splits, points, groups, 2 * classes)
    if since is None or crossed is None:
        return Tally(splits, counts[:, :classes].copy(), counts[:, classes:].copy())
    counts -= count_rows(since.splits, points, groups, 2 * classes)
    return Tally(splits, since.train + counts[:, :classes], since.test + counts[:, classes:])


def rows_in(sample: Sample, splits: Splits, node: int) -> Mask:
    """Which rows, training or test, reach the node."""
    return splits.holds(node, sample.data.points)


def _crossed_rows(sample: Sample, old: Splits, new: Splits) -> Ints | None:
    """The rows that one moved threshold passed over, or None if a full count is due."""
    if not (np.array_equal(old.axis, new.axis) and np.array_equal(old.left, new.left)):
        return None
    moved = np.flatnonzero(old.threshold != new.threshold)
    if len(moved) != 1:
        return None if len(moved) else moved
    node, axis = moved[0], new.axis[moved[0]]
    thresholds = sorted([old.threshold[node], new.threshold[node]])
    start, end = np.searchsorted(sample.rising[axis], thresholds, "right")
    # These rows are scattered in memory and go down two trees, so many cost more than all.
    return sample.order[axis][start:end] if 4 * (end - start) <= len(sample.data) else None
