"""Where each node of a tree goes: leaves in order, parents centred, crowded levels spread out."""

from dataclasses import dataclass

import numpy as np

from model.arrays import Floats, Ints, Mask
from model.trees.splits import Splits
from model.workspace.cache import FEW, Job, work

NARROWEST = 66
"""The least room across in which a node can state its rule."""
BAR = 11
_ONE_LINE = 19.0
_GAP = 0.5
"""Between levels, as a share of a node's height."""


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


def level_places(
    layout: Layout, width: float, height: float, tallest: float
) -> tuple[Floats, Floats]:
    """The top and the height of each level's nodes.

    If not all levels can hold text, the first ones get the room for it and the rest are bars.
    """
    count = len(layout.levels)
    box = min(height / (count + _GAP * (count - 1)), tallest)
    readable = next(
        (depth for depth, nodes in enumerate(layout.levels) if width / len(nodes) < NARROWEST),
        count,
    )
    if readable == count and box >= _ONE_LINE + 5:
        pitch = min((height - box - 4) / max(count - 1, 1), box + 100)
        start = (height - pitch * (count - 1) - box) / 2
        return start + pitch * np.arange(count, dtype=float), np.full(count, float(box))
    least = _ONE_LINE * (1 + _GAP) + 4
    room = max(height - 22 * (count - readable), height * 0.4) if box >= _ONE_LINE else height * 0.4
    readable = min(readable, int(room / least), count - 1)
    pitch = min(room / max(readable, 1), tallest * (1 + _GAP))
    pitches = np.full(count, pitch)
    pitches[readable:] = (height - 2 - pitch * readable) / (count - readable)
    heights = pitches / (1 + _GAP)
    heights[readable:] = heights[readable:].clip(max=BAR)
    return 2 + np.cumsum(pitches) - pitches, heights
