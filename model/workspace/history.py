"""Undo and redo: a line of frozen documents, which share whatever they have in common."""

from typing import NamedTuple

from model.trees.sample import Sample
from model.workspace.document import Document
from model.workspace.view import View

MOST_STEPS = 500
MOST_ROWS = 4_000_000
"""Older steps are forgotten once the distinct datasets in the history hold this many rows."""


class Step(NamedTuple):
    label: str
    document: Document
    views: tuple[View, View] | None = None
    """Before and after, for a step to another scene, which has a view of its own."""


class History:
    def __init__(self, document: Document) -> None:
        self._done = [Step("", document)]
        self._undone: list[Step] = []

    @property
    def document(self) -> Document:
        return self._done[-1].document

    @property
    def undo_label(self) -> str | None:
        return self._done[-1].label if len(self._done) > 1 else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].label if self._undone else None

    def push(
        self,
        label: str,
        document: Document,
        *,
        merge: bool = False,
        views: tuple[View, View] | None = None,
    ) -> None:
        """Add a step. With `merge`, a run of steps with one label is undone as one."""
        if merge and self.undo_label == label and not self._undone:
            self._done.pop()
        self._done.append(Step(label, document, views))
        self._undone.clear()
        while len(self._done) > MOST_STEPS or (len(self._done) > 3 and self._rows() > MOST_ROWS):
            del self._done[0]

    def undo(self) -> View | None:
        """Like `redo`, it returns the view to go to, if the step has one."""
        if len(self._done) == 1:
            return None
        self._undone.append(step := self._done.pop())
        return step.views[0] if step.views else None

    def redo(self) -> View | None:
        if not self._undone:
            return None
        self._done.append(step := self._undone.pop())
        return step.views[1] if step.views else None

    @property
    def samples(self) -> set[Sample]:
        steps = (*self._done, *self._undone)
        return {step.document.sample for step in steps if step.document.sample}

    def _rows(self) -> int:
        return sum(map(len, {sample.data for sample in self.samples}))
