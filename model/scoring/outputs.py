"""What a classifier said about some rows, in one form whatever the classifier is."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from model.arrays import Floats, Ints
from model.caching import cached

Scored = Literal["test", "train", "oob", "cv", "all"]
"""Which rows are scored. "all" is every row of a predictions table or a typed matrix."""


@dataclass(frozen=True, eq=False)
class Outputs:
    """One entry per row or, with `weights`, per group of rows that were treated alike."""

    classes: tuple[str, ...]
    actual: Ints
    predicted: Ints | None = None
    """The classifier's own labels. Without them the scores decide."""
    scores: Floats | None = None
    """(n, classes), or (n,) for whichever class is positive. Any finite numbers."""
    weights: Ints | None = None
    """How many rows each entry stands for."""
    rows: Ints | None = None
    """Rising row numbers, as in `Dataset.rows`; None where entries are groups."""
    scored: Scored = "all"

    @cached
    def counts(self) -> Ints:
        """Rows of each actual class."""
        return np.bincount(self.actual, self.weights, len(self.classes)).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Classifier:
    """A named classifier known only by its outputs: pinned, read from a table or typed in."""

    name: str
    outputs: tuple[Outputs, ...]
    """One for each choice of rows that it was scored on."""

    def on(self, scored: Scored) -> Outputs:
        """Its outputs on those rows if it has them, or else its first."""
        return next((item for item in self.outputs if item.scored == scored), self.outputs[0])
