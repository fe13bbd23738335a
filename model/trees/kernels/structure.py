"""Walks over a tree's arrays. Children come after their parent, so none needs a stack."""

from model.arrays import Floats, Ints
from model.trees.compiled import Kernel, helper


@helper
def descend(axis: Ints, threshold: Floats, left: Ints, node: int, x: float, y: float) -> int:
    """The leaf that a point reaches from the node."""
    while axis[node] >= 0:
        value = y if axis[node] else x
        node = left[node] + (value > threshold[node])
    return node


@Kernel
def find_leaves(axis: Ints, threshold: Floats, left: Ints, points: Floats, leaves: Ints) -> None:
    for row in range(len(points)):
        leaves[row] = descend(axis, threshold, left, 0, points[row, 0], points[row, 1])


@Kernel
def fill_depths(left: Ints, depth: Ints) -> None:
    for node in range(len(left)):
        if left[node] >= 0:
            depth[left[node]] = depth[left[node] + 1] = depth[node] + 1


@Kernel
def fill_boxes(axis: Ints, threshold: Floats, left: Ints, boxes: Floats) -> None:
    for node in range(len(left)):
        child = left[node]
        if child >= 0:
            for side in range(4):
                boxes[child, side] = boxes[child + 1, side] = boxes[node, side]
            low, high = 2 * axis[node], 2 * axis[node] + 1
            cut = min(max(threshold[node], boxes[node, low]), boxes[node, high])
            boxes[child, high] = boxes[child + 1, low] = cut


@Kernel
def fill_first_leaves(left: Ints, leaf_count: Ints, first: Ints) -> None:
    for node in range(len(left)):
        child = left[node]
        if child >= 0:
            first[child] = first[node]
            first[child + 1] = first[node] + leaf_count[child]


@Kernel
def sum_upwards(left: Ints, counts: Ints) -> None:
    """Make each inner node's row of `counts` the sum of its children's."""
    for node in range(len(left) - 1, -1, -1):
        child = left[node]
        if child >= 0:
            for column in range(counts.shape[1]):
                counts[node, column] = counts[child, column] + counts[child + 1, column]


@Kernel
def paint_leaves(leaves: Ints, columns: Ints, rows: Ints, grid: Ints) -> None:
    """Write each leaf's id over its range of columns and rows."""
    for i in range(len(leaves)):
        grid[rows[i, 0] : rows[i, 1], columns[i, 0] : columns[i, 1]] = leaves[i]
