"""A pair of axes: the mapping between values and pixels, and their ticks and titles."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TypeVar

import numpy as np
from pyqtgraph import AxisItem
from PySide6.QtCore import QPointF, QRectF

from explorer.figures.ink import BODY, Ink, width_of
from model.arrays import Floats
from model.workspace.view import Box

Number = TypeVar("Number", float, Floats)
Ticks = tuple[tuple[float, str], ...]
UNIT: Box = (0.0, 1.0, 0.0, 1.0)
_FAR = 1e6
"""Pixel positions are held within this, since infinite ones would reach the painter."""


@dataclass(frozen=True)
class Plot:
    rect: QRectF
    box: Box

    def x(self, value: Number) -> Number:
        return self._pixels(value, 0, self.rect.left(), self.rect.width())

    def y(self, value: Number) -> Number:
        return self._pixels(value, 1, self.rect.bottom(), -self.rect.height())

    def pixel(self, axis: int, value: Number) -> Number:
        return self.y(value) if axis else self.x(value)

    def value_at(self, point: QPointF) -> tuple[float, float]:
        x0, x1, y0, y1 = self.box
        across = (point.x() - self.rect.left()) / self.rect.width()
        up = (self.rect.bottom() - point.y()) / self.rect.height()
        return x0 + across * (x1 - x0), y0 + up * (y1 - y0)

    def round_value_at(self, point: QPointF) -> tuple[float, float]:
        """The values with the fewest digits that lie within half a pixel of a point."""
        x, y = self.value_at(point)
        return _roundest(x, self.per_pixel(0) / 2), _roundest(y, self.per_pixel(1) / 2)

    def per_pixel(self, axis: int) -> float:
        length = self.rect.height() if axis else self.rect.width()
        return (self.box[2 * axis + 1] - self.box[2 * axis]) / length

    def edges(self, boxes: Floats) -> Floats:
        """Boxes of values as left, right, top and bottom, held within the plot."""
        rect = self.rect
        across = self.x(boxes[:, :2]).clip(rect.left(), rect.right())
        return np.hstack([across, self.y(boxes[:, :1:-1]).clip(rect.top(), rect.bottom())])

    def area_of(self, box: Box | Floats) -> QRectF:
        left, right, top, bottom = self.edges(np.array([box]))[0].tolist()
        return QRectF(left, top, right - left, bottom - top)

    def panned(self, shift: QPointF) -> Box:
        dx, dy = -shift.x() * self.per_pixel(0), shift.y() * self.per_pixel(1)
        x0, x1, y0, y1 = self.box
        return self._if_sound((x0 + dx, x1 + dx, y0 + dy, y1 + dy))

    def zoomed(self, about: QPointF, across: float, up: float) -> Box:
        """The box after magnifying each axis by a factor around a pixel."""
        (x, y), (x0, x1, y0, y1) = self.value_at(about), self.box
        return self._if_sound(
            (x + (x0 - x) / across, x + (x1 - x) / across, y + (y0 - y) / up, y + (y1 - y) / up)
        )

    def _if_sound(self, box: Box) -> Box:
        spans = (box[:2], box[2:])
        sound = all(1e-13 * abs(a) + 1e-305 < b - a < 1e308 for a, b in spans)
        return box if sound else self.box

    def _pixels(self, value: Number, axis: int, start: float, length: float) -> Number:
        low, high = self.box[2 * axis : 2 * axis + 2]
        if not isinstance(value, np.ndarray):
            return max(min(start + (float(value) - low) / (high - low) * length, _FAR), -_FAR)
        with np.errstate(over="ignore"):
            return (start + (value - low) / (high - low) * length).clip(-_FAR, _FAR)


def axes(
    ink: Ink,
    rect: QRectF,
    box: Box,
    titles: tuple[str, str],
    ticks: tuple[Ticks | None, Ticks | None] = (None, None),
    *,
    square: bool = False,
    x_text: Callable[[str], str] = str,
) -> Plot:
    """Draw axes inside a rectangle, and return the plot that they leave."""
    theme = ink.theme
    foot = 19 + 17 * bool(titles[0])
    y_ticks = auto_ticks(*box[2:], rect.height() - foot) if ticks[1] is None else ticks[1]
    side = max((width_of(text) for _, text in y_ticks), default=0)
    # Rounded up, so that the plot does not shift under the pointer as the labels change.
    side = (math.ceil(side / 16) * 16 if ticks[1] is None else side) + 8 + 17 * bool(titles[1])
    area = QRectF(rect.adjusted(side, 0, 0, -foot).toRect())
    area.setSize(area.size().expandedTo(QRectF(0, 0, 20, 20).size()))
    if square:
        length = min(area.width(), area.height())
        shift = (area.width() - length) / 2, (area.height() - length) / 2
        area = QRectF(area.left() + shift[0], area.top() + shift[1], length, length)
    plot = Plot(area, box)
    ink.line(area.left(), area.top(), area.left(), area.bottom(), theme.line)
    ink.line(area.left(), area.bottom(), area.right(), area.bottom(), theme.line)
    free = -_FAR
    for value, text in auto_ticks(*box[:2], area.width()) if ticks[0] is None else ticks[0]:
        x, half = plot.x(value), width_of(x_text(text)) / 2
        ink.line(x, area.bottom(), x, area.bottom() + 4, theme.line)
        if x - half > free and x + half <= rect.right() + 10:
            ink.text(x, area.bottom() + 13, x_text(text), colour=theme.muted, align="centre")
            free = x + half + 8
    free = _FAR
    for value, text in y_ticks:
        y = plot.y(value)
        ink.line(area.left() - 4, y, area.left(), y, theme.line)
        if y < free:
            ink.text(area.left() - 7, y, text, colour=theme.muted, align="right")
            free = y - 15
    size = BODY if area.width() > 300 else BODY - 1
    room = min(area.width() + 20, rect.width())
    ink.text(area.center().x(), area.bottom() + 30, titles[0], size=size, align="centre", room=room)
    x, y = area.left() - side + 6, area.center().y()
    ink.upright_text(x, y, titles[1], size=size, align="centre", room=area.height() + 16)
    return plot


@lru_cache(maxsize=64)
def auto_ticks(low: float, high: float, length: float, whole: bool = False) -> Ticks:
    """Round values along an axis, each with just enough digits to differ from its neighbours."""
    step = float(_tick_chooser().tickSpacing(low, high, max(length, 30))[0][0])
    step = max(step, 1) if whole else step
    values = [
        index * step for index in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)
    ]
    places, largest = -math.floor(math.log10(step) + 1e-9), max(abs(low), abs(high))
    if largest < 1e12 and places < 7:
        shape = f"{',' * (largest >= 1e4)}.{max(places, 0)}f"
    else:
        shape = f".{max(math.floor(math.log10(largest)) + places + 1, 1)}g"
    return tuple((value, format(value, shape).replace("-", "−")) for value in values)


@cache
def _tick_chooser() -> AxisItem:
    axis = AxisItem("bottom")
    axis.setTickDensity(1.55)
    return axis


def _roundest(value: float, reach: float) -> float:
    finest = -math.floor(math.log10(reach))
    rounded = (round(value, places) for places in range(finest - 3, finest + 1))
    return next((item for item in rounded if abs(item - value) <= reach), value) + 0.0
