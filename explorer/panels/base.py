"""What all panels share: drawing a figure on a card, and turning mouse events into gestures."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu, QToolTip, QWidget

from explorer.figures import catalogue
from explorer.figures.ink import Hit, Ink, Pointer, Written
from explorer.figures.parts import HEAD, message
from explorer.figures.plot import Plot
from explorer.state.appearance import Appearance
from explorer.state.store import Store
from explorer.widgets.controls import Button, Item, Slider, add_items, row, tooltip
from model.errors import InputError
from model.workspace.cache import Pending
from model.workspace.document import Document
from model.workspace.view import PanelName

ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_VEIL_AFTER = 0.15
"""Seconds for which the last picture stands unmarked while the next is computed."""


class Commands(Protocol):
    """The table of actions, as far as panels need it."""

    def fill(self, menu: QMenu, entries: Sequence[str]) -> None: ...
    def trigger(self, name: str) -> None: ...
    def hint(self, text: str) -> None: ...


@dataclass
class Drag:
    move: Callable[[QPointF], None]
    label: str = ""
    """The undo step that a release commits; none for a drag that changes only the view."""
    click: Callable[[], None] | None = None
    """What a release without any movement does."""
    moved: bool = False


class Panel(QWidget):
    NAME: ClassVar[PanelName]
    DESCRIPTION: ClassVar[str]
    MENU: ClassVar[tuple[str, ...]] = ()
    IGNORES: ClassVar[tuple[str, ...]] = ("zoom", "tree_zoom")
    """Fields of the view that change often and that this panel does not show."""

    def __init__(self, store: Store, appearance: Appearance, commands: Commands) -> None:
        super().__init__()
        self.store, self.appearance, self.commands = store, appearance, commands
        self.written: list[Written] = []
        self.hits: list[Hit] = []
        self.waiting_for = ""
        """What is being computed, while the picture on show is out of date."""
        self.drag: Drag | None = None
        self._hover: tuple[str, Any] | None = None
        self._pressed = QPointF()
        self._picture, self._spare = QImage(), QImage()
        self._drawn: object = None
        self._theme_drawn: object = None
        self._waiting_since = 0.0
        self._ringed = self._lacking = False
        self._veil_timer = QTimer(self, singleShot=True, interval=round(_VEIL_AFTER * 1000) + 10)
        self._veil_timer.timeout.connect(self.update)

        self.setObjectName(self.NAME)
        self.setAccessibleName(self.DESCRIPTION)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(110, 40)
        self.tools, self.footer = QWidget(self), QWidget(self)
        self._more = Button(
            f"Options for {self.DESCRIPTION}", self._open_menu, look="ghost", symbol="menu"
        )
        self._enlarge = Button(
            "Enlarge or restore",
            lambda: commands.trigger(f"enlarge.{self.NAME}"),
            look="ghost",
            symbol="enlarge",
        )
        self.tool_row = row(self.tools, self._more, self._enlarge, spacing=0)
        self.footer.hide()
        self.build()
        store.changed.connect(self._refresh)
        appearance.changed.connect(self._refresh)

    # What a panel may add

    def build(self) -> None:
        """Add buttons to `tool_row` and widgets to `footer`."""

    def sync(self) -> None:
        """Make those widgets agree with the store."""

    def press(self, hit: Hit | None, at: QPointF) -> Drag | None:
        return None

    def double_click(self, hit: Hit | None, at: QPointF) -> None:
        self.drag = self.press(hit, at)

    def turn_wheel(self, hit: Hit | None, at: QPointF, notches: float) -> None: ...

    def magnify(self, factor: float) -> None: ...

    def arrow(self, across: int, up: int, *, shift: bool) -> None: ...

    def hover(self, hit: Hit | None, at: QPointF) -> str:
        """React to the pointer, and return what it can do here."""
        return ""

    def tip(self, hit: Hit, at: QPointF) -> str:
        return hit.tip

    def context_items(self, hit: Hit | None, at: QPointF) -> list[Item]:
        return []

    def menu_entries(self) -> tuple[str, ...]:
        return self.MENU

    def overlay(self, ink: Ink) -> None:
        """Draw something that follows the pointer, above the cached picture."""

    def hit_at(self, at: QPointF) -> Hit | None:
        self.bring_up_to_date()
        if self.waiting_for:
            return None
        return next((hit for hit in reversed(self.hits) if hit.rect.contains(at)), None)

    # Helpers for panels

    @property
    def plot(self) -> Plot | None:
        self.bring_up_to_date()
        return next((hit.value for hit in self.hits if hit.kind == "plot"), None)

    @property
    def texts(self) -> list[str]:
        """Everything written on the panel."""
        self.bring_up_to_date()
        return [item.text for item in self.written]

    def edit_drag(self, label: str, edit: Callable[[QPointF], Document]) -> Drag:
        return Drag(lambda at: self.store.preview(edit(at)), label)

    def slider(self, name: str, slid: Callable[[int], None]) -> Slider:
        """A slider that reports only what the user does to it."""
        slider = Slider(name)
        slider.actionTriggered.connect(
            lambda _: self.store.attempt(lambda: slid(slider.sliderPosition()))
        )
        return slider

    def set_symbol(self, button: Button, symbol: str) -> None:
        if symbol != button.symbol:
            button.symbol = symbol
            button.restyle(self.appearance.theme, self.appearance.scale)

    # Drawing

    def bring_up_to_date(self) -> None:
        """Redraw the picture if anything that it shows has changed."""
        if self._drawn == self._inputs() or self.store.closed:
            return
        postponed = self.store.cache.postponed
        try:
            self._place_children()
            self._redraw()
        finally:
            self._lacking = self.store.cache.postponed > postponed
            self._drawn = self._inputs()

    def _redraw(self) -> None:
        ratio, theme = self.devicePixelRatioF(), self.appearance.theme
        if self._spare.size() != self.size() * ratio:
            self._spare = QImage(self.size() * ratio, QImage.Format.Format_RGB32)
        self._spare.setDevicePixelRatio(ratio)
        with QPainter(self._spare) as painter:
            ink = self._ink(painter)
            self._draw_card(ink)
            scale, analysis = self.appearance.scale, self.store.analysis
            height = self.footer.y() + 4 * scale if self.footer.isVisibleTo(self) else self.height()
            try:
                catalogue.draw(
                    ink,
                    QRectF(0, 0, self.width() / scale, height / scale),
                    catalogue.figure_of(self.NAME, analysis),
                    analysis,
                )
            except Pending as pending:
                if not self.waiting_for:
                    self._waiting_since = time.monotonic()
                    self._veil_timer.start()
                self.waiting_for = str(pending)
                if self._picture.size() == self._spare.size() and self._theme_drawn is theme:
                    return
                self._draw_card(ink)
                ink.written, ink.hits = [], []
            else:
                self.waiting_for = ""
        self._picture, self._spare, self._theme_drawn = self._spare, self._picture, theme
        self.written, self.hits = ink.written, ink.hits
        self.setAccessibleDescription(", ".join(item.text for item in ink.written[:80]))

    def paintEvent(self, event: QPaintEvent) -> None:
        self.bring_up_to_date()
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._picture)
            ink = self._ink(painter)
            if self.waiting_for and time.monotonic() - self._waiting_since > _VEIL_AFTER:
                painter.setOpacity(0.95)
                ink.box(self._card(), ink.theme.card, radius=8)
                painter.setOpacity(1)
                message(ink, self._card().adjusted(8, 0, -8, 0), f"{self.waiting_for}…")
            if self._ringed:
                ink.box(self._card().adjusted(0.5, 0.5, -0.5, -0.5), None, ink.theme.accent, 2, 8)
            self.overlay(ink)

    def _inputs(self) -> object:
        store, look = self.store, self.appearance
        view = [value for name, value in vars(store.view).items() if name not in self.IGNORES]
        shown = (store.document, view, store.playing)
        lit = store.lit if self.NAME in ("scatter", "tree", "roc") else ()
        # A picture that lacks something must ask again in each generation, or its job is dropped.
        asking = store.cache.generation if self._lacking else None
        return (
            *shown,
            lit,
            self._hover,
            look.theme,
            look.scale,
            self.size(),
            self.devicePixelRatioF(),
            asking,
        )

    def _ink(self, painter: QPainter) -> Ink:
        scale = self.appearance.scale
        painter.scale(scale, scale)
        pointer = Pointer(self._hover, self.store.lit)
        reserved = self.tools.width() / scale + 8 if self.tools.isVisibleTo(self) else 0
        return Ink(
            painter, self.appearance.theme, pointer, scale * self.devicePixelRatioF(), reserved
        )

    def _card(self) -> QRectF:
        scale = self.appearance.scale
        return QRectF(
            0.5 / scale, 0.5 / scale, (self.width() - 1) / scale, (self.height() - 1) / scale
        )

    def _draw_card(self, ink: Ink) -> None:
        """Only the corners and the edge need smoothing, so the rest is a plain fill."""
        card, theme = self._card(), ink.theme
        self._spare.fill(QColor(theme.card))
        ink.box(card.adjusted(-2, -2, 2, 2), None, theme.window, 4, 10)
        for x in (card.left(), card.right()):
            for y in (card.top(), card.bottom()):
                ink.dot(x, y, 2, theme.window)
        ink.box(card, None, theme.border, 1 / self.appearance.scale, 8)

    def _place_children(self) -> None:
        scale = self.appearance.scale
        self.tools.setVisible(not self.appearance.presenting or self.tool_row.count() > 2)
        for button in (self._more, self._enlarge):
            button.setVisible(not self.appearance.presenting)
        self.set_symbol(
            self._enlarge, "restore" if self.store.view.enlarged == self.NAME else "enlarge"
        )
        try:
            self.sync()
        except InputError:
            self.footer.hide()
        except Pending:
            pass
        self.tools.resize(self.tools.sizeHint())
        self.tools.move(
            self.width() - self.tools.width() - round(5 * scale),
            round((HEAD + 2) * scale - self.tools.height()) // 2,
        )
        margin, height = round(12 * scale), self.footer.sizeHint().height()
        self.footer.setGeometry(
            margin, self.height() - height - margin // 2, self.width() - 2 * margin, height
        )

    def _refresh(self) -> None:
        if (
            self.drag
            and self.drag.label
            and self.drag.moved
            and self.store.document is self.store.history.document
        ):
            self.drag = None  # something else, such as undo, has replaced what was being dragged
        if self._drawn != self._inputs():
            self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.store.cache.advance()

    # Events

    def _at(self, position: QPointF | QPoint) -> QPointF:
        return QPointF(position) / self.appearance.scale

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._lacking and self.store.cache.forgive():
            self.store.announce()
        elif event.button() == Qt.MouseButton.LeftButton:
            at = self._pressed = self._at(event.position())
            self.store.attempt(lambda: setattr(self, "drag", self.press(self.hit_at(at), at)))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        at = self._pressed = self._at(event.position())
        hit = self.hit_at(at)
        if hit is None and at.y() < HEAD:
            self.commands.trigger(f"enlarge.{self.NAME}")
        else:
            self.store.attempt(lambda: self.double_click(hit, at))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, drag = self._at(event.position()), self.drag
        if drag is None:
            self.store.attempt(lambda: self._point_at(at))
        elif drag.moved or (at - self._pressed).manhattanLength() >= 3:
            self.store.attempt(lambda: drag.move(at))
            drag.moved = True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag = self.drag
        if drag is None or event.button() != Qt.MouseButton.LeftButton:
            return
        self.drag = None
        if drag.click and not drag.moved:
            self.store.attempt(drag.click)
        if drag.label:
            self.store.commit(drag.label, self.store.document)

    def cancel_drag(self) -> bool:
        """Put back what a drag has moved. Returns whether there was one."""
        drag, self.drag = self.drag, None
        if drag:
            self.store.revert()
        return drag is not None

    def _point_at(self, at: QPointF) -> None:
        hit = self.hit_at(at)
        self._set_hover((hit.kind, hit.value) if hit and not isinstance(hit.value, Plot) else None)
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if self._hover else Qt.CursorShape.ArrowCursor
        )
        self.commands.hint(self.hover(hit, at))

    def _set_hover(self, hover: tuple[str, Any] | None) -> None:
        self._hover = hover
        self._refresh()

    def leaveEvent(self, event: QEvent) -> None:
        if not self.store.closed:
            self._set_hover(None)
            self.store.light(())
            self.commands.hint("")
            self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        at = self._at(event.position())
        if self.drag is None:
            self.store.attempt(
                lambda: self.turn_wheel(self.hit_at(at), at, event.angleDelta().y() / 120)
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = ARROWS.get(Qt.Key(event.key()))
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if step and self.drag is None:
            self.store.attempt(lambda: self.arrow(*step, shift=shift))
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._ringed = event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        )
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._ringed = False
        self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ToolTip or not isinstance(event, QHelpEvent):
            return super().event(event)
        at = self._at(event.pos())
        try:
            text = self.tip(hit, at) if (hit := self.hit_at(at)) else ""
        except (InputError, Pending):
            text = ""
        QToolTip.showText(event.globalPos(), tooltip(text), self)
        return True

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.drag is None:
            at, items = self._at(event.pos()), []
            self.store.attempt(lambda: items.extend(self.context_items(self.hit_at(at), at)))
            self._open_menu(event.globalPos(), items)

    def _open_menu(self, where: QPoint | None = None, items: Sequence[Item] = ()) -> None:
        self.setFocus()
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        add_items(menu, [*items, Item("")])
        self.commands.fill(menu, (*self.menu_entries(), "", "export.copy", "export.figure"))
        menu.popup(where or self._more.mapToGlobal(self._more.rect().bottomLeft()))
