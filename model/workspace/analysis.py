"""What follows from a document and a view: the models on show and their scores."""

from dataclasses import dataclass, field, replace

import numpy as np

from model.arrays import Ints
from model.caching import cached
from model.data.holdout import FEWEST_ROWS
from model.errors import InputError
from model.scoring.decision import decide
from model.scoring.evaluation import Evaluation, judge
from model.scoring.outputs import Outputs, Scored
from model.scoring.ranking import Ranking
from model.trees.forest import Forest
from model.trees.gains import Search, search
from model.trees.growing import Growth
from model.trees.sample import Sample
from model.trees.splits import Splits
from model.trees.tree import Tree
from model.workspace import fitting
from model.workspace.cache import FEW, Cache, Job, work
from model.workspace.document import Document
from model.workspace.tree_edits import sample_of
from model.workspace.view import Cover, View

LARGE = 50_000
"""More rows than this are sorted in the background, and freed once they are not on show."""
ROW_NAMES: dict[Scored, str] = {
    "test": "test set",
    "train": "training set",
    "oob": "out-of-bag",
    "cv": "cross-validation",
    "all": "all rows",
}
COMBINE_NAMES = {"average": "averaged probability", "vote": "majority vote"}


@work("Judging", keep=4, quick=lambda ranking, _: len(ranking.outputs.actual) < 200 * FEW)
def judged(job: Job, ranking: Ranking, threshold: float | None) -> Evaluation:
    return judge(ranking, threshold)


@work("Searching for the best split", keep=0)
def _search(job: Job, sample: Sample, trail: "_Trail", growth: Growth) -> Search:
    return search(sample, trail.splits, trail.node, growth)


@dataclass(frozen=True)
class _Trail:
    """A node that is equal to any other with the same region, so a drag can reuse its search."""

    box: tuple[float, ...]
    splits: Splits = field(compare=False)
    node: int = field(compare=False)


@dataclass(frozen=True, eq=False)
class Analysis:
    """Any property may raise `InputError` with the reason that there is no answer, or `Pending`."""

    document: Document
    view: View = field(default_factory=View)
    cache: Cache = field(default_factory=Cache)

    def but(self, **changes: object) -> "Analysis":
        """The analysis of the document with some fields changed."""
        return replace(self, document=replace(self.document, **changes))  # type: ignore[arg-type]

    # The rows

    @property
    def resampling(self) -> bool:
        return self.view.side_by_side and self.view.resample > 0

    @property
    def sample(self) -> Sample:
        sample = sample_of(self.document)
        if len(sample.data) > LARGE and not sample.is_prepared:
            self.cache.get(fitting.prepared, sample)
        if self.resampling and len(sample.train):
            return self.cache.get(fitting.resampled, sample, self.view.resample)
        return sample

    def why_not(self, scored: Scored) -> str | None:
        """The reason that these rows cannot be scored now, if there is one."""
        document = self.document
        if scored == "train" or document.sample is None:
            return None
        if document.blind:
            return "hidden during the challenge"
        if scored == "test":
            if document.sample.test.any():
                return None
            return (
                "too few rows for a test set"
                if len(document.sample.data) < FEWEST_ROWS
                else "no test set"
            )
        if self.resampling:
            return "not while resampling"
        if scored == "oob" and document.model == "tree":
            return "only a forest leaves rows out"
        if scored == "oob" and not document.forest.bootstrap:
            return "bootstrap is off, so no tree leaves a row out"
        if scored == "cv" and np.count_nonzero(~document.sample.test) < document.folds:
            return "fewer training rows than folds"
        return None

    @cached
    def scored(self) -> Scored:
        """The rows that are scored: those chosen if they can be, or else test or training rows."""
        if self.document.sample is None:
            return "all"
        wishes: tuple[Scored, ...] = (self.document.scored, "test", "train")
        return next(rows for rows in wishes if rows != "all" and not self.why_not(rows))

    def covers(self, what: Cover) -> bool:
        return what in self.view.covered or (self.document.blind and what in ("best", "test"))

    # The models

    @property
    def in_forest(self) -> bool:
        return self.document.sample is not None and self.document.model == "forest"

    @property
    def editable(self) -> bool:
        """Whether the tree on show is the user's own."""
        return self.document.sample is not None and not (self.in_forest or self.view.side_by_side)

    @property
    def own_splits(self) -> Splits | None:
        """The user's splits, or None where the grown tree is on show in their place."""
        own = self.document.splits
        empty = own is not None and len(own) == 1
        return None if self.resampling or (self.view.side_by_side and empty) else own

    @property
    def splits(self) -> Splits:
        return self.own_splits or self.cache.get(fitting.grown, self.sample, self.document.growth)

    @property
    def counted(self) -> fitting.Counted:
        criterion = self.document.growth.criterion
        return self.cache.get(fitting.counted, self.sample, self.splits, criterion)

    @property
    def whole_forest(self) -> Forest:
        return self.cache.get(fitting.forest, self.sample, self.document.forest)

    @property
    def tree_count(self) -> int:
        total = self.document.forest.n_trees
        return max(min(self.view.trees_shown or total, total), 1)

    @property
    def forest(self) -> Forest:
        """The first trees, as many as are on show."""
        if self.tree_count == self.document.forest.n_trees:
            return self.whole_forest
        return self.cache.get(fitting.first_trees, self.whole_forest, self.tree_count)

    @property
    def member(self) -> int:
        return max(min(self.view.member, self.tree_count - 1), 0)

    @property
    def tree(self) -> Tree:
        """The user's tree or, of a forest, the chosen member."""
        if self.in_forest:
            return self.cache.get(fitting.member, self.whole_forest, self.member)
        return self.counted.tree

    @property
    def node(self) -> int:
        """The selected node of `tree`."""
        return self.tree.splits.find(self.view.selected)

    @property
    def search(self) -> Search:
        """Every split of the selected node of the user's tree."""
        splits = self.counted.tree.splits
        node = splits.find(self.view.selected)
        trail = _Trail(tuple(splits.boxes[node].tolist()), splits, node)
        growth = replace(self.document.growth, max_depth=None)
        return self.cache.get(_search, self.sample, trail, growth)

    def answers(self, tree: Tree) -> Ints:
        """The class that each node of a tree gives. The threshold is not a member's to apply."""
        own = not self.in_forest
        return decide(tree.shares, self.document.positive, self.document.threshold if own else None)

    # The scores

    @property
    def validated(self) -> fitting.Validated:
        document = self.document
        if not self.in_forest and document.splits is not None:
            raise InputError(
                "Hand-placed splits cannot be cross-validated. "
                "Choose Grow › Grow to Limits to cross-validate those settings."
            )
        forest = replace(document.forest, n_trees=self.tree_count)
        settings = forest if self.in_forest else document.growth
        inputs = (self.sample, settings, document.combine, document.folds, document.shuffle)
        return self.cache.get(fitting.validated, *inputs)

    @property
    def row_outputs(self) -> Outputs:
        """The outputs for each scored row."""
        document = self.document
        if document.sample is None:
            outputs = document.classifiers[document.current].outputs[0]
            flipped = document.reversed
            return self.cache.get(fitting.reversed_scores, outputs) if flipped else outputs
        if self.scored == "cv":
            return self.validated.outputs
        if self.in_forest:
            inputs = (self.sample, self.forest, document.combine, self.scored)
            return self.cache.get(fitting.forest_outputs, *inputs)
        return self.cache.get(fitting.tree_outputs, self.sample, self.tree, self.scored)

    @property
    def by_leaf(self) -> bool:
        """Whether the scores are the shares in the leaves of the tree on show."""
        return self.document.sample is not None and not self.in_forest and self.scored != "cv"

    @property
    def row_ranking(self) -> Ranking:
        return self.cache.get(fitting.ranking, self.row_outputs, self.document.positive)

    @property
    def ranking(self) -> Ranking:
        if not self.by_leaf:
            return self.row_ranking
        outputs = self.cache.get(fitting.leaf_outputs, self.counted, self.scored)
        return self.cache.get(fitting.ranking, outputs, self.document.positive)

    @property
    def full_evaluation(self) -> Evaluation:
        return self.cache.get(judged, self.ranking, self.document.threshold)

    @property
    def evaluation(self) -> Evaluation:
        """What the matrix and the metrics both show."""
        result = self.full_evaluation
        if not result.size:
            raise InputError("There are no rows to score yet.")
        return result.against_rest() if self.view.against_rest else result

    # The same in words

    @property
    def model_name(self) -> str:
        document = self.document
        if document.sample is None:
            return document.classifiers[document.current].name
        if not self.in_forest:
            return "Tree"
        return f"Forest of {self.tree_count:,}, {COMBINE_NAMES[document.combine]}"

    @property
    def rows_name(self) -> str:
        folds = f"{self.document.folds}-fold " if self.scored == "cv" else ""
        return folds + ROW_NAMES[self.scored]

    @property
    def rows_text(self) -> str:
        """Which rows are scored, how many, and what is missing from them."""
        size = self.full_evaluation.size
        if self.scored == "all":
            return f"all {size:,} rows"
        notes = [f"{size:,} {'row' if size == 1 else 'rows'}"]
        if self.scored == "oob" and (never := len(self.sample.train) - size):
            notes.append(f"{never:,} never left out")
        if self.scored == "train" and (reason := self.why_not("test")):
            notes.append("test set hidden" if self.document.blind else reason)
        return f"{self.rows_name} ({'; '.join(notes)})"

    @property
    def decision_text(self) -> str:
        """How scores become classes."""
        document = self.document
        text = rule_text(self.ranking, document.threshold, document.reversed)
        return text + ", tuned on these rows" * (document.tuned_on == self.scored)

    @property
    def statement(self) -> str:
        """All that a reader of an exported figure or table must be told."""
        document = self.document
        return (
            f"{document.source.name} · {self.model_name} · scored on {self.rows_text} · "
            f"positive class: {document.classes[document.positive]} · {self.decision_text}"
        )


def score_text(score: float, reversed_: bool) -> str:
    """A ranked score or threshold, on the scale that the user knows."""
    return repr((-score if reversed_ else score) + 0.0).removesuffix(".0").replace("-", "−")


def rule_text(ranking: Ranking, threshold: float | None, reversed_: bool) -> str:
    """How a classifier's scores become classes."""
    outputs, inclusive = ranking.outputs, True
    if outputs.scores is None or (threshold is None and outputs.predicted is not None):
        return "labels as given"
    if threshold is None and outputs.scores.ndim == 2:
        return "lowest score" if reversed_ else "most probable class"
    if threshold is None:  # a score exactly at the cut goes to the first class
        threshold, inclusive = ranking.neutral, ranking.positive == 0
    return (
        f"score {(('>', '≥'), ('<', '≤'))[reversed_][inclusive]} {score_text(threshold, reversed_)}"
    )
