"""Everything that the user has decided, frozen. An edit makes a new document."""

from dataclasses import dataclass, field
from typing import Literal

from model.data.columns import Choice
from model.data.predictions import Roles
from model.data.table import Table
from model.scoring.outputs import Classifier, Outputs, Scored
from model.trees.forest import Combine, ForestSettings
from model.trees.growing import Growth
from model.trees.sample import Sample
from model.trees.splits import Splits
from model.workspace.view import View

Model = Literal["tree", "forest"]


@dataclass(frozen=True, eq=False)
class Source:
    """Where the rows came from. It holds no path, since workspaces are sent round."""

    name: str
    credit: str = ""
    checksum: str = ""
    total_rows: int = 0
    """Data rows in the table, used or not; 0 where there was no table."""
    skipped: tuple[tuple[int, str], ...] = ()
    """Line number and reason, for the first of the rows left out."""
    edited: bool = False
    """Whether points have been drawn, moved or erased since."""
    table: Table | None = None
    """All the columns, while others can still be chosen."""
    choice: Choice | None = None
    roles: Roles | None = None


@dataclass(frozen=True, eq=False)
class Challenge:
    """Beat the algorithm: at most `limit` splits, with the test rows hidden until revealed."""

    limit: int
    attempts: tuple[Splits, ...] = ()
    revealed: bool = False


@dataclass(frozen=True, eq=False)
class Document:
    source: Source
    colours: tuple[int, ...]
    """Each class's place in the palette."""
    positive: int
    sample: Sample | None = None
    """The points and which are test rows. None where only `classifiers` are judged."""
    test_share: float = 0.0
    shuffle: int = 0
    """The seed of the test set and the folds."""

    model: Model = "tree"
    splits: Splits | None = field(default_factory=Splits.single_leaf)
    """The user's tree. None is the tree that the algorithm grows, which follows the data."""
    placed: frozenset[int] = frozenset()
    """Paths of the splits placed by hand. The others were fitted to the training rows."""
    growth: Growth = field(default_factory=Growth)
    forest: ForestSettings = field(default_factory=ForestSettings)
    combine: Combine = "average"

    scored: Scored = "test"
    folds: int = 5
    threshold: float | None = None
    """On the scores as ranked, which are negated where `reversed`."""
    tuned_on: Scored | None = None
    """The rows that the threshold was optimised on."""
    lower_is_positive: bool = False
    scores_for: int | None = None
    """Of two classes, the one that a lone column of scores points to; None for the positive one."""
    classifiers: tuple[Classifier, ...] = ()
    """Pinned models or, without a sample, everything there is to judge."""
    current: int = 0
    """Without a sample, the classifier that the panels show."""

    challenge: Challenge | None = None
    scenes: tuple["Scene", ...] = ()

    @property
    def classes(self) -> tuple[str, ...]:
        if self.sample:
            return self.sample.data.classes
        return self.classifiers[self.current].outputs[0].classes

    def reverses(self, outputs: Outputs) -> bool:
        """Whether low scores mean the positive class in these outputs."""
        lone = outputs.scores is not None and outputs.scores.ndim == 1
        return self.lower_is_positive != (lone and self.scores_for not in (None, self.positive))

    @property
    def reversed(self) -> bool:
        """Whether they do in the classifier on show."""
        return self.sample is None and self.reverses(self.classifiers[self.current].outputs[0])

    @property
    def sign(self) -> int:
        """The factor between a threshold as ranked and as the user knows it."""
        return -1 if self.reversed else 1

    @property
    def rows_used(self) -> int:
        if self.sample:
            return len(self.sample.data)
        return int(self.classifiers[self.current].outputs[0].counts.sum())

    @property
    def blind(self) -> bool:
        """Whether a challenge is keeping the test rows and the algorithm's answers hidden."""
        return self.challenge is not None and not self.challenge.revealed


@dataclass(frozen=True, eq=False)
class Scene:
    """One step of a lesson."""

    caption: str
    """May hold {fields} that are filled from the model."""
    document: Document
    """It has no scenes of its own."""
    view: View
