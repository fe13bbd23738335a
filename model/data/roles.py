"""Telling a table of predictions from ordinary data, and which column is which."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.data.columns import ColumnName, find_column, twin_key
from model.data.defaults import default_label, is_identifier
from model.data.names import CLASS_NAMES, name_key, name_words, shown
from model.data.table import Column, Table
from model.errors import InputError

_TRUTH_WORDS = frozenset({"truth", "true", "actual", "observed", "obs", "reference", "gold", "gt"})
_TRUTH_NAMES = frozenset({"ytrue", "ytest", "groundtruth"})
_PREDICTION_WORDS = frozenset({
    "pred", "preds", "predict", "predicted", "prediction", "predictions", "ypred", "yhat", "hat",
})  # fmt: skip
_PROBABILITY_WORDS = frozenset({
    "prob", "probs", "proba", "probability", "probabilities", "yprob", "phat", "logit", "logits",
})  # fmt: skip
_SCORE_WORDS = frozenset({"score", "scores", "yscore", "p", "confidence", "decision", "function"})
_MODEL_WORDS = frozenset({"model", "clf", "classifier"})
_LEARNERS = frozenset({
    "svm", "knn", "rf", "xgb", "xgboost", "lgbm", "lightgbm", "gbm", "logreg", "logistic", "mlp",
})  # fmt: skip
_OUTPUT_WORDS = _PREDICTION_WORDS | _PROBABILITY_WORDS | _MODEL_WORDS | _LEARNERS
_FEATURE_NAME = re.compile(r"[xyz]|(?:x|v|f|pc|feature|column)\d+")
ROLE_WORDS = _PREDICTION_WORDS | _PROBABILITY_WORDS | _SCORE_WORDS | {"y", "class", "label"}
"""Words that say what a column holds, and not whose it is."""


@dataclass(frozen=True)
class Roles:
    """Indices of columns, from 0."""

    truth: int
    predicted: tuple[int, ...] = ()
    scores: tuple[int, ...] = ()


def is_predictions(table: Table) -> bool:
    """Whether a table is clearly the output of classifiers. In doubt, it is data."""
    try:
        roles = guess_roles(table)
    except InputError:
        return False
    truth = table.columns[roles.truth]
    scores = [table.columns[index] for index in roles.scores]
    outputs = scores + [table.columns[index] for index in roles.predicted]
    features = sum(
        column.is_numeric and not _is_bookkeeping(column)
        for column in table.columns
        if column is not truth and column not in outputs
    )
    if not outputs:
        return False
    if any(_has_word(column, _OUTPUT_WORDS) for column in outputs):
        return features < 2 or _says_truth(truth)
    if features:
        return False
    if len(scores) < 2:
        # With fewer than two columns of numbers it cannot be data.
        return not scores or _has_word(scores[0], _SCORE_WORDS) or is_share(scores[0])
    named = [_has_word(column, _SCORE_WORDS) for column in scores]
    shares = [is_share(column) for column in scores]
    if _says_truth(truth):
        return all(named) or all(shares)
    return all(named + shares) or _has_class_shares(scores, truth.classes)


def guess_roles(table: Table, truth: ColumnName | None = None) -> Roles:
    """The column of true classes (as named, or numbered from 1) and the classifiers' columns."""
    index = _find_truth(table) if truth is None else find_column(table, truth)
    actual = table.columns[index]
    others = {i: c for i, c in enumerate(table.columns) if i != index and not _is_bookkeeping(c)}
    predicted = [
        i for i, column in others.items() if _holds_labels(column, actual, len(others) == 1)
    ]
    numeric = [i for i, column in others.items() if i not in predicted and column.is_numeric]
    found = _score_columns([others[i] for i in numeric], actual, bool(predicted))
    scores = [i for i in numeric if others[i] in found and not _is_confidence(table, i, predicted)]
    return Roles(index, tuple(predicted), tuple(scores))


def named_class(name: str, classes: Sequence[str]) -> str | None:
    """The class that a score column is named for, as in "Class1", "prob_yes" or "Tree (cat)"."""
    words = name_words(name)
    for label in sorted(classes, key=lambda label: (-len(label), label not in name)):
        own = name_words(label)
        signed = label.startswith("-") and label not in name
        if name == label:
            return label
        if not own or signed:
            continue
        before, after = words[: -len(own)], words[len(own) :]
        # In "model_a" and "model 1" the last word names the model.
        if words[-len(own) :] == own and not _MODEL_WORDS & set(before[-1:]):
            return label
        if words[: len(own)] == own and set(after) <= ROLE_WORDS:
            return label
    return None


def is_share(column: Column) -> bool:
    """Whether all its numbers are from 0 to 1."""
    values = column.values
    return not ((values < 0) | (values > 1)).any()


def _find_truth(table: Table) -> int:
    columns = table.columns
    outputs = [
        i for i, c in enumerate(columns) if _has_word(c, _OUTPUT_WORDS) and not _says_truth(c)
    ]
    fit = [
        i for i, c in enumerate(columns) if i not in outputs and c.classes and not is_identifier(c)
    ]
    for test in (
        lambda i: _says_truth(columns[i]) and not columns[i].is_measurement,
        lambda i: i == table.declared_class,
        lambda i: name_key(columns[i].name) in CLASS_NAMES | {"y"} and columns[i].is_categorical,
    ):
        if found := list(filter(test, fit)):
            return found[0]
    index = default_label(table, outputs)
    if index is None:
        raise InputError(f"{shown(table.name)} has no column of true classes.")
    # Of columns with the same classes, the truth is customarily the first.
    return next((i for i in fit if columns[i].classes == columns[index].classes), index)


def _has_word(column: Column, words: frozenset[str]) -> bool:
    return not words.isdisjoint(name_words(column.name))


def _says_truth(column: Column) -> bool:
    words = set(name_words(column.name)) - {"y", "class", "label", "labels", "value", "standard"}
    return name_key(column.name) in _TRUTH_NAMES or (len(words) == 1 and words <= _TRUTH_WORDS)


def _is_bookkeeping(column: Column) -> bool:
    return name_key(column.name) in ("fold", "error", "correct", "weight") or is_identifier(column)


def _holds_labels(column: Column, truth: Column, is_alone: bool) -> bool:
    own, classes = set(map(twin_key, column.classes)), set(map(twin_key, truth.classes))
    if not own & classes or column.is_measurement or not column.is_whole:
        return False
    if _has_word(column, _PROBABILITY_WORDS | _SCORE_WORDS) and column.is_numeric:
        return False
    if _has_word(column, _PREDICTION_WORDS | _LEARNERS) or (is_alone and own <= classes):
        return True
    # Features are often 0/1 or yes/no too, so an unnamed column needs more than the same values.
    distinctive = not truth.is_numeric and not classes & {"yes", "true", "y"}
    return own <= classes and (distinctive or _says_truth(truth) or _has_word(column, _MODEL_WORDS))


def _score_columns(numeric: list[Column], truth: Column, has_labels: bool) -> list[Column]:
    """Those named as scores; and the rest too, unless they look like features."""
    named = [column for column in numeric if _is_named_as_score(column, truth.classes)]
    rest = [column for column in numeric if column not in named]
    if any(_FEATURE_NAME.fullmatch(name_key(column.name)) for column in rest):
        return named
    if all(_is_probability(column) or _has_word(column, _SCORE_WORDS) for column in rest):
        return numeric if len(truth.classes) == 2 else named
    return named if named or has_labels or not _says_truth(truth) else numeric


def _is_named_as_score(column: Column, classes: Sequence[str]) -> bool:
    if column.is_whole:
        # A credit score or a model year is a feature.
        words = set(name_words(column.name))
        return words <= ROLE_WORDS and _has_word(column, _OUTPUT_WORDS | _SCORE_WORDS)
    if _has_word(column, _OUTPUT_WORDS | _SCORE_WORDS):
        return True
    return named_class(column.name, classes) is not None and is_share(column)


def _is_probability(column: Column) -> bool:
    return is_share(column) and not column.is_whole


def _is_confidence(table: Table, index: int, predicted: list[int]) -> bool:
    """Whether a column is the probability of whichever class was predicted, as Weka writes."""
    column = table.columns[index]
    if len(predicted) != 1 or not is_share(column):
        return False
    said = table.columns[predicted[0]]
    if len(said.classes) < 2 or named_class(column.name, said.classes):
        return False
    return len(said.classes) > 2 or not (column.values < 0.5).any()


def _has_class_shares(scores: list[Column], classes: Sequence[str]) -> bool:
    """Whether there is a column for each class, and they add up to 1 for every classifier."""
    if {named_class(column.name, classes) for column in scores} != set(classes):
        return False
    totals = np.sum([column.values[:100] for column in scores], axis=0)
    return not (np.abs(totals - len(scores) / len(classes)) > 0.05).any()
