"""Grown trees in few bytes: 13 for a node, and 8 more for each class in a mixed leaf.

Class shares are whole multiples of 1 / UNIT, so their sums are the same in any order. That is what
lets a surface, summed by rectangles, equal the predictions, summed by points.
"""

import math
from typing import Any, NamedTuple

from model.arrays import Floats, Ints
from model.trees.compiled import Kernel, helper

_GUARD_BITS = 12
_EXACT = math.lcm(*range(1, 29))
UNIT = _EXACT << _GUARD_BITS
_SHARE_SHIFT = 8
_MORE = 1 << 7


class Packed(NamedTuple):
    """Some consecutive trees of a forest, with their nodes in common arrays."""

    first: int
    """The number in the forest of the first tree."""
    roots: Ints
    """Each tree's first node, and then the end of the last tree."""
    axis: Ints
    """As in `Splits`."""
    value: Floats
    """A split's threshold, or the number of draws in a leaf."""
    link: Ints
    """A split's left child, or a leaf's first entry."""
    entries: Ints
    """A class of a leaf, its share, and whether another follows. The majority comes first.

    Entry k is all of class k. Pure leaves share these.
    """


@helper
def make_entry(label: Any, share: Any, more: bool) -> Any:
    return share << _SHARE_SHIFT | _MORE * more | label


@helper
def read_entry(entry: int) -> tuple[int, int, bool]:
    return entry & (_MORE - 1), entry >> _SHARE_SHIFT, entry & _MORE != 0


@helper
def first_entry(trees: Packed, leaf: int, vote: bool) -> int:
    """Where a leaf's answer starts. Its vote is the answer of a pure leaf of its majority."""
    entry: int = trees.link[leaf]
    return read_entry(trees.entries[entry])[0] if vote else entry


@helper
def mean_share(total: Any, voters: Any) -> Any:
    """A sum of shares, or an array of them, as a probability.

    The guard bits take up the rounding of 2,000 shares, so that dropping them restores exact ties.
    """
    return ((total + (1 << (_GUARD_BITS - 1))) >> _GUARD_BITS) / (voters * float(_EXACT))


@helper
def write_leaf(trees: Packed, leaf: int, counts: Ints, free_entry: int) -> int:
    """Record a leaf with these class counts, and return the next free entry."""
    size = majority = 0
    for label in range(len(counts)):
        size += counts[label]
        majority = label if counts[label] > counts[majority] else majority
    trees.axis[leaf], trees.value[leaf] = -1, size
    if size == 0:  # With no rows at all, every class is as likely.
        counts[:], size = 1, len(counts)
    if counts[majority] == size:
        trees.link[leaf] = majority
        return free_entry
    trees.link[leaf] = free_entry
    label, unwritten = majority, size
    while unwritten:
        if counts[label]:
            unwritten -= counts[label]
            share = int(counts[label] / size * UNIT + 0.5)
            trees.entries[free_entry] = make_entry(label, share, unwritten > 0)
            free_entry += 1
        label = label + 1 if label + 1 < len(counts) else 0
    return free_entry


@Kernel
def fill_leaf_counts(trees: Packed, root: int, counts: Ints) -> None:
    for node in range(len(counts)):
        entry, more = trees.link[root + node], trees.axis[root + node] < 0
        while more:
            label, share, more = read_entry(trees.entries[entry])
            counts[node, label] = int(share / UNIT * trees.value[root + node] + 0.5)
            entry += 1
