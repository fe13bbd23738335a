"""The two animations: the algorithm's search, and the forest gaining trees."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from explorer.state.store import Store
from model.errors import InputError
from model.workspace import stepping
from model.workspace.cache import Pending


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

    def step_search(self) -> int:
        document, view = stepping.step(self._store.analysis)
        self._store.commit("Keep the best split", document, view)
        return 900 if view.sweep is None else 90

    def toggle_search(self) -> None:
        store = self._store
        if not self.stop():
            self.step_search()
            self._play(
                lambda: (
                    self.step_search()
                    if store.view.stepping and store.analysis.editable and not store.document.blind
                    else 0
                )
            )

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
        waiting = store.cache.busy or store.document is not store.history.document
        try:
            pause = 30 if waiting else self._frame()
        except Pending:
            pause = 30
        except InputError as ending:
            store.say(str(ending))
            pause = 0
        if pause:
            self._timer.start(pause)
        else:
            self.stop()
