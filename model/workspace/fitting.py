"""The work of fitting models and finding their outputs, as cached steps."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from model.arrays import Floats, Ints
from model.data.dataset import Dataset
from model.errors import InputError
from model.progress import Progress
from model.scoring.outputs import Outputs, Scored
from model.scoring.ranking import Ranking
from model.trees import growing, studies
from model.trees.forest import Combine, Forest, ForestSettings, grow
from model.trees.growing import Growth, extend, grow_best_first
from model.trees.impurity import Criterion
from model.trees.sample import Sample, Tally, tally
from model.trees.splits import Splits
from model.trees.tree import Tree
from model.workspace.cache import FEW, Job, work


@dataclass(frozen=True, eq=False)
class Counted:
    """A tree with its training and test rows counted into every node."""

    sample: Sample
    tally: Tally
    tree: Tree


@dataclass(frozen=True, eq=False)
class Validated:
    """Out-of-fold outputs for the training rows."""

    outputs: Outputs
    fold: Ints


@work("Sorting the points", keep=0)
def prepared(job: Job, sample: Sample) -> None:
    sample.prepare()


@work("Drawing a bootstrap sample")
def resampled(job: Job, sample: Sample, seed: int) -> Sample:
    """The same test rows, beside a bootstrap of the training rows."""
    drawn = np.searchsorted(sample.data.rows, studies.resampled(sample.train, seed).rows)
    chosen = np.sort(np.append(drawn, np.flatnonzero(sample.test)))
    result = Sample(sample.data.subset(chosen), sample.test[chosen])
    result.prepare()
    return result


@work("Growing the tree")
def grown(job: Job, sample: Sample, growth: Growth) -> Splits:
    return extend(sample.train, Splits.single_leaf(), growth, progress=job.progress)


@work("Growing the algorithm's tree")
def grown_to_size(job: Job, sample: Sample, size: int, growth: Growth) -> Splits:
    return grow_best_first(sample.train, size, growth)


@work("Counting rows", keep=3)
def counted(job: Job, sample: Sample, splits: Splits, criterion: Criterion) -> Counted:
    since = job.earlier.tally if job.earlier and job.earlier.sample is sample else None
    counts = tally(sample, splits, since)
    return Counted(
        sample, counts, _ready(Tree(splits, counts.train, sample.data.classes, criterion))
    )


@work("Growing the forest", keep=1)
def forest(job: Job, sample: Sample, settings: ForestSettings) -> Forest:
    if not len(sample.train):
        raise InputError("There are no training rows to grow a forest on. Paint some points.")
    return grow(sample.train, settings, job.earlier, job.progress)


@work("Choosing trees", keep=1)
def first_trees(job: Job, whole: Forest, count: int) -> Forest:
    return whole.first(count)


@work("Reading a member tree", keep=1)
def member(job: Job, whole: Forest, index: int) -> Tree:
    return _ready(whole.trees[index])


@work("Scoring the tree", quick=lambda fitted, _: fitted.tally.train.size < 5 * FEW)
def leaf_outputs(job: Job, fitted: Counted, scored: Scored) -> Outputs:
    """A tree's outputs grouped by leaf and class, which costs nothing per row."""
    tree, leaves = fitted.tree, fitted.tree.splits.leaves
    counts = (fitted.tally.test if scored == "test" else fitted.tally.train)[leaves]
    leaf, actual = np.nonzero(counts)
    scores, weights = tree.shares[leaves[leaf]], counts[leaf, actual].astype(np.int64)
    return Outputs(tree.classes, actual, None, scores, weights, None, scored)


@work("Scoring the tree")
def tree_outputs(job: Job, sample: Sample, tree: Tree, scored: Scored) -> Outputs:
    rows = rows_of(sample, scored)
    return _outputs(rows, tree.predict_proba(rows.points), scored)


@work("Scoring the forest")
def forest_outputs(
    job: Job, sample: Sample, trees: Forest, combine: Combine, scored: Scored
) -> Outputs:
    rows = rows_of(sample, scored)
    if scored == "oob":
        scores, left_out = trees.oob_proba(combine, job.progress)
        return _outputs(rows.subset(left_out), scores, scored)
    scores = trees.predict_proba(rows.points, combine=combine, progress=job.progress)
    return _outputs(rows, scores, scored)


@work("Cross-validating")
def validated(
    job: Job,
    sample: Sample,
    settings: Growth | ForestSettings,
    combine: Combine,
    folds: int,
    seed: int,
) -> Validated:
    def fit(rows: Dataset, progress: Progress) -> Callable[[Floats], Floats]:
        if isinstance(settings, ForestSettings):
            trees = grow(rows, settings, progress=progress)
            return lambda points: trees.predict_proba(points, combine=combine)
        splits = extend(rows, Splits.single_leaf(), settings, progress=progress)
        return growing.fit(rows, splits, settings.criterion).predict_proba

    scores, fold = studies.cross_validate(sample.train, fit, folds, seed, job.progress)
    return Validated(_outputs(sample.train, scores, "cv"), fold)


@work("Reversing the scores")
def reversed_scores(job: Job, outputs: Outputs) -> Outputs:
    return outputs if outputs.scores is None else replace(outputs, scores=-outputs.scores)


@work("Ranking the scores", keep=3, quick=lambda outputs, _: len(outputs.actual) < FEW)
def ranking(job: Job, outputs: Outputs, positive: int) -> Ranking:
    return Ranking(outputs, positive).prepare()


def _ready(tree: Tree) -> Tree:
    """Fill in what drawing will ask for, which in a large tree would hold up the window."""
    _ = tree.shares, tree.gains, tree.splits.boxes, tree.splits.depth, tree.splits.leaves
    return tree


def rows_of(sample: Sample, scored: Scored) -> Dataset:
    return sample.held_out if scored == "test" else sample.train


def _outputs(rows: Dataset, scores: Floats, scored: Scored) -> Outputs:
    return Outputs(rows.classes, rows.labels, None, scores, None, rows.rows, scored)
