"""How the document is being looked at. Outside undo, but saved with it and with each scene."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

from model.scoring.matrix import Shares

PanelName = Literal["scatter", "tree", "matrix", "metrics", "roc", "detail"]
PANELS: tuple[PanelName, ...] = get_args(PanelName)
Detail = Literal[
    "split",
    "probe",
    "metric",
    "depth",
    "gallery",
    "trees",
    "importance",
    "prevalence",
    "compare",
    "challenge",
]
Cover = Literal["best", "gain", "test", "matrix", "metrics"]
Shading = Literal["class", "positive", "disagreement"]
CurveKind = Literal["roc", "precision", "scores", "classes"]
Box = tuple[float, float, float, float]
"""x from, x to, y from, y to."""
ANOTHER_TREE: dict[str, Any] = {"selected": 1, "collapsed": frozenset(), "tree_zoom": None}
"""What a view forgets when a different tree comes on show."""


@dataclass(frozen=True)
class View:
    """Nodes are named by `Splits.path`, which survives edits elsewhere in the tree."""

    panels: tuple[PanelName, ...] = ()
    """The panels on show; none named means all that there is room for."""
    enlarged: PanelName | None = None
    covered: frozenset[Cover] = frozenset()
    scene: int | None = None
    """The scene of the lesson that was last gone to."""

    selected: int = 1
    collapsed: frozenset[int] = frozenset()
    zoom: Box | None = None
    """The scatter's range; None fits the data."""
    tree_zoom: Box | None = None
    """The part of the tree on show, within (0, 1, 0, 1)."""
    probe: tuple[float, float] | None = None
    stepping: bool = False
    """Whether the algorithm is being stepped through."""
    sweep: int | None = None
    """How far the algorithm's search of the selected leaf has been stepped."""

    detail: Detail = "split"
    sums: bool = False
    """Whether the gain formula is opened into each impurity's sum over classes."""
    metric: str = "recall"
    prevalence: float | None = None
    rival: int = 0
    """Which other classifier the current one is tested against."""

    member: int = 0
    member_on_scatter: bool = False
    trees_shown: int | None = None
    shading: Shading = "class"
    side_by_side: bool = False
    resample: int = 0
    """Side by side, the seed of the bootstrap that both models are refitted on; 0 for none."""

    cell: tuple[int, int] | None = None
    """The (actual, predicted) cell of the matrix on show whose points are ringed."""
    mistakes: bool = False
    shares: Shares = "counts"
    transposed: bool = False
    against_rest: bool = False
    curve: CurveKind = "roc"
