"""The deeper questions asked of an analysis. Each is computed only when a figure asks."""

from dataclasses import dataclass, replace

import numpy as np

from model.arrays import Floats, Ints, Mask
from model.data.dataset import Dataset
from model.errors import InputError
from model.scoring.decision import decide
from model.scoring.evaluation import AVERAGES, Evaluation, judge
from model.scoring.metrics import METRICS
from model.scoring.outputs import Outputs
from model.scoring.ranking import Ranking
from model.trees import studies
from model.trees.forest import Combine, Forest
from model.trees.growing import Growth
from model.trees.sample import Sample, tally
from model.trees.tree import Tree
from model.workspace import fitting
from model.workspace.analysis import Analysis
from model.workspace.cache import Job, work

Spread = tuple[float, float]
"""A mean and a standard deviation."""


def marked_rows(analysis: Analysis) -> Ints | None:
    """Positions in the data of the rows in the chosen cell, or of all mistakes."""
    view = analysis.view
    if view.cell is None and not view.mistakes:
        return None
    merged = len(analysis.evaluation.classes) < len(analysis.document.classes)
    inputs = (analysis.row_ranking, analysis.document.threshold, view.cell, merged)
    return analysis.cache.get(_marked_rows, analysis.sample, *inputs)


@work("Finding the points", keep=1)
def _marked_rows(
    job: Job,
    sample: Sample,
    ranking: Ranking,
    threshold: float | None,
    cell: tuple[int, int] | None,
    merged: bool,
) -> Ints:
    actual, predicted = ranking.outputs.actual, ranking.decisions(threshold)
    if merged:  # the positive class is then class 0 and the rest class 1
        actual, predicted = (np.where(a == ranking.positive, 0, 1) for a in (actual, predicted))
    chosen: Mask = (actual == cell[0]) & (predicted == cell[1]) if cell else actual != predicted
    assert ranking.outputs.rows is not None
    return np.searchsorted(sample.data.rows, ranking.outputs.rows[chosen])


def leaves_on_segment(analysis: Analysis, vertex: int) -> Ints:
    """The leaves whose rows make the ROC segment that ends at a vertex."""
    curve, tree = analysis.ranking.curve, analysis.tree
    assert curve is not None
    leaves = tree.splits.leaves
    scores = tree.shares[leaves, analysis.document.positive]
    return np.compress(scores == curve.scores[vertex - 1], leaves)


def segment_of_leaf(analysis: Analysis, leaf: int) -> int | None:
    """The vertex that ends a leaf's ROC segment; None if no scored row has the leaf's score."""
    curve, score = analysis.ranking.curve, analysis.tree.shares[leaf, analysis.document.positive]
    vertex = curve.vertex_at(score) if curve else 0
    return vertex if curve and vertex and curve.scores[vertex - 1] == score else None


def by_class(analysis: Analysis) -> dict[str, dict[str, float | None]]:
    """Each per-class metric, by class name and then by "macro average" and the other averages."""
    return analysis.cache.get(_by_class, analysis.full_evaluation)


@work("Scoring each class", keep=1)
def _by_class(job: Job, result: Evaluation) -> dict[str, dict[str, float | None]]:
    keys = [key for key, metric in METRICS.items() if metric.per_class]
    table = {
        name: {key: item.metric(key) for key in keys}
        for name, item in zip(result.classes, result.by_class, strict=True)
    }
    for average in AVERAGES:
        name = f"{average} average"
        table[name + " " * (name in table)] = {key: result.metric(key, average) for key in keys}
    return table


def baseline(analysis: Analysis) -> tuple[str, Evaluation]:
    """Always guessing the majority class: of the training rows where there are any."""
    document, result = analysis.document, analysis.full_evaluation
    counts = analysis.sample.train.counts if document.sample else result.matrix.sum(axis=1)
    majority = int(np.argmax(counts))
    guessed = result.always_guessing(majority)
    name = result.classes[majority]
    return name, guessed.against_rest() if analysis.view.against_rest else guessed


def on_training_rows(analysis: Analysis) -> Evaluation | None:
    """The same model on its training rows, where other rows are being scored."""
    return None if analysis.scored in ("train", "all") else analysis.but(scored="train").evaluation


def fold_spread(analysis: Analysis) -> dict[str, Spread | None] | None:
    """When cross-validating, each metric over the folds; None where a fold leaves it undefined."""
    if analysis.scored != "cv":
        return None
    document = analysis.document
    inputs = (document.positive, document.threshold, analysis.view.against_rest)
    return analysis.cache.get(_fold_spread, analysis.validated, *inputs)


@work("Scoring each fold", keep=1)
def _fold_spread(
    job: Job, validated: fitting.Validated, positive: int, threshold: float | None, merged: bool
) -> dict[str, Spread | None]:
    whole, results = validated.outputs, []
    assert whole.scores is not None
    for fold in np.unique(validated.fold):
        rows = validated.fold == fold
        outputs = Outputs(whole.classes, whole.actual[rows], scores=whole.scores[rows])
        result = judge(Ranking(outputs, positive), threshold)
        results.append(result.against_rest() if merged else result)
    spread: dict[str, Spread | None] = {}
    for key in METRICS:
        values = np.array([result.metric(key) for result in results], dtype=float)
        spread[key] = None if np.isnan(values).any() else (values.mean(), values.std(ddof=1))
    return spread


def error_by_depth(analysis: Analysis) -> tuple[Floats, Floats]:
    """Training and test error of the grown tree, from depth 0 down."""
    if not len(analysis.sample.train):
        raise InputError("There are no training rows yet. Paint some points.")
    growth = replace(analysis.document.growth, max_depth=None)
    return analysis.cache.get(_error_by_depth, analysis.sample, growth)


@work("Growing a tree of each depth", keep=1)
def _error_by_depth(job: Job, sample: Sample, growth: Growth) -> tuple[Floats, Floats]:
    return studies.error_by_depth(sample.train, sample.held_out, growth, job.progress)


def error_by_trees(analysis: Analysis) -> tuple[Floats, Floats, float | None]:
    """Out-of-bag and test error for each number of trees, and the test error of a single tree
    grown to the same limits."""
    cache, sample, document = analysis.cache, analysis.sample, analysis.document
    oob, test = cache.get(_error_by_trees, analysis.whole_forest, sample, document.combine)
    if not len(sample.held_out):
        return oob, test, None
    single = analysis.but(
        model="tree", splits=None, growth=document.forest.growth, scored="test", threshold=None
    )
    return oob, test, 1 - (single.full_evaluation.metric("accuracy") or 0)


@work("Scoring each size of forest", keep=1)
def _error_by_trees(
    job: Job, forest: Forest, sample: Sample, combine: Combine
) -> tuple[Floats, Floats]:
    return studies.error_by_trees(forest, sample.held_out, combine, job.progress)


@dataclass(frozen=True)
class Importance:
    impurity: Floats
    """Each axis's share of the decrease in impurity."""
    drop: Floats
    """The mean fall in accuracy when an axis is shuffled."""
    spread: Floats
    on_test: bool


def importance(analysis: Analysis) -> Importance:
    if not len(analysis.sample.train):
        raise InputError("There are no training rows yet. Paint some points.")
    fitted = analysis.forest if analysis.in_forest else analysis.tree
    on_test = not analysis.why_not("test")
    rows = fitting.rows_of(analysis.sample, "test" if on_test else "train")
    return analysis.cache.get(_importance, fitted, rows, analysis.document.combine, on_test)


@work("Shuffling each axis", keep=1)
def _importance(
    job: Job, fitted: Tree | Forest, rows: Dataset, combine: Combine, on_test: bool
) -> Importance:
    reached = [0.0]

    def progress(share: float) -> None:
        reached[0] = share
        job.progress(share)

    def predict(points: Floats) -> Ints:
        if isinstance(fitted, Forest):
            # One prediction can take seconds, so it must notice a cancel too.
            return decide(
                fitted.predict_proba(
                    points, combine=combine, progress=lambda _: progress(reached[0])
                )
            )
        return decide(fitted.predict_proba(points))

    trees = fitted.trees if isinstance(fitted, Forest) else [fitted]
    drop, spread = studies.permutation_importance(predict, rows, 0, progress=progress)
    return Importance(
        studies.impurity_importance(trees, lambda _: progress(1.0)), drop, spread, on_test
    )


@dataclass(frozen=True, eq=False)
class Bag:
    """What one member of a forest was grown from."""

    draws: Ints
    """For each row of the data, test rows included, how often it was drawn."""
    distinct: Ints
    """For each node, how many different rows reached it."""
    offered: Ints


def bag(analysis: Analysis) -> Bag:
    return analysis.cache.get(_bag, analysis.sample, analysis.whole_forest, analysis.member)


@work("Drawing the bootstrap sample", keep=1)
def _bag(job: Job, sample: Sample, forest: Forest, index: int) -> Bag:
    draws = np.zeros(len(sample.data), dtype=np.intp)
    draws[~sample.test] = forest.draws(index)
    in_bag = tally(Sample(sample.data, draws == 0), forest.trees[index].splits)
    return Bag(draws, in_bag.train.sum(axis=1), forest.offered(index))


@work("Scoring a member tree", keep=64)
def member_accuracy(job: Job, forest: Forest, index: int, sample: Sample) -> float | None:
    """On the test rows or, with none, on the rows that this tree left out."""
    rows = sample.held_out if sample.test.any() else sample.train.subset(forest.draws(index) == 0)
    tree = forest.trees[index]
    answers = decide(tree.shares)[tree.splits.apply(rows.points)]
    return float((answers == rows.labels).mean()) if len(rows) else None
