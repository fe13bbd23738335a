"""Cards that show the working: a split's gain, a metric, a probe, another prevalence."""

import numpy as np
from PySide6.QtCore import QRectF

from explorer.figures.ink import BODY, LINE, SMALL, Ink, width_of, wrapped
from explorer.figures.parts import (
    HEAD,
    PAD,
    Row,
    below,
    columns,
    heading,
    line_key,
    link,
    message,
    share_bar,
    table,
)
from explorer.figures.plot import axes
from model.arrays import Ints
from model.errors import InputError
from model.formula import Term, decimal
from model.scoring.explanation import explain
from model.trees.gains import Candidate
from model.trees.tree import Tree
from model.workspace import fitting, working
from model.workspace.analysis import COMBINE_NAMES, Analysis
from model.workspace.cache import Pending
from model.workspace.stepping import current_stop
from model.workspace.working import CRITERION_NAMES, axis_names, number_text


def draw_split(ink: Ink, rect: QRectF, analysis: Analysis) -> None:
    """The selected node's arithmetic or, with a whole forest on show, what the forest is."""
    if analysis.in_forest and not analysis.view.member_on_scatter:
        _draw_forest(ink, rect, analysis)
        return
    tree, node = analysis.tree, analysis.node
    criterion = CRITERION_NAMES[tree.criterion]
    if analysis.covers("gain"):
        body = heading(ink, rect, f"{criterion} gain", "covered")
        symbols = working.gain_formula(tree.counts[0], tree.counts[0], tree.criterion)
        ink.paragraph(body.adjusted(0, 8, 0, 8), f"{symbols.text(filled=False)} = ?", 17)
        return
    notes, stop = _best_notes(analysis), None
    if analysis.view.sweep is not None and (stop := current_stop(analysis)):
        splits = tree.splits.with_split(node, stop.trying.axis, stop.trying.threshold)
        tree = analysis.cache.get(fitting.counted, analysis.sample, splits, tree.criterion).tree
        best = f"best so far: {decimal(stop.best.gain)}"
        notes = [
            f"{stop.tried:,} of {stop.total:,} tried; {best} at {_rule(analysis, stop.best)}",
            f"{stop.tried:,} of {stop.total:,} tried; {best}",
            best,
        ]
    if tree.splits.is_leaf(node):
        name = "the data" if node == 0 else "this leaf"
        body = heading(
            ink, rect, f"{criterion} {'impurity ' * (criterion == 'Gini')}of {name}", *notes
        )
        _draw_working(ink, body, working.impurity_formula(tree.counts[node], tree.criterion))
        return
    rule = "".join(working.rule_parts(analysis.sample, tree.splits, node))
    body = heading(ink, rect, f"{criterion} gain of {rule}", *notes)
    left = int(tree.splits.left[node])
    line = QRectF(body.left(), body.top(), body.width(), min(body.height(), 40))
    roomy, words = body.height() > 190, "less" if analysis.view.sums else "more"
    taken = (
        0
        if roomy and not analysis.view.sums
        else link(ink, line.right(), line.center().y(), words, "sums")
    )
    formula = working.gain_formula(tree.counts[left], tree.counts[left + 1], tree.criterion)
    if formula.value is None:
        message(ink, body, "No training row reaches this split, so its gain is undefined.")
        return
    _draw_working(ink, line.adjusted(0, 0, -taken, 0), formula)
    if analysis.view.sums or roomy:
        _draw_sums(ink, below(body, line.bottom()), analysis, tree, (node, left, left + 1))


def _rule(analysis: Analysis, candidate: Candidate) -> str:
    value = number_text(analysis.sample, candidate.axis, candidate.threshold)
    return f"{axis_names(analysis.sample)[candidate.axis]} ≤ {value}"


def _best_notes(analysis: Analysis) -> list[str]:
    if not analysis.editable or analysis.covers("best"):
        return []
    try:
        found = analysis.search
    except Pending:
        return []
    if found.best is None:
        return ["no split can help"]
    best, ties = f"best here: {decimal(found.best.gain)}", found.tie_count
    value = number_text(analysis.sample, found.best.axis, found.best.threshold)
    wordings = [
        f"{best} at {_rule(analysis, found.best)}",
        f"{best} at {'xy'[found.best.axis]} ≤ {value}",
        best,
    ]
    if not ties:
        return wordings
    tie = _rule(analysis, found.ties[0]) if ties == 1 else f"{ties:,} others"
    return [f"{text}, tied with {tie}" for text in wordings[:2]] + [
        f"{text} (tied)" for text in wordings
    ]


def _draw_working(ink: Ink, area: QRectF, formula: Term, largest: int = 20, lead: str = "") -> None:
    """A filled formula and its value, in the largest type that fits."""
    text, result = f"{lead}{formula.text(filled=True)} = ", decimal(formula.value)
    text = text if formula.operation or lead else ""
    size = largest
    while size > SMALL and width_of(text, size) + width_of(result, size, True) > area.width():
        size -= 1
    room, y = area.width() - width_of(result, size, True), area.top() + min(area.height(), 40) / 2
    x = area.left() + ink.text(area.left(), y, text, size=size, room=room)
    ink.text(x, y, result, size=size, bold=True)


def _draw_sums(
    ink: Ink, area: QRectF, analysis: Analysis, tree: Tree, nodes: tuple[int, ...]
) -> None:
    pitch = min(area.height() / 3, 84)
    stacked = pitch >= 52
    pitch = pitch if stacked else min(pitch, 30)
    if pitch < 14:
        return
    for index, (name, node) in enumerate(zip(("parent", "yes", "no"), nodes, strict=True)):
        line = QRectF(
            area.left(),
            area.top() + index * pitch + 12 * stacked,
            area.width(),
            22 if stacked else pitch,
        )
        ink.text(line.left(), line.center().y(), name, colour=ink.theme.muted)
        rows = tree.counts[node].sum() / max(tree.counts[nodes[0]].sum(), 1)
        bar = QRectF(
            line.left() + 46,
            line.center().y() - 4,
            (line.width() - 46) * rows if stacked else 48,
            8,
        )
        share_bar(ink, bar, tree.counts[node], analysis.document.colours)
        room = line.adjusted(46, 22, 0, 26) if stacked else line.adjusted(106, 0, 0, 0)
        formula = working.impurity_formula(tree.counts[node], tree.criterion)
        _draw_working(ink, room, formula, 18 if stacked else 14)


def _draw_forest(ink: Ink, rect: QRectF, analysis: Analysis) -> None:
    document, count = analysis.document, analysis.tree_count
    settings = document.forest
    trees = f"{count:,} {'tree' if count == 1 else 'trees'}"
    title = (
        f"Forest of {trees}"
        if count == settings.n_trees
        else f"First {count:,} of {settings.n_trees:,} trees"
    )
    body = heading(
        ink,
        rect,
        title,
        f"combined by {COMBINE_NAMES[document.combine]}",
        COMBINE_NAMES[document.combine],
    )
    rows = (
        "its own bootstrap sample of the training rows"
        if settings.bootstrap
        else "all the training rows"
    )
    offer = "one random axis" if settings.max_features == 1 else "both axes"
    ink.paragraph(
        body.adjusted(0, -3, 0, 8),
        f"Each tree sees {rows}, and tries {offer} at each split.",
        colour=ink.theme.muted,
    )


def metric_height(analysis: Analysis, width: float) -> float:
    found = explain(analysis.evaluation, analysis.view.metric)
    lines = sum(len(wrapped(text, width - 2 * PAD)) for text in (found.sentence, found.matters))
    return HEAD + 44 + 18 * lines + 26 * (not _on_one_line(found.formula, width - 2 * PAD))


def _on_one_line(formula: Term, width: float) -> bool:
    return (
        width_of(f"{formula.text(filled=False)} = {formula.text(filled=True)} = undefined", 16)
        < width
    )


def draw_metric(ink: Ink, rect: QRectF, analysis: Analysis) -> None:
    found = explain(analysis.evaluation, analysis.view.metric)
    body = heading(ink, rect, found.name)
    symbols = found.formula.text(filled=False)
    if analysis.covers("metrics") or analysis.covers("matrix"):
        ink.text(body.left(), body.top() + 14, f"{symbols} = ?", size=18, room=body.width())
        return
    right = rect.right() - max(ink.reserved, PAD)
    right -= link(ink, right, rect.top() + HEAD / 2 + 1, "copy LaTeX", "copy", found.latex())
    link(ink, right, rect.top() + HEAD / 2 + 1, "copy text", "copy", found.text())
    top, lead = body.top() - 3, f"{symbols} = "
    if not _on_one_line(found.formula, body.width()):
        size = next(
            (size for size in (16, 15, 14, 13) if width_of(symbols, size) < body.width()), SMALL
        )
        ink.text(body.left(), top + 14, symbols, size=size, room=body.width())
        top, lead = top + 26, "= "
    _draw_working(
        ink,
        QRectF(body.left(), top, body.width(), 30),
        found.formula,
        19 if len(lead) > 2 else 16,
        lead,
    )
    body.adjust(0, 0, 0, 5)
    top = ink.paragraph(below(body, top + 34), found.sentence)
    ink.paragraph(below(body, top + 1), found.matters, colour=ink.theme.muted)


def draw_probe(ink: Ink, rect: QRectF, analysis: Analysis) -> None:
    point = analysis.view.probe
    if point is None:
        raise InputError("Right-click the plot and choose Probe Here to ask about a new point.")
    where = ", ".join(
        f"{name} = {value:.15g}".replace(" -", " −")
        for name, value in zip(axis_names(analysis.sample), point, strict=True)
    )
    found, document = working.verdict(analysis, point), analysis.document
    body = heading(ink, rect, f"A new point at {where}")
    if found.votes is None:
        ink.paragraph(body.adjusted(0, 0, 0, 6), working.probe_sentence(analysis, point), BODY + 1)
        return
    left, right = columns(body, (1, 1.1), 24)
    if body.height() > body.width() * 0.55:
        right = below(body, body.bottom() - 42 - 21 * min(len(document.classes), 4))
        left = body.adjusted(0, 0, 0, -right.height() - 10)
    _draw_votes(ink, left, found.votes, document.colours)
    tally = np.bincount(found.votes, minlength=len(document.classes))
    mean = analysis.forest.predict_proba(np.array([point]))[0]
    leading = sorted(np.argsort(-found.shares, kind="stable")[:4].tolist())
    rows = [
        Row(
            [document.classes[i], f"{tally[i]:,}", decimal(float(mean[i]))],
            marker=document.colours[i],
            strong=(0, 1 + (document.combine == "average")) * (i == found.label),
        )
        for i in leading
    ]
    table(ink, right.adjusted(0, -6, 0, -LINE - 2), ["", "votes", "mean probability"], rows, 21)
    how = COMBINE_NAMES[document.combine] if document.threshold is None else "the threshold"
    outcome = f"By {how}: {document.classes[found.label]}"
    ink.text(right.left(), right.bottom() - 7, outcome, size=BODY, bold=True, room=right.width())


def _draw_votes(ink: Ink, area: QRectF, votes: Ints, colours: tuple[int, ...]) -> None:
    """One marker per tree, in the order that they were grown."""
    pitch = min((area.width() * area.height() / len(votes)) ** 0.5, 26)
    while int(area.width() / pitch) * int(area.height() / pitch) < len(votes) and pitch > 0.5:
        pitch *= 0.97
    across = max(int(area.width() / pitch), 1)
    for index, label in enumerate(votes.tolist()):
        row, column = divmod(index, across)
        cell = QRectF(area.left() + column * pitch, area.top() + row * pitch, pitch, pitch)
        if pitch > 7:
            ink.marker(cell.center().x(), cell.center().y(), colours[label], pitch * 0.68)
        else:
            ink.box(cell, ink.theme.class_colour(colours[label]))
        ink.hit(cell, "member", index, f"Tree {index + 1:,}")


def draw_prevalence(ink: Ink, rect: QRectF, analysis: Analysis) -> None:
    theme, result = ink.theme, analysis.evaluation
    own = result.metric("prevalence")
    if result.metric("recall") is None or result.metric("specificity") is None or own is None:
        raise InputError("This needs scored rows of the positive class and of another.")
    share = own if analysis.view.prevalence is None else analysis.view.prevalence
    body = heading(ink, rect, "In another population", f"these rows: {own:.1%} positive")
    left, right = columns(body, (1, 1), 24)
    precision, npv = result.at_prevalence(share)
    positive = result.names["positive"]
    if body.height() > body.width() * 0.55:
        left, right = body, below(body, body.top() + 130)
    top = ink.paragraph(
        left, f"If {share:.1%} were {positive}, with the same recall and specificity:"
    )
    rows = [
        Row([name, decimal(result.metric(key)), decimal(value)], strong=(2,))
        for name, key, value in (("Precision", "precision", precision), ("NPV", "npv", npv))
    ]
    table(ink, below(left, top + 2), ["", "these rows", f"at {share:.1%}"], rows, 24)
    colour = theme.class_colour(analysis.document.colours[analysis.document.positive])
    top = line_key(
        ink,
        right.adjusted(30, -4, 0, 0),
        [("precision", colour, False), ("NPV", theme.muted, False)],
    )
    shares = ((0.0, "0%"), (0.25, "25%"), (0.5, "50%"), (0.75, "75%"), (1.0, "100%"))
    plot = axes(
        ink,
        below(right, top + 6).adjusted(0, 0, -10, 0),
        (0, 1, 0, 1),
        ("prevalence", ""),
        (shares, ((0, "0"), (1, "1"))),
    )
    xs = np.linspace(0.0005, 0.9995, 140)
    values = np.array([result.at_prevalence(x) for x in xs.tolist()], dtype=float).T
    for ys, stroke, value in zip(values, (colour, theme.muted), (precision, npv), strict=True):
        if value is not None:
            ink.curve(plot.x(xs), plot.y(ys), stroke)
            ink.dot(plot.x(share), plot.y(value), 5, theme.accent, theme.card)
