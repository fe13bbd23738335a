"""The two animations: the algorithm's search, and the forest gaining trees."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer

from explorer.state.store import Store
from model.errors import InputError
from model.workspace import stepping
from model.workspace.document import Document
from model.workspace.view import View


class Player(QObject):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self._frame: Callable[[], int] | None = None
        """Shows the next frame, and returns how many milliseconds it stays; 0 at the end."""
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)

    def stop(self) -> bool:
        """Returns whether anything was playing."""
        playing, self._store.playing, self._frame = self._store.playing, False, None
        self._timer.stop()
        if playing:
            self._store.announce()
        return playing

    def step_search(self) -> None:
        store, before = self._store, self._store.analysis

        def done(after: tuple[Document, View]) -> None:
            if store.document is before.document:
                moved = {
                    name: getattr(after[1], name)
                    for name in ("selected", "sweep", "stepping", "detail")
                }
                store.commit("Keep the best split", after[0], replace(store.view, **moved))
                if store.playing and after[1].sweep is None:
                    self._timer.start(900)  # linger on the split that was kept

        def failed(refusal: InputError) -> None:
            self.stop()
            store.say(str(refusal))

        store.with_analysis("Searching", lambda analysis, _: stepping.step(analysis), done, failed)

    def toggle_search(self) -> None:
        if not self.stop():
            self._store.look(stepping=True)
            self._play(self._search_on)
            self.step_search()

    def _search_on(self) -> int:
        store = self._store
        if not (store.view.stepping and store.analysis.editable) or store.document.blind:
            return 0
        self.step_search()
        return 90

    def toggle_forest(self) -> None:
        if not self.stop():
            self._store.look(trees_shown=self._store.view.trees_shown or 1, member_on_scatter=False)
            self._play(self._add_tree)

    def _add_tree(self) -> int:
        """Slowly at first, where each tree makes a difference."""
        store = self._store
        if store.view.trees_shown is None or not (
            store.analysis.in_forest or store.view.side_by_side
        ):
            return 0
        count = store.analysis.tree_count + 1 + store.analysis.tree_count // 25
        store.look(trees_shown=count if count < store.document.forest.n_trees else None)
        return 60 + 900 // count

    def _play(self, frame: Callable[[], int]) -> None:
        self._frame, self._store.playing = frame, True
        self._timer.start(400)
        self._store.announce()

    def _advance(self) -> None:
        store = self._store
        if self._frame is None or store.closed:
            return
        waiting = store.jobs.tasks or store.document is not store.history.document
        pause = 30 if waiting else self._frame()
        if not pause:
            self.stop()
        elif store.playing and not self._timer.isActive():
            self._timer.start(pause)
