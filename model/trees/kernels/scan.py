"""Scoring every cut of a node along one axis.

A row is one integer, so that sorting and partitioning move a single array. From the top it holds
its rank on y, its rank on x, its label and its weight (the times it was drawn). Equal values have
equal ranks. Cut i separates rows 0 to i from the rest. Its score rises with its gain.
"""

from typing import Any, NamedTuple

import numpy as np

from model.arrays import Floats, Ints
from model.trees.compiled import Kernel, helper

RANK_BITS = 24
LABEL_SHIFT = 8
RANK_SHIFT = 15
NO_CUT = -np.inf
"""The score between two equal values, or where a side would have too few rows."""


class Rules(NamedTuple):
    """How cuts are judged."""

    min_samples_leaf: int
    entropy_terms: Ints
    """`count * log(count)` in fixed point, in which sums do not drift. Empty for Gini."""


@helper
def weight_of(row: Any) -> Any:
    return row & ((1 << LABEL_SHIFT) - 1)


@helper
def label_of(row: Any) -> Any:
    return (row >> LABEL_SHIFT) & ((1 << (RANK_SHIFT - LABEL_SHIFT)) - 1)


@helper
def rank_mask(axis: int) -> int:
    """The bits of a row that hold its rank. Masked rows compare as their ranks do."""
    return ((1 << RANK_BITS) - 1) << (RANK_SHIFT + RANK_BITS * axis)


@helper
def rank_of(row: Any, axis: int) -> Any:
    return (row & rank_mask(axis)) >> (RANK_SHIFT + RANK_BITS * axis)


@helper
def midpoint(low: Any, high: Any) -> Any:
    """The threshold between two values, or arrays of them: `low` if no float lies between."""
    middle = low / 2 + high / 2
    return middle * (middle < high) + low * (middle >= high)


@helper
def count_classes(rows: Ints, counts: Ints) -> None:
    counts[:] = 0
    for i in range(len(rows)):
        counts[label_of(rows[i])] += weight_of(rows[i])


@helper
def _score_gini(rows: Ints, axis: int, counts: Ints, left: Ints, scores: Floats) -> None:
    """Each side's sum of squared class counts over its size, added up."""
    left_size = left_squares = right_size = right_squares = 0
    for label in range(len(counts)):
        right_size += counts[label]
        right_squares += counts[label] * counts[label]
    mask = rank_mask(axis)
    for i in range(len(rows) - 1):
        label, weight = label_of(rows[i]), weight_of(rows[i])
        growth = weight * (2 * left[label] + weight)
        left[label] += weight
        left_squares += growth
        right_squares += growth - 2 * weight * counts[label]
        left_size += weight
        right_size -= weight
        score = left_squares * float(right_size) + right_squares * float(left_size)
        score /= float(left_size) * right_size
        scores[i] = score if (rows[i] ^ rows[i + 1]) & mask else NO_CUT


@helper
def _score_entropy(
    rows: Ints, axis: int, counts: Ints, left: Ints, terms: Ints, scores: Floats
) -> None:
    """Minus each side's entropy times its size, added up."""
    left_size = right_size = class_terms = 0
    for label in range(len(counts)):
        right_size += counts[label]
        class_terms += terms[counts[label]]
    mask = rank_mask(axis)
    for i in range(len(rows) - 1):
        label, weight = label_of(rows[i]), weight_of(rows[i])
        on_left, on_right = left[label], counts[label] - left[label]
        class_terms += terms[on_left + weight] - terms[on_left]
        class_terms += terms[on_right - weight] - terms[on_right]
        left[label] += weight
        left_size += weight
        right_size -= weight
        score = float(class_terms - terms[left_size] - terms[right_size])
        scores[i] = score if (rows[i] ^ rows[i + 1]) & mask else NO_CUT


@helper
def score_cuts(
    rows: Ints, axis: int, counts: Ints, rules: Rules, left: Ints, scores: Floats
) -> float:
    """Score the cuts of rows sorted on the axis, and return the best allowed score."""
    left[:] = 0
    if len(rules.entropy_terms):
        _score_entropy(rows, axis, counts, left, rules.entropy_terms, scores)
    else:
        _score_gini(rows, axis, counts, left, scores)
    best = NO_CUT
    for i in range(rules.min_samples_leaf - 1, len(rows) - rules.min_samples_leaf):
        best = max(best, scores[i])
    return best


@helper
def tie_floor(best: float, rules: Rules, classes: int) -> float:
    """The lowest score that differs from the best by no more than rounding."""
    return best - (4 * (classes + 1) if len(rules.entropy_terms) else best * 2e-15)


@Kernel
def fill_scores(
    rows: Ints, axis: int, counts: Ints, rules: Rules, left: Ints, out: Floats
) -> float:
    return score_cuts(rows, axis, counts, rules, left, out)
