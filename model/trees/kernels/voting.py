"""Adding up the answers of many trees, at scattered points or over a grid."""

import numpy as np

from model.arrays import Floats, Ints, Mask
from model.trees.compiled import Kernel, helper
from model.trees.kernels.packed import Packed, first_entry, mean_share, read_entry
from model.trees.kernels.structure import descend
from model.trees.parallel import STOP

BLOCK = 32
"""How many neighbouring points go down a tree together, until a split comes between them."""


@helper
def _descend_together(trees: Packed, node: int, low: Floats, high: Floats) -> int:
    """The deepest node that holds the whole box."""
    while trees.axis[node] >= 0:
        if high[trees.axis[node]] <= trees.value[node]:
            node = trees.link[node]
        elif low[trees.axis[node]] > trees.value[node]:
            node = trees.link[node] + 1
        else:
            break
    return node


@helper
def _add_answer(trees: Packed, entry: int, totals: Ints) -> None:
    more = True
    while more:
        label, share, more = read_entry(trees.entries[entry])
        totals[label] += share
        entry += 1


@Kernel
def add_at_points(
    trees: Packed,
    vote: bool,
    points: Floats,
    lows: Floats,
    highs: Floats,
    asked: Mask,
    totals: Ints,
    watch: Floats,
) -> None:
    """Add the answers at the `asked` points. Each block lies between its `lows` and `highs`."""
    for tree in range(len(trees.roots) - 1):
        if watch[STOP]:
            return
        for block in range(len(lows)):
            node = _descend_together(trees, trees.roots[tree], lows[block], highs[block])
            for row in range(block * BLOCK, min((block + 1) * BLOCK, len(points))):
                if asked[row]:
                    x, y = points[row, 0], points[row, 1]
                    leaf = descend(trees.axis, trees.value, trees.link, node, x, y)
                    _add_answer(trees, first_entry(trees, leaf, vote), totals[row])


@Kernel
def fill_answers(trees: Packed, x: float, y: float, shares: Ints) -> None:
    for tree in range(len(trees.roots) - 1):
        leaf = descend(trees.axis, trees.value, trees.link, trees.roots[tree], x, y)
        _add_answer(trees, trees.link[leaf], shares[trees.first + tree])


@helper
def _first_above(lines: Floats, low: int, high: int, threshold: float) -> int:
    """The first of the grid lines from `low` to `high` that is right of the threshold."""
    count = high - low
    while count > 1:
        half = count >> 1
        low += half * (lines[low + half - 1] <= threshold)
        count -= half
    return int(low + (lines[low] <= threshold))


@helper
def _mark_corners(
    trees: Packed, entry: int, left: int, right: int, bottom: int, top: int, corners: Ints
) -> None:
    more = True
    while more:
        label, share, more = read_entry(trees.entries[entry])
        corners[bottom, left, label] += share
        if right < corners.shape[1]:
            corners[bottom, right, label] -= share
        if top < corners.shape[0]:
            corners[top, left, label] -= share
            if right < corners.shape[1]:
                corners[top, right, label] += share
        entry += 1


@Kernel
def add_corners(
    trees: Packed, vote: bool, xs: Floats, ys: Floats, pending: Ints, corners: Ints
) -> None:
    """Mark each leaf's rectangle in a difference grid, skipping nodes that hold no grid point."""
    for tree in range(len(trees.roots) - 1):
        node, left, right, bottom, top = int(trees.roots[tree]), 0, len(xs), 0, len(ys)
        waiting = 0
        while True:
            if trees.axis[node] < 0:
                entry = first_entry(trees, node, vote)
                _mark_corners(trees, entry, left, right, bottom, top, corners)
                if not waiting:
                    break
                waiting -= 1
                node, left, right = pending[waiting, 0], pending[waiting, 1], pending[waiting, 2]
                bottom, top = pending[waiting, 3], pending[waiting, 4]
                continue
            on_y, child = trees.axis[node] == 1, trees.link[node]
            low, high = (bottom, top) if on_y else (left, right)
            cut = _first_above(ys if on_y else xs, low, high, trees.value[node])
            pending[waiting, 0], pending[waiting, 2], pending[waiting, 4] = child + 1, right, top
            pending[waiting, 1], pending[waiting, 3] = (left, cut) if on_y else (cut, bottom)
            waiting += low < cut < high
            node = child + (cut == low)
            end = high if cut == low else cut
            right, top = (right, end) if on_y else (end, top)


@Kernel
def integrate(corners: Ints, voters: int, totals: Ints, proba: Floats) -> None:
    """Turn a difference grid into probabilities. The two may share their memory."""
    height, width, classes = corners.shape
    for row in range(height):
        for label in range(classes):
            running = np.int64(0)
            for column in range(width):
                running += corners[row, column, label]
                totals[column * classes + label] += running
        for cell in range(width * classes):
            proba[row, cell] = mean_share(totals[cell], voters)
