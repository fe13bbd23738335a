"""Pure edits of how a classifier is judged."""

from dataclasses import replace

from model.errors import InputError
from model.scoring.curves import Aim, Curve
from model.workspace.analysis import Analysis
from model.workspace.document import Document


def curve_of(analysis: Analysis) -> Curve:
    curve = analysis.ranking.curve
    if curve is None:
        raise InputError("A threshold needs scores, and there are only labels.")
    if not curve.has_both:
        raise InputError("A threshold needs scored rows of the positive class and of another.")
    return curve


def with_threshold(document: Document, threshold: float | None) -> Document:
    return replace(document, threshold=threshold, tuned_on=None)


def tuned(analysis: Analysis, aim: Aim, fp_cost: float = 1, fn_cost: float = 1) -> Document:
    """The threshold that best meets an aim on the scored rows, with a note of which those were."""
    if min(fp_cost, fn_cost) < 0 or not fp_cost + fn_cost:
        raise InputError("Costs cannot be negative, and one must be above 0.")
    curve = curve_of(analysis)
    threshold = curve.threshold_for(curve.best_vertex(aim, fp_cost, fn_cost))
    return replace(analysis.document, threshold=threshold, tuned_on=analysis.scored)


def operating_vertex(analysis: Analysis) -> int:
    """The vertex of the curve that calls as many rows positive as are called so now."""
    curve, counts = curve_of(analysis), analysis.evaluation.counts
    if analysis.document.threshold is not None:
        return curve.vertex_at(analysis.document.threshold)
    return int((curve.tp + curve.fp).searchsorted(counts.tp + counts.fp))


def rejudged(document: Document, **changes: object) -> Document:
    """Change the positive class or the scores, to which the old threshold does not apply."""
    return replace(with_threshold(document, None), **changes)  # type: ignore[arg-type]


def with_positive(document: Document, positive: int) -> Document:
    """Another positive class. Of two classes, scores go on pointing to the one that they did."""
    scores_for = document.scores_for
    if document.sample is None and len(document.classes) == 2 and scores_for is None:
        scores_for = document.positive
    return rejudged(document, positive=positive, scores_for=scores_for)


def seems_backwards(analysis: Analysis) -> bool:
    """Whether a lone score column, which names no class, ranks far worse than guessing."""
    scores = analysis.row_outputs.scores
    if scores is None or scores.ndim == 2 or len(analysis.document.classes) > 2:
        return False
    interval = analysis.evaluation.interval("auc")
    return interval is not None and interval[1] < 0.5
