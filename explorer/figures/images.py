"""The two layers that may be images: a forest's surface and a dense cloud of points."""

from collections.abc import Hashable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from pyqtgraph.functions import ndarray_to_qimage
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from explorer.figures.ink import Ink
from explorer.figures.plot import Plot
from model.workspace.cache import Cache, Pending, Work
from model.workspace.maps import Grid
from model.workspace.view import Box

T = TypeVar("T")


def stand_in(cache: Cache, item: Work[Any, T], subject: Hashable, grid: Grid) -> tuple[T, Grid]:
    """A layer for this grid or, until that is ready, the same subject's layer for another."""
    try:
        return cache.get(item, subject, grid), grid
    except Pending:
        latest = cache.latest(item)
        if latest is None or latest[0][0] != subject:
            raise
        return latest[1], cast(Grid, latest[0][1])


def draw_pixels(
    ink: Ink, plot: Plot, pixels: NDArray[np.uint32], box: Box, *, smooth: bool = False
) -> None:
    """Premultiplied ARGB pixels that cover a box of values."""
    image = ndarray_to_qimage(
        np.ascontiguousarray(pixels), QImage.Format.Format_ARGB32_Premultiplied
    )
    corners = QPointF(plot.x(box[0]), plot.y(box[3])), QPointF(plot.x(box[1]), plot.y(box[2]))
    with ink.saved() as painter:
        if box != plot.box:
            painter.setClipRect(plot.rect)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth and not ink.live)
        # A file may read the image after this returns, when the array behind it has gone.
        painter.drawImage(QRectF(*corners), image if ink.live else image.copy())
