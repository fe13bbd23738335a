"""The tree as a diagram. Text keeps its size; a node says as much as its room allows."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainterPath

from explorer.figures.ink import BODY, SMALL, Hit, Ink, first_to_fit, shortened, width_of
from explorer.figures.parts import HEAD, heading, share_bar
from explorer.figures.plot import UNIT, Plot
from explorer.figures.tree_layout import BAR, Layout, lay_out, level_places, spread
from model.arrays import Floats, Ints
from model.formula import decimal
from model.trees.tree import Tree
from model.workspace import insights
from model.workspace.analysis import Analysis
from model.workspace.cache import Pending
from model.workspace.working import CRITERION_NAMES, axis_names, rule_parts

SLOT = QSizeF(196, 116)
"""The room in which a node says everything."""
_MOST_BARS = 1_600
_MOST_IN_A_FILE = 10_000


@dataclass(frozen=True)
class _Diagram:
    ink: Ink
    analysis: Analysis
    tree: Tree
    layout: Layout
    answers: Ints
    bag: insights.Bag | None
    selected: int | None
    lit: set[int]
    """The probe's path, and leaves lit from another panel."""
    trail: set[int]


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
    diagram = _Diagram(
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


def node_summary(analysis: Analysis, node: int) -> str:
    """All that a node has to say, for a tooltip."""
    tree = analysis.tree
    counts, leaf = tree.counts[node], tree.splits.is_leaf(node)
    title = (
        f"Leaf: {tree.classes[analysis.answers(tree)[node]]}"
        if leaf
        else "".join(rule_parts(analysis.sample, tree.splits, node))
    )
    present = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), 12)]
    lines = [
        f"{tree.classes[i]}: {counts[i]:,} ({counts[i] / counts.sum():.1%})"
        for i in sorted(present)
    ]
    lines = lines or ["No training rows; it uses its parent's shares."]
    lines.append(_impurity_wordings(analysis, tree, node)[0])
    if analysis.in_forest:
        lines.append(_bag_wordings(analysis, tree, insights.bag(analysis), node)[0])
    return "\n".join([title, *lines])


def _draw_levels(diagram: _Diagram, plot: Plot) -> None:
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
    xs = plot.x(layout.across)
    narrow = max(min(width / layout.leaves, SLOT.width()), 14)
    rows = []
    for depth in depths.tolist():
        nodes, height = layout.levels[depth], float(heights[depth])
        # A node widens into free room, but pushes its neighbours aside only to fit its rule.
        free = float(np.diff(layout.across[nodes]).min(initial=1)) * width
        wanted = min(max(free, 1.7 * narrow, 104), SLOT.width())
        wanted = SLOT.width() if width >= layout.widest * SLOT.width() - 30 else wanted
        slot = min(wanted if height > BAR else min(narrow, 40), width / len(nodes))
        if height >= 2:
            xs[nodes] = plot.x(spread(layout.across[nodes], slot / width))
        ends = np.sort([xs[nodes], xs[splits.parent[nodes]] if depth else xs[nodes]], axis=0)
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
    _draw_bars(diagram, [item for item in cards if _is_tiny(item[1].size())])
    for node, card in cards:
        if not _is_tiny(card.size()):
            _draw_card(diagram, node, card)


def _is_tiny(size: QSizeF) -> bool:
    """Too small for any text."""
    return size.height() <= BAR


def _draw_branches(
    diagram: _Diagram, nodes: Ints, xs: Floats, top: float, bottom: float, plain: bool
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
        path = QPainterPath(QPointF(start, top))
        path.cubicTo(start, middle, end, middle, end, bottom)
        weight = 1.2 + min(5, (bottom - top) / 6) * int(tree.counts[node].sum()) / everyone
        ink.style(
            None,
            theme.accent if node in diagram.trail else theme.line,
            weight + (node in diagram.trail),
        )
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


def _draw_bars(diagram: _Diagram, cards: list[tuple[int, QRectF]]) -> None:
    """Tiny nodes as bars of their class shares, all of one colour at a time."""
    ink, colours = diagram.ink, diagram.analysis.document.colours
    if not cards:
        return
    left, top, width, height = np.array([card.getRect() for _, card in cards]).T
    shares = diagram.tree.shares[[node for node, _ in cards]]
    for label in np.flatnonzero(shares.any(axis=0)).tolist():
        right = left + width * shares[:, label]
        edges = np.column_stack([left, right, top, top + height])
        ink.boxes(edges[right - left > 0.3], ink.theme.class_colour(colours[label]))
        left = right
    for node, card in cards:
        if node == diagram.selected or node in diagram.lit:
            ink.box(card.adjusted(-1, -1, 1, 1), None, ink.theme.accent, 2)
        if diagram.layout.folded[node]:
            _draw_fold(diagram, node, card)


def _draw_card(diagram: _Diagram, node: int, card: QRectF) -> None:
    ink, tree, theme = diagram.ink, diagram.tree, diagram.ink.theme
    colours, leaf = diagram.analysis.document.colours, tree.splits.is_leaf(node)
    chosen, lit = node == diagram.selected, node in diagram.lit
    stroke = (
        theme.accent if chosen or lit else theme.muted if ink.hovering("node", node) else theme.line
    )
    fill = (
        theme.region_colour(colours[diagram.answers[node]])
        if leaf
        else theme.soft
        if lit
        else theme.card
    )
    weight = 2.5 if chosen else 1.8 if lit else 1
    ink.box(card, fill, stroke, weight, min(7, card.height() / 5))
    _draw_contents(diagram, node, card)
    pointed_at = ink.hovering("node", node) or ink.hovering("fold", node)
    if diagram.layout.folded[node] or (pointed_at and not leaf):
        _draw_fold(diagram, node, card)


def _draw_fold(diagram: _Diagram, node: int, card: QRectF) -> None:
    ink, theme = diagram.ink, diagram.ink.theme
    x, y = card.center().x(), card.bottom() + 5
    ink.dot(x, y, 7, theme.card, theme.muted, 1)
    ink.line(x - 3.5, y, x + 3.5, y, theme.text, 1.4)
    if diagram.layout.folded[node]:
        ink.line(x, y - 3.5, x, y + 3.5, theme.text, 1.4)
    ink.hit(QRectF(x - 9, y - 8, 18, 17), "fold", node, "Collapse or expand this branch")


def _draw_contents(diagram: _Diagram, node: int, card: QRectF) -> None:
    ink, tree, analysis = diagram.ink, diagram.tree, diagram.analysis
    room, x = card.width() - 10, card.center().x()
    bar = 0 if card.height() < 25 else 4 if card.height() < 45 else 6
    spare = int((card.height() - 17 - bar - 6) / 14.5)
    counts = tree.counts[node].tolist()
    tallies = (
        [" · ".join(f"{count:,}" for count in counts), f"{sum(counts):,} rows"]
        if any(counts)
        else ["empty"]
    )
    impurities = _impurity_wordings(analysis, tree, node)
    wordings = [tallies, impurities]
    if spare == 1:
        wordings = [[*(f"{tallies[0]}   {text}" for text in impurities), *tallies]]
    if diagram.bag:
        wordings.append(_bag_wordings(analysis, tree, diagram.bag, node))
    lines = [text for choices in wordings[: max(spare, 0)] if (text := first_to_fit(choices, room))]
    y = card.top() + (card.height() - (bar + 4 if bar else 0) - 15 * len(lines)) / 2
    _draw_title(diagram, node, x, y, room, BODY if card.height() > 30 and room > 120 else SMALL)
    for index, line in enumerate(lines, 1):
        ink.text(x, y + 0.5 + 15 * index, line, colour=ink.theme.muted, align="centre")
    if bar:
        inset = min(9, card.width() / 10)
        area = QRectF(card.left() + inset, card.bottom() - bar * 1.8, card.width() - 2 * inset, bar)
        share_bar(ink, area, tree.counts[node], analysis.document.colours)


def _draw_title(diagram: _Diagram, node: int, x: float, y: float, room: float, size: int) -> None:
    ink, tree, analysis = diagram.ink, diagram.tree, diagram.analysis
    if tree.splits.is_leaf(node):
        label = int(diagram.answers[node])
        name = shortened(tree.classes[label], room - 14, size, True)
        name = name if len(name) > 3 or name == tree.classes[label] else ""
        left = x - (width_of(name, size, True) + 14 if name else 9) / 2
        ink.marker(left + 4.5, y, analysis.document.colours[label])
        ink.text(left + 14, y, name, size=size, bold=True)
        return
    name, rest = rule_parts(analysis.sample, tree.splits, node)
    letter = "xy"[tree.splits.axis[node]]
    cut = shortened(name, room - width_of(rest, size, True), size, True)
    other = axis_names(analysis.sample)[1 - tree.splits.axis[node]]
    telling = cut == name or (len(cut) > 9 and not other.startswith(cut[:-1]))
    choices = [cut + rest] * telling + [
        letter + rest,
        letter + rest.replace(" ", ""),
        f"{letter} ≤ …",
    ]
    ink.text(
        x, y, first_to_fit(choices, room + 4, size, True), size=size, bold=True, align="centre"
    )


def _impurity_wordings(analysis: Analysis, tree: Tree, node: int) -> list[str]:
    name, value = CRITERION_NAMES[tree.criterion], float(tree.impurities[node])
    plain = [f"{name} {decimal(value)}", f"{name} {decimal(value, 2)}"]
    if tree.splits.is_leaf(node) or analysis.covers("gain"):
        return plain
    gains = [f"gain {decimal(float(tree.gains[node]), digits)}" for digits in (3, 2)]
    return [f"{plain[0]}   {gains[0]}", f"{plain[1]}  {gains[1]}", *plain]


def _bag_wordings(analysis: Analysis, tree: Tree, bag: insights.Bag, node: int) -> list[str]:
    draws, rows = f"{tree.counts[node].sum():,} draws", f"{bag.distinct[node]:,} rows"
    if tree.splits.is_leaf(node):
        return [f"{draws} of {rows}", rows]
    offered = {1: "x", 2: "y"}.get(int(bag.offered[node]), "x, y")
    return [f"{draws} of {rows}; offered {offered}", f"{rows}; offered {offered}", rows]
