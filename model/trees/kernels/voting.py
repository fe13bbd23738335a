"""Adding up the answers of many trees at scattered points."""

from model.arrays import Floats, Ints, Mask
from model.trees.compiled import Kernel, helper
from model.trees.kernels.packed import Packed, first_entry, read_entry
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
