"""The tree as a diagram: its levels and the branches between them."""

from contextlib import suppress
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainterPath

from explorer.figures.ink import Hit, Ink, width_of
from explorer.figures.parts import HEAD, heading
from explorer.figures.plot import UNIT, Plot
from explorer.figures.tree_layout import BAR, lay_out, level_places, spread
from explorer.figures.tree_nodes import Diagram, draw_bars, draw_card
from model.arrays import Floats, Ints
from model.workspace import insights
from model.workspace.analysis import Analysis
from model.workspace.cache import Pending

SLOT = QSizeF(196, 116)
"""The room in which a node says everything."""
_MOST_BARS = 1_600
_MOST_IN_A_FILE = 10_000


def tree_size(analysis: Analysis) -> QSizeF:
    """The size at which every node of the whole tree is drawn in full."""
    layout = analysis.cache.get(lay_out, analysis.tree.splits, frozenset())
    height = len(layout.levels) * (SLOT.height() + 15 * analysis.in_forest)
    return QSizeF(max(layout.widest, 3) * SLOT.width() + 24, height + HEAD)


def draw_tree(ink: Ink, rect: QRectF, analysis: Analysis) -> None:
    tree, view = analysis.tree, analysis.view
    splits = tree.splits
    leaves = f"{len(splits.leaves):,} {'leaf' if len(splits) == 1 else 'leaves'}"
    title = (
        f"Tree {analysis.member + 1:,} of {analysis.tree_count:,}" if analysis.in_forest else "Tree"
    )
    body = heading(ink, rect, title, f"{leaves}, depth {splits.depth.max():,}", leaves)
    layout = analysis.cache.get(lay_out, splits, view.collapsed if ink.live else frozenset())
    bag = None
    with suppress(Pending):
        bag = insights.bag(analysis) if analysis.in_forest else None
    trail = set(splits.trail(int(splits.apply(np.array([view.probe]))[0]))) if view.probe else set()
    lit = trail | set(ink.pointer.leaves if ink.pointer else ())
    selected = analysis.node if ink.live else None
    diagram = Diagram(
        ink, analysis, tree, layout, analysis.answers(tree), bag, selected, lit, trail
    )
    plot = Plot(body, (view.tree_zoom if ink.live else None) or UNIT)
    ink.hit(body, "plot", plot)
    if len(splits) == 1 and analysis.editable and ink.live and not view.stepping:
        hint = "No splits yet. Double-click the plot to add one, or press Best split."
        ink.paragraph(
            body.adjusted(0, body.height() / 2 + 26, 0, 0),
            hint,
            colour=ink.theme.muted,
            align="centre",
        )
        plot = Plot(body.adjusted(0, 0, 0, -body.height() / 2 + 26), UNIT)
    with ink.saved() as painter:
        if plot.box != UNIT:
            painter.setClipRect(body.adjusted(-8, -2, 8, 6))
        _draw_levels(diagram, plot)


def _draw_levels(diagram: Diagram, plot: Plot) -> None:
    layout, rect, splits = diagram.layout, plot.rect, diagram.tree.splits
    width, live = 1 / plot.per_pixel(0), diagram.ink.live
    tops, heights = level_places(
        layout, width, 1 / plot.per_pixel(1), 72 + 15 * (diagram.bag is not None)
    )
    thin = live or len(splits) > _MOST_IN_A_FILE
    tops += plot.y(1.0)
    first, last = np.searchsorted(tops, [rect.top(), rect.bottom()]).tolist()
    depths = np.arange(max(first - 1, 0), min(last + 1, len(tops)))
    if thin:  # levels under two pixels apart are thinned, so that a very deep tree draws quickly
        depths = depths[np.diff(tops[depths] // 2, prepend=-np.inf) > 0]
    left = plot.x(0.0)
    xs = left + width * layout.across
    narrow = max(min(width / layout.leaves, SLOT.width()), 14)
    rows = []
    for depth in depths.tolist():
        nodes, height = layout.levels[depth], float(heights[depth])
        # A node widens into free room, but pushes its neighbours aside only to fit its rule.
        free = float(np.diff(layout.across[nodes]).min(initial=1)) * width
        wanted = min(max(free, 1.7 * narrow, 104), SLOT.width())
        wanted = SLOT.width() if width >= layout.widest * SLOT.width() - 30 else wanted
        slot = min(wanted if height > BAR else min(narrow, 40), width / len(nodes))
        if height >= 2 and depth:
            # Children follow a parent that was pushed aside, so that branches stay short.
            parents = splits.parent[nodes]
            pushed = (xs[parents] - left) / width - layout.across[parents]
            xs[nodes] = left + width * spread(layout.across[nodes] + 0.7 * pushed, slot / width)
        seen = nodes
        if plot.box != UNIT and depth:  # a node counts as seen if its branch is
            ends = np.sort([xs[nodes], xs[splits.parent[nodes]]], axis=0)
            seen = nodes[(ends[1] > rect.left() - slot) & (ends[0] < rect.right() + slot)]
        if thin and slot < 30:  # too many to tell apart: each stands for its neighbours
            thinning = int(len(seen) / max(_MOST_BARS / len(depths), 8)) + 1
            seen, slot = seen[::thinning], min(slot * thinning, max(slot, 14))
        size = QSizeF(max(slot - min(10, slot / 5), 2), max(height, 2))
        rows.append((seen, float(tops[depth]), size))
    for (_, above, parents_size), (nodes, y, size) in pairwise(rows):
        if y - above - parents_size.height() > 1:
            _draw_branches(diagram, nodes, xs, above + parents_size.height(), y, _is_tiny(size))
    cards = [
        (node, QRectF(x - size.width() / 2, y, size.width(), size.height()))
        for nodes, y, size in rows
        for node, x in zip(nodes.tolist(), xs[nodes].tolist(), strict=True)
    ]
    diagram.ink.hits += [Hit(card, "node", node) for node, card in cards]
    draw_bars(diagram, [item for item in cards if _is_tiny(item[1].size())])
    for node, card in cards:
        if not _is_tiny(card.size()):
            draw_card(diagram, node, card)


def _is_tiny(size: QSizeF) -> bool:
    """Too small for any text."""
    return size.height() <= BAR


def _draw_branches(
    diagram: Diagram, nodes: Ints, xs: Floats, top: float, bottom: float, plain: bool
) -> None:
    ink, tree, theme = diagram.ink, diagram.tree, diagram.ink.theme
    parents = tree.splits.parent[nodes]
    if plain or bottom - top < 13:
        ends = np.column_stack(
            [xs[parents], np.full(len(nodes), top), xs[nodes], np.full(len(nodes), bottom)]
        )
        ink.lines(ends, theme.line, 1 / ink.density if ink.live else 1)
        if diagram.trail:
            ink.lines(ends[np.isin(nodes, list(diagram.trail))], theme.accent, 2)
        return
    middle, everyone = (top + bottom) / 2, max(int(tree.counts[0].sum()), 1)
    labels = []
    for node, parent in zip(nodes.tolist(), parents.tolist(), strict=True):
        start, end = float(xs[parent]), float(xs[node])
        weight = 1.2 + min(5, (bottom - top) / 6) * int(tree.counts[node].sum()) / everyone
        colour = theme.accent if node in diagram.trail else theme.line
        ink.style(None, colour, round(weight + (node in diagram.trail), 1))
        if bottom - top < 24:  # too short for a curve to show
            ink.painter.drawLine(QLineF(start, top, end, bottom))
        else:
            path = QPainterPath(QPointF(start, top))
            path.cubicTo(start, middle, end, middle, end, bottom)
            ink.painter.drawPath(path)
        labels.append(((start + end) / 2, "yes" if node == tree.splits.left[parent] else "no"))
    if (
        bottom - top >= (14 if len(nodes) <= 4 else 26)
        and np.diff([x for x, _ in labels]).min(initial=99) > 27
    ):
        for x, text in labels:
            half = width_of(text) / 2 + 3
            ink.box(QRectF(x - half, middle - 7, 2 * half, 14), theme.card, radius=5)
            ink.text(x, middle - 0.5, text, colour=theme.muted, align="centre")
