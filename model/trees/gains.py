"""The gain of every split that a node could make."""

from dataclasses import dataclass

import numpy as np

from model.arrays import Floats, Ints, Mask
from model.trees.growing import Growth, entropy_unit
from model.trees.kernels import scan
from model.trees.sample import Sample
from model.trees.splits import Splits

MAX_TIES = 20


@dataclass(frozen=True, eq=False)
class GainCurve:
    """Gain along one axis: `gains[i]` holds from `edges[i]` up to `edges[i + 1]`."""

    edges: Floats
    """The distinct training values in the node."""
    thresholds: Floats
    """The candidates between them."""
    gains: Floats
    allowed: Mask
    """Which candidates leave `min_samples_leaf` rows on both sides."""


@dataclass(frozen=True, eq=False)
class Candidate:
    axis: int
    threshold: float
    gain: float


@dataclass(frozen=True, eq=False)
class Search:
    curves: tuple[GainCurve, GainCurve]
    best: Candidate | None
    """What growth would choose. None if the node is pure, at the depth limit or indivisible."""
    ties: tuple[Candidate, ...]
    """The first few others that are exactly as good."""
    tie_count: int
    """How many others there are in all."""


def search(sample: Sample, splits: Splits, node: int, growth: Growth) -> Search:
    """Try every split of the node's training rows."""
    rules = growth.rules(len(sample.train))
    rows = [sample.ranked_in(splits, node, axis) for axis in range(2)]
    counts = np.bincount(scan.label_of(rows[0]), minlength=len(sample.data.classes))
    curves, scores = zip(
        *(_curve(sample, rows[axis], axis, counts, rules) for axis in range(2)), strict=True
    )
    top = max(scores[axis][curves[axis].allowed].max(initial=scan.NO_CUT) for axis in range(2))
    if top == scan.NO_CUT or np.count_nonzero(counts) < 2 or splits.depth[node] >= growth.levels:
        return Search((curves[0], curves[1]), None, (), 0)
    floor = scan.tie_floor(top, rules, len(counts))
    tied = [np.flatnonzero(curves[axis].allowed & (scores[axis] >= floor)) for axis in range(2)]
    best, *ties = (
        Candidate(axis, float(curve.thresholds[cut]), float(curve.gains[cut]))
        for axis, curve in enumerate(curves)
        for cut in tied[axis][: MAX_TIES + 1]
    )
    return Search((curves[0], curves[1]), best, tuple(ties[:MAX_TIES]), sum(map(len, tied)) - 1)


def _curve(
    sample: Sample, rows: Ints, axis: int, counts: Ints, rules: scan.Rules
) -> tuple[GainCurve, Floats]:
    """The curve, and growth's own score for each of its candidates."""
    scores = np.zeros(len(rows))
    scan.fill_scores.sized(2 * len(rows))(rows, axis, counts, rules, np.empty_like(counts), scores)
    last_of_value = np.flatnonzero(scores > scan.NO_CUT)
    edges = sample.ranked.values[axis, scan.rank_of(rows[last_of_value], axis)]
    left_sizes, scores = last_of_value[:-1] + 1, scores[last_of_value[:-1]]
    allowed = np.minimum(left_sizes, len(rows) - left_sizes) >= rules.min_samples_leaf

    size, terms = max(len(rows), 1), rules.entropy_terms
    if len(terms):
        uncut = terms[counts].sum() - terms[len(rows)]
        gains = (scores - uncut) / (size * entropy_unit(len(sample.train)))
    else:
        gains = (scores - counts @ counts / size) / size
    thresholds = scan.midpoint(edges[:-1], edges[1:])
    return GainCurve(edges, thresholds, np.maximum(gains, 0.0), allowed), scores
