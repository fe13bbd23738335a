"""The one rule that turns scores into classes, for regions, leaves, matrix and ROC point alike."""

import numpy as np

from model.arrays import Floats, Ints


def decide(scores: Floats, positive: int | None = None, threshold: float | None = None) -> Ints:
    """Class indices for scores whose last axis is the class.

    Without a threshold: the highest score, the first class on a tie. With one: `positive` where
    its score is at least the threshold, and otherwise the highest of the other classes.
    """
    classes = list(range(scores.shape[-1]))
    if threshold is None or positive is None or len(classes) == 1:
        return _highest(scores, classes)
    classes.remove(positive)
    return np.where(scores[..., positive] >= threshold, positive, _highest(scores, classes))


def _highest(scores: Floats, classes: list[int]) -> Ints:
    # Class by class is several times faster than argmax along a short last axis.
    best = scores[..., classes[0]]
    winner = np.full(best.shape, classes[0], dtype=np.int16)
    for label in classes[1:]:
        column = scores[..., label]
        np.maximum(winner, (column > best) * np.int16(label), out=winner)
        if label != classes[-1]:
            best = np.maximum(best, column)
    return winner.astype(np.intp)


def neutral_score(scores: Floats) -> float:
    """Where one column of scores passes from negative to positive when no threshold is set."""
    low, high = float(scores.min()), float(scores.max())
    if low >= 0 and high <= 1:
        return 0.5
    if low >= -1 and high <= 0:  # probabilities, negated because lower means positive
        return -0.5
    return 0.0 if low < 0 < high else low / 2 + high / 2
