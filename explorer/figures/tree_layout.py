"""Where each node of a tree goes: leaves in order, parents centred, crowded levels spread out."""

from dataclasses import dataclass

import numpy as np

from model.arrays import Floats, Ints, Mask
from model.trees.splits import Splits
from model.workspace.cache import FEW, Job, work

_ONE_LINE = 19.0


@dataclass(frozen=True, eq=False)
class Layout:
    levels: list[Ints]
    """The nodes on show at each depth, from left to right."""
    across: Floats
    """Each node's ideal place, from 0 to 1."""
    folded: Mask
    """Nodes whose children are hidden."""
    leaves: int

    @property
    def widest(self) -> int:
        return max(map(len, self.levels))


@work("Laying out the tree", quick=lambda splits, _: len(splits) < FEW)
def lay_out(job: Job, splits: Splits, collapsed: frozenset[int]) -> Layout:
    start, end = splits.spans.T
    shown, folded = np.ones(len(splits), dtype=bool), np.zeros(len(splits), dtype=bool)
    for path in collapsed:
        node = splits.find(path)
        if splits.path(node) == path and not splits.is_leaf(node):
            folded[node] = True
            shown &= ~splits.under(node) | (splits.depth == splits.depth[node])
    tips = np.sort(start[shown & (folded | (splits.axis < 0))])
    across = (np.searchsorted(tips, start) + np.searchsorted(tips, end)) / (2 * len(tips))
    nodes = np.flatnonzero(shown)
    nodes = nodes[np.lexsort((start[nodes], splits.depth[nodes]))]
    levels = np.split(nodes, np.flatnonzero(np.diff(splits.depth[nodes])) + 1)
    return Layout(list(levels), across, folded, len(tips))


def spread(ideal: Floats, gap: float) -> Floats:
    """Rising places from 0 to 1, moved as little as will keep them `gap` apart and inside."""
    offsets = (np.arange(len(ideal)) + 0.5) * gap
    slack = ideal - offsets
    even = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    places: Floats = even.clip(0, max(1 - gap * len(ideal), 0)) + offsets
    return places


def level_places(count: int, height: float, tallest: float) -> tuple[Floats, Floats]:
    """The top and the height of each level's nodes. In a tree too deep for any to hold text, the
    first few levels take the room for one line each."""
    gap = 0.42
    box = min(height / (count + gap * (count - 1)), tallest)
    if box >= _ONE_LINE:
        pitch = min((height - box - 4) / max(count - 1, 1), box + 100)
        start = (height - pitch * (count - 1) - box) / 2
        return start + pitch * np.arange(count, dtype=float), np.full(count, float(box))
    readable = min(int(height * 0.36 / (_ONE_LINE * (1 + gap))), 5, count - 1)
    pitches = np.full(count, _ONE_LINE * (1 + gap))
    pitches[readable:] = (height - 2 - pitches[:readable].sum()) / (count - readable)
    return 2 + np.cumsum(pitches) - pitches, pitches / (1 + gap)
