"""Adding up the answers of many trees over a grid.

A leaf is a rectangle of cells. Its shares go into a difference grid at its four corners, and one
integration at the end fills in all the rectangles.
"""

import numpy as np

from model.arrays import Floats, Ints
from model.trees.compiled import Kernel, helper
from model.trees.kernels.packed import Packed, first_entry, mean_share, read_entry

NODE = 4
"""A visit is a node's cells as x low, x high, y low, y high, and then the node."""


@helper
def _lines_below(lines: Floats, count: int, density: float, threshold: float) -> int:
    """How many of `count` rising lines, set between infinities, are at most the threshold."""
    guess = int(min(max(0.0, (threshold - lines[1]) * density + 1), count))
    if lines[np.uint64(guess)] <= threshold < lines[np.uint64(guess + 1)]:
        return guess  # On an even grid the guess is nearly always right.
    low, high = 0, count + 1
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if lines[middle] <= threshold else (low, middle)
    return low


@helper
def _visit_child(
    trees: Packed, parent: Ints, side: int, cut: int, visits: Ints, inner: int, leaves: int
) -> tuple[int, int]:
    """If the child has any cells, list it with the inner nodes or the leaves, without a branch."""
    low = 2 * (trees.axis[parent[NODE]] & 1)
    child = np.uint64(trees.link[parent[NODE]] + side)
    is_leaf = int(trees.axis[child] < 0)
    visit = visits[is_leaf, np.uint64(inner + is_leaf * (leaves - inner))]
    for edge in range(NODE):
        visit[edge] = parent[edge]
    visit[low + 1 - side], visit[NODE] = cut, child
    seen = int(cut != parent[low + side])
    return inner + (seen & (1 - is_leaf)), leaves + (seen & is_leaf)


@helper
def _mark_corners(trees: Packed, vote: bool, visit: Ints, corners: Ints) -> None:
    left, right, bottom, top = visit[0], visit[1], visit[2], visit[3]
    entry, more = first_entry(trees, visit[NODE], vote), True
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


@helper
def _find_leaves(
    trees: Packed, tree: int, size: tuple[int, int], lines: Floats, density: Floats, visits: Ints
) -> int:
    """List the leaves that have cells. Breadth first, the processor overlaps several nodes."""
    leaves = int(trees.axis[trees.roots[tree]] < 0)
    root, inner, done = visits[leaves, 0], 1 - leaves, 0
    root[0], root[1], root[2], root[3], root[NODE] = 0, size[0], 0, size[1], trees.roots[tree]
    while done < inner:
        visit = visits[0, done]
        axis, threshold = trees.axis[visit[NODE]] & 1, trees.value[visit[NODE]]
        cut = _lines_below(lines[axis], root[2 * axis + 1], density[axis], threshold)
        cut = min(max(cut, visit[2 * axis]), visit[2 * axis + 1])
        for side in range(2):
            inner, leaves = _visit_child(trees, visit, side, cut, visits, inner, leaves)
        done += 1
    return leaves


@Kernel
def add_corners(
    trees: Packed, vote: bool, lines: Floats, density: Floats, visits: Ints, corners: Ints
) -> float:
    """Mark the leaves in view. The result only keeps the compiler from dropping some reads."""
    height, width, _ = corners.shape
    touched, leaves = 0.0, len(trees.axis)
    for tree in range(len(trees.roots) - 1):
        root, end = trees.roots[tree], trees.roots[tree + 1]
        # Reading a tree into the cache in order halves the time, if much of it is in view.
        if 64 * leaves > end - root:
            for node in range(root, end, 8):
                touched += trees.value[node] + trees.link[node] + trees.axis[node]
        leaves = _find_leaves(trees, tree, (width, height), lines, density, visits)
        for leaf in range(leaves):
            _mark_corners(trees, vote, visits[1, leaf], corners)
    return touched


@Kernel
def integrate(corners: Ints, classes: int, voters: int, totals: Ints, proba: Floats) -> None:
    """Turn a difference grid, its rows flat, into probabilities. The two may share memory."""
    for row in range(len(corners)):
        before, after = corners[row], corners[row, classes:]
        for cell in range(len(after)):
            after[cell] += before[cell]
        for cell in range(len(totals)):
            totals[cell] += before[cell]
        for cell in range(len(totals)):
            proba[row, cell] = mean_share(totals[cell], voters)
