"""Labelled points in the plane."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from model.arrays import Floats, Ints, Mask
from model.caching import cached
from model.classes import encode
from model.errors import InputError


@dataclass(frozen=True, eq=False)
class Dataset:
    """Never changed after it is made, so it is compared and cached by identity."""

    points: Floats
    """(n, 2) finite values."""
    labels: Ints
    """(n,) indices into `classes`."""
    classes: tuple[str, ...]
    rows: Ints
    """(n,) rising numbers that identify the rows: from 1 among the data rows of their table."""
    axes: tuple[str, str] = ("x", "y")
    label_name: str = "class"

    @classmethod
    def from_arrays(cls, points: ArrayLike, labels: ArrayLike) -> Self:
        """A dataset from (n, 2) numbers and n labels of any type."""
        values = as_points(points).copy()
        classes, (codes,) = encode(labels)
        if len(codes) != len(values):
            raise InputError(f"There are {len(values):,} points but {len(codes):,} labels.")
        if not len(values):
            raise InputError("There are no points.")
        return cls(values, codes, classes, np.arange(1, len(values) + 1))

    def __len__(self) -> int:
        return len(self.labels)

    def subset(self, chosen: Mask | Ints) -> Self:
        """Some of the rows, with the same classes."""
        return replace(
            self, points=self.points[chosen], labels=self.labels[chosen], rows=self.rows[chosen]
        )

    @cached
    def counts(self) -> Ints:
        """Rows of each class."""
        return np.bincount(self.labels, minlength=len(self.classes))


def as_points(points: ArrayLike) -> Floats:
    """Check that these are finite (x, y) pairs, and return them as a contiguous array."""
    try:
        values = np.ascontiguousarray(points, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError("Points must be pairs of numbers.") from error
    if values.size == 0:
        return values.reshape(0, 2)
    if values.ndim != 2 or values.shape[1] != 2:
        raise InputError(f"Points must have shape (n, 2), not {values.shape}.")
    if not np.isfinite(values).all():
        row = int(np.flatnonzero(~np.isfinite(values).all(axis=1))[0]) + 1
        raise InputError(f"Point {row:,} has a missing or infinite value.")
    return values
