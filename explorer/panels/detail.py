"""The detail panel: the working of whatever was last chosen, and the forest's controls."""

import math
from dataclasses import replace

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from explorer.figures.arrangement import control_groups
from explorer.figures.catalogue import detail_on_show
from explorer.figures.ink import Hit
from explorer.panels.base import Drag, Panel
from explorer.widgets.controls import Button, label, row
from model.workspace import insights, tree_edits
from model.workspace.view import ANOTHER_TREE

_ODDS_NOTCHES = 40
"""The prevalence slider runs over the odds, by this many notches to each factor of ten."""


class DetailPanel(Panel):
    NAME = "detail"
    DESCRIPTION = "Explanation"
    MENU = ("detail.*",)
    IGNORES = ("tree_zoom",)

    def build(self) -> None:
        def button(name: str, action: str, look: str = "small", symbol: str = "") -> Button:
            return Button(name, lambda: self.commands.trigger(action), look=look, symbol=symbol)

        self._close = button("Close", "view.close_detail", "ghost", "close")
        self.tool_row.addWidget(self._close)
        self._trees = self.slider("Trees shown", self._show_trees)
        self._prevalence = self.slider("Prevalence", self._set_prevalence)
        self._prevalence.setRange(-_ODDS_NOTCHES * 3, _ODDS_NOTCHES * 3)
        self._count = label(look="quiet")
        self._groups: dict[str, list[QWidget]] = {
            "forest": [
                button("Play or pause", "forest.play", "ghost", "play"),
                self._trees,
                self._count,
                *(button(f"+{count}", f"forest.add{count}") for count in (1, 10, 100)),
            ],
            "member": [
                button("Copy to my tree", "forest.copy"),
                button("Whole forest", "forest.whole"),
            ],
            "resample": [button("Resample", "forest.resample")],
            "prevalence": [label("prevalence", "quiet"), self._prevalence],
            "sweep": [
                button("Play or pause", "tree.play", symbol="play"),
                button("Step", "tree.step"),
                button("Stop", "tree.stop"),
            ],
            "challenge": [
                button("Keep this attempt", "challenge.keep"),
                button("Reveal", "challenge.reveal"),
            ],
        }
        layout = row(
            self.footer, *(widget for group in self._groups.values() for widget in group), None
        )
        for slider in (self._trees, self._prevalence):
            layout.setStretchFactor(slider, 100)

    def sync(self) -> None:
        analysis, view = self.store.analysis, self.store.view
        page, groups = detail_on_show(analysis), control_groups(analysis)
        self._close.setVisible(
            view.detail != "split" and (page != "metric" or analysis.document.sample is not None)
        )
        for name, group in self._groups.items():
            for widget in group:
                widget.setVisible(name in groups)
        self.footer.setVisible(bool(groups))
        for name in ("forest", "sweep"):
            play = self._groups[name][0]
            assert isinstance(play, Button)
            self.set_symbol(play, "pause" if self.store.playing else "play")
        self._trees.setRange(1, analysis.document.forest.n_trees)
        self._trees.setValue(analysis.tree_count)
        self._count.setText(f"{analysis.tree_count:,} of {analysis.document.forest.n_trees:,}")
        widest = f"{analysis.document.forest.n_trees:,}".replace("1", "8")
        self._count.setFixedWidth(
            self._count.fontMetrics().horizontalAdvance(f"{widest} of {widest} ")
        )
        if page == "prevalence":
            share = view.prevalence or analysis.evaluation.metric("prevalence") or 0
            if not self._prevalence.isSliderDown() and share != self._prevalence_at(
                self._prevalence.value()
            ):
                share = min(max(share, 0.001), 0.999)
                self._prevalence.setValue(round(math.log10(share / (1 - share)) * _ODDS_NOTCHES))

    @staticmethod
    def _prevalence_at(notch: int) -> float:
        share = 1 / (1 + 10 ** (-notch / _ODDS_NOTCHES))
        return round(share, 2 if 0.1 < share < 0.9 else 3)

    def _set_prevalence(self, notch: int) -> None:
        self.store.look(prevalence=self._prevalence_at(notch))

    def _show_trees(self, count: int) -> None:
        total = self.store.document.forest.n_trees
        self.store.look(trees_shown=max(count, 1) if count < total else None)

    def _show_depth(self, depth: int, *, merge: bool = False) -> None:
        document = self.store.document
        deepest = len(insights.error_by_depth(self.store.analysis)[0]) - 1
        growth = replace(document.growth, max_depth=min(max(depth, 0), deepest))
        if (growth, None, "tree") != (document.growth, document.splits, document.model):
            self.store.commit(
                "Grow to a depth", tree_edits.grow_afresh(document, growth), merge=merge
            )

    def _show_member(self, index: int) -> None:
        index = min(max(index, 0), self.store.analysis.tree_count - 1)
        self.store.change("Show the forest", model="forest")
        self.store.look(member=index, member_on_scatter=True, **ANOTHER_TREE)

    def press(self, hit: Hit | None, at: QPointF) -> Drag | None:
        store, view = self.store, self.store.view
        if hit is None:
            return None
        if hit.kind in ("depths", "sizes"):

            def move(to: QPointF, merge: bool = True) -> None:
                value = round(hit.value.value_at(to)[0])
                if hit.kind == "sizes":
                    self._show_trees(value)
                else:
                    self._show_depth(value, merge=merge)

            move(at, False)
            return Drag(move)
        if hit.kind == "sums":
            store.look(sums=not view.sums)
        elif hit.kind == "action":
            self.commands.trigger(hit.value)
        elif hit.kind == "member" and view.member_on_scatter and view.member == hit.value:
            store.look(member_on_scatter=False)
        elif hit.kind == "member":
            self._show_member(hit.value)
        elif hit.kind == "attempt":
            store.commit(
                "Restore attempt", tree_edits.adopt(store.document, hit.value, by_hand=True)
            )
        elif hit.kind == "metric":
            store.look(detail="metric", metric=hit.value)
        elif hit.kind == "rival":
            store.look(rival=view.rival + 1)
        return None

    def turn_wheel(self, hit: Hit | None, at: QPointF, notches: float) -> None:
        page = next((hit.value for hit in self.hits if hit.kind == "page"), 0)
        if page and abs(notches) >= 0.5:
            member = self.store.analysis.member + (page if notches < 0 else -page)
            self.store.look(member=min(max(member, 0), self.store.analysis.tree_count - 1))

    def arrow(self, across: int, up: int, *, shift: bool) -> None:
        analysis, step = self.store.analysis, across - up
        page = detail_on_show(analysis)
        if page == "depth":
            self._show_depth(int(analysis.splits.depth.max()) + step, merge=True)
        elif page == "gallery":
            self._show_member(analysis.member + step)
        elif page == "trees":
            self._show_trees(analysis.tree_count + step)
        elif page == "compare":
            self.store.look(rival=analysis.view.rival + 1)

    def hover(self, hit: Hit | None, at: QPointF) -> str:
        return {
            "depth": "Click a depth to grow that tree.",
            "trees": "Click to show only that many trees.",
            "gallery": "Click a member to see it on the plot. Scroll for more.",
            "probe": "Click or drag on the plot to move the probe. Escape removes it.",
            "challenge": "Click an attempt to restore it.",
        }.get(detail_on_show(self.store.analysis), "Right-click for other plots and explanations.")
