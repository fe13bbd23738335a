"""Growing trees from rows that were sorted once on each axis.

A node owns the same range of both sorted lists. Splitting it cuts one list and partitions the
other, keeping its order, so nothing is sorted again.
"""

from typing import NamedTuple

import numpy as np

from model.arrays import Floats, Ints
from model.trees.compiled import Kernel, helper
from model.trees.kernels.chance import draw_bootstrap, drawn_axis
from model.trees.kernels.packed import Packed, write_leaf
from model.trees.kernels.scan import (
    NO_CUT,
    Rules,
    count_classes,
    label_of,
    midpoint,
    rank_mask,
    rank_of,
    score_cuts,
    tie_floor,
)
from model.trees.parallel import DONE, STOP

BOTH_AXES = -1
NODES, ENTRIES = 0, 1


class Ranked(NamedTuple):
    """A dataset sorted on each axis. The arrays have shape (2, n)."""

    rows: Ints
    """As `scan` describes them, each with weight 1."""
    order: Ints
    """Where each of `rows` is in the dataset."""
    values: Floats
    """The value of each rank."""


class Chance(NamedTuple):
    """What a forest leaves to chance."""

    seed: int
    bootstrap: bool
    one_axis: bool


class Scratch(NamedTuple):
    """One thread's working memory."""

    rows: Ints
    """(2, n + 1) the rows of the tree being grown."""
    spare: Ints
    scores: Floats
    draws: Ints
    pending: Ints
    """A stack of (node, start, end, levels it may still grow)."""
    counts: Ints
    """The class counts of each pending node."""
    left: Ints
    used: Ints
    """How many NODES and ENTRIES have been written."""


@helper
def _is_mixed(counts: Ints, row: int) -> bool:
    size = 0
    for label in range(len(counts)):
        size += counts[label]
    return bool(counts[label_of(row)] < size)


@helper
def _best_cut(
    scratch: Scratch, start: int, end: int, counts: Ints, offered: int, rules: Rules
) -> tuple[int, int]:
    """The axis and the first row on the right, or an axis of -1 if no cut is allowed."""
    rows, scores, least = scratch.rows, scratch.scores, rules.min_samples_leaf
    first, last = 0, 1
    if offered != BOTH_AXES:
        constant = (rows[offered, start] ^ rows[offered, end - 1]) & rank_mask(offered) == 0
        first = last = offered ^ constant
    best = NO_CUT
    for axis in range(first, last + 1):
        score = score_cuts(rows[axis, start:end], axis, counts, rules, scratch.left, scores[axis])
        best = max(best, score)
    if best > NO_CUT:
        floor = tie_floor(best, rules, len(counts))
        for axis in range(first, last + 1):
            allowed = scores[axis, least - 1 : end - start - least]
            for cut in range(len(allowed)):
                if allowed[cut] >= floor:
                    return axis, start + least + cut
    return -1, 0


@helper
def _partition(rows: Ints, mask: int, last_left: int, spare: Ints) -> None:
    """Move the left child's rows to the front. A branch here would be mispredicted too often."""
    rights = 0
    for i in range(len(rows)):
        rows[np.uint64(i - rights)] = spare[rights] = row = rows[i]
        rights += row & mask > last_left & mask
    tail = rows[len(rows) - rights :]
    for i in range(rights):
        tail[i] = spare[i]


@helper
def _set_pending(pending: Ints, top: int, node: int, start: int, end: int, levels: int) -> None:
    pending[top, 0], pending[top, 1], pending[top, 2], pending[top, 3] = node, start, end, levels


@helper
def _push_children(scratch: Scratch, top: int, axis: int, cut: int, child: int) -> None:
    """Replace the top node by its children.

    The smaller goes on top, which bounds the stack by log n. Only its rows need counting.
    """
    pending, counts = scratch.pending, scratch.counts
    start, end, levels = pending[top, 1], pending[top, 2], pending[top, 3]
    left_is_smaller = int(cut - start <= end - cut)
    _set_pending(pending, top + left_is_smaller, child, start, cut, levels - 1)
    _set_pending(pending, top + 1 - left_is_smaller, child + 1, cut, end, levels - 1)
    count_classes(scratch.rows[axis, pending[top + 1, 1] : pending[top + 1, 2]], counts[top + 1])
    for label in range(counts.shape[1]):
        counts[top, label] -= counts[top + 1, label]


@helper
def _grow_pending(
    values: Floats,
    rules: Rules,
    chance: Chance,
    tree: int,
    scratch: Scratch,
    trees: Packed,
    watch: Floats,
    row_share: float,
) -> None:
    """Grow the one node on the stack as far as the rules allow."""
    rows, pending, used = scratch.rows, scratch.pending, scratch.used
    count_classes(rows[0, pending[0, 1] : pending[0, 2]], scratch.counts[0])
    top = 0
    while top >= 0 and not watch[STOP]:
        node, start, end = pending[top, 0], pending[top, 1], pending[top, 2]
        counts = scratch.counts[top]
        axis, cut = -1, 0
        if pending[top, 3] > 0 and _is_mixed(counts, rows[0, start]):
            offered = BOTH_AXES
            if chance.one_axis:
                offered = drawn_axis(chance.seed, trees.first + tree, node - trees.roots[tree])
            axis, cut = _best_cut(scratch, start, end, counts, offered, rules)
        if axis < 0:
            used[ENTRIES] = write_leaf(trees, node, counts, used[ENTRIES])
            watch[DONE] += (end - start) * row_share
            top -= 1
            continue
        below, above = rank_of(rows[axis, cut - 1], axis), rank_of(rows[axis, cut], axis)
        trees.axis[node], trees.link[node] = axis, used[NODES]
        trees.value[node] = midpoint(values[axis, below], values[axis, above])
        _partition(rows[1 - axis, start:end], rank_mask(axis), rows[axis, cut - 1], scratch.spare)
        _push_children(scratch, top, axis, cut, used[NODES])
        used[NODES] += 2
        top += 1


@helper
def _take_drawn(rows: Ints, order: Ints, draws: Ints, drawn: Ints) -> int:
    """Copy the rows that were drawn, with their weights, and return how many there are."""
    size = 0
    for i in range(len(rows)):
        weight = int(draws[order[i]])
        drawn[size] = rows[i] - 1 + weight
        size += weight > 0
    return size


@Kernel
def grow_trees(
    ranked: Ranked,
    rules: Rules,
    chance: Chance,
    levels: int,
    scratch: Scratch,
    trees: Packed,
    watch: Floats,
) -> None:
    count = len(trees.roots) - 1
    scratch.draws[:] = 1
    for tree in range(count):
        if chance.bootstrap:
            draw_bootstrap(chance.seed, trees.first + tree, scratch.draws)
        for axis in range(2):
            size = _take_drawn(
                ranked.rows[axis], ranked.order[axis], scratch.draws, scratch.rows[axis]
            )
        _set_pending(scratch.pending, 0, scratch.used[NODES], 0, size, levels)
        scratch.used[NODES] += 1
        row_share = 1 / (count * max(size, 1))
        _grow_pending(ranked.values, rules, chance, tree, scratch, trees, watch, row_share)
        trees.roots[tree + 1] = scratch.used[NODES]


@Kernel
def grow_leaves(
    leaves: Ints, values: Floats, rules: Rules, scratch: Scratch, tree: Packed, watch: Floats
) -> None:
    """Grow leaves of an existing tree, given like the rows of `scratch.pending`."""
    for i in range(len(leaves)):
        _set_pending(scratch.pending, 0, leaves[i, 0], leaves[i, 1], leaves[i, 2], leaves[i, 3])
        row_share = 1 / leaves[-1, 2]
        _grow_pending(values, rules, Chance(0, False, False), 0, scratch, tree, watch, row_share)
