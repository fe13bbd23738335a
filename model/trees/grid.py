"""The lines of a surface's grid, which are painted in rising order however they were given."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from model.arrays import Floats, Ints
from model.errors import InputError

Cell = TypeVar("Cell", bound=np.generic)


@dataclass(frozen=True, eq=False)
class Lines:
    rising: Floats
    places: Ints | slice
    """Where each given line is in `rising`."""

    def as_given(self, grid: NDArray[Cell], dimension: int) -> NDArray[Cell]:
        """The grid with one dimension back in the given order."""
        return grid[:, self.places] if dimension else grid[self.places]


def as_lines(values: ArrayLike) -> Lines:
    """Check and sort the x or y values of a grid."""
    try:
        lines = np.array(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError("A grid's x and y values must be numbers.") from error
    if lines.ndim != 1 or not np.isfinite(lines).all():
        raise InputError("A grid's x and y values must each be a flat list of finite numbers.")
    # Slices spare the usual orders a copy of the whole surface.
    for places in slice(None), slice(None, None, -1):
        rising = lines[places].copy()
        if (rising[:-1] <= rising[1:]).all():
            return Lines(rising, places)
    return Lines(*np.unique(lines, return_inverse=True))
