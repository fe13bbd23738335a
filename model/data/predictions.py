"""Classifiers known from a table of their predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from model.arrays import Floats, Ints
from model.classes import MAX_CLASSES, natural_order, recode
from model.data.columns import labels_of, numbers_of, twin_key
from model.data.names import name_key, name_words, shown, split_name
from model.data.roles import ROLE_WORDS, Roles, guess_roles, is_predictions, is_share, named_class
from model.data.table import Column, Table
from model.errors import InputError
from model.scoring.outputs import Classifier, Outputs

__all__ = ["Roles", "classifiers", "guess_roles", "is_predictions"]


@dataclass
class _Group:
    """The columns of one classifier."""

    name: str
    predicted: Column | None = None
    scores: dict[str | None, Column] = field(default_factory=dict)
    """By the class that each is named for."""


def classifiers(table: Table, roles: Roles) -> tuple[Classifier, ...]:
    """The classifiers in a table, all scored on the rows that have every chosen cell."""
    truth = table.columns[roles.truth]
    predicted = [table.columns[index] for index in roles.predicted]
    scores = [table.columns[index] for index in roles.scores]
    if not predicted and not scores:
        raise InputError(f"Choose predicted labels or scores to compare with {shown(truth.name)}.")
    usable = [labels_of(column) >= 0 for column in (truth, *predicted)]
    usable += [np.isfinite(numbers_of(column)) for column in scores]
    rows = np.flatnonzero(np.logical_and.reduce(usable))
    if not len(rows):
        raise InputError("No row has a value in all of the chosen columns.")
    classes, (actual, *labels) = _encode(truth, predicted, rows)
    said = dict(zip(predicted, labels, strict=True))
    numbers = rows + 1

    def classifier(group: _Group) -> Classifier:
        own = said[group.predicted] if group.predicted else None
        outputs = Outputs(classes, actual, own, _scores(group, classes, rows), rows=numbers)
        return Classifier(group.name or "Classifier", (outputs,))

    return tuple(map(classifier, _groups(predicted, scores, classes)))


def _encode(
    truth: Column, predicted: list[Column], rows: Ints
) -> tuple[tuple[str, ...], list[Ints]]:
    """The classes, and each column as indices into them. Predictions take the truth's case."""
    spelling = {twin_key(name): name for name in truth.classes}
    found = []
    for column in (truth, *predicted):
        names = [n if n in truth.classes else spelling.get(twin_key(n), n) for n in column.classes]
        if set(names).isdisjoint(truth.classes):
            raise InputError(
                f"{shown(column.name)} has labels such as {shown(names[0])}, but "
                f"{shown(truth.name)} has {shown(truth.classes[0])}. Spell the classes alike."
            )
        found.append((names, column.labels[rows]))
    classes = natural_order(
        names[code] for names, codes in found for code in np.flatnonzero(np.bincount(codes))
    )
    if len(classes) == 1:
        raise InputError(f"There is only one class, {shown(classes[0])}; two are needed.")
    if len(classes) > MAX_CLASSES:
        raise InputError(f"There are {len(classes):,} classes; the limit is {MAX_CLASSES}.")
    return classes, [
        recode(codes, [name if name in classes else classes[0] for name in names], classes)
        for names, codes in found
    ]


def _groups(predicted: list[Column], scores: list[Column], classes: Sequence[str]) -> list[_Group]:
    """Columns go together if their names agree without role words and class names."""
    groups: dict[str, _Group] = {}

    def group_of(name: str) -> _Group:
        key = "".join(word for word in name_words(name) if word not in ROLE_WORDS)
        return groups.setdefault(key, _Group(name))

    for column in predicted:
        group = group_of(_owner(column.name, None))
        if group.predicted:
            group = groups[f" {column.name}"] = _Group(column.name)
        group.predicted = column
    for column, label in zip(scores, _score_classes(scores, classes), strict=True):
        group = group_of(_owner(column.name, label))
        if group.scores and (label is None or label in group.scores or None in group.scores):
            group = groups[f" {column.name}"] = _Group(column.name)
        group.scores[label] = column
    found = list(groups.values())
    if len(found) == 2 and len(predicted) == 1 and not found[0].scores and "" in groups:
        return [_Group(found[0].name or found[1].name, predicted[0], found[1].scores)]
    return found


def _score_classes(scores: list[Column], classes: Sequence[str]) -> list[str | None]:
    """The class of each score column. Beside "score_2", "score_1" is not about class 1."""
    labels = [named_class(column.name, classes) for column in scores]
    stems = [tuple(name_words(column.name)[:-1]) for column in scores]
    numbered = {
        stem
        for stem, label, column in zip(stems, labels, scores, strict=True)
        if stem and label is None and column.name[-1].isdigit()
    }
    return [None if stem in numbered else label for stem, label in zip(stems, labels, strict=True)]


def _owner(name: str, label: str | None) -> str:
    """What is left of a column's name without its role and its class."""
    words = split_name(name)
    if own := name_words(label or ""):
        at_end = name_words(name)[-len(own) :] == own
        words = words[: -len(own)] if at_end else words[len(own) :]
    kept = [word for word in words if name_key(word) not in ROLE_WORDS]
    if kept and label is None and (kept == words or "".join(kept).isdigit()):
        return name
    return " ".join(kept)


def _scores(group: _Group, classes: Sequence[str], rows: Ints) -> Floats | None:
    values = {label: column.values_at(rows) for label, column in group.scores.items()}
    if not values or None in values:
        return values.get(None)
    lacking = [label for label in classes if label not in values]
    if len(lacking) == 1 and all(map(is_share, group.scores.values())):
        values[lacking[0]] = np.maximum(1 - np.sum(list(values.values()), axis=0), 0)
    elif lacking and len(classes) == 2:
        # The other class gets the mirror image: about zero for margins, or else in their range.
        (own,) = values.values()
        values[lacking[0]] = -own if own.min() < 0 else own.max() - own + own.min()
    elif lacking:
        first = next(iter(group.scores.values()))
        raise InputError(
            f"{shown(first.name)} scores one class, but no column like it scores "
            f"{shown(lacking[0])}. Give a score for every class, or leave the scores out."
        )
    return np.column_stack([values[label] for label in classes])
