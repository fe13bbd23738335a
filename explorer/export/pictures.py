"""A report's figures at the width of its text."""

from PySide6.QtCore import QRectF, QSizeF

from explorer.export.surfaces import Drawing
from explorer.figures import catalogue
from explorer.figures.ink import Ink
from explorer.figures.parts import columns
from model.reporting.blocks import Picture

_NARROWEST, _LARGEST_TREE = 760, QSizeF(960, 620)
_SIZES: dict[tuple[str, ...], QSizeF] = {
    ("matrix", "roc"): QSizeF(800, 380),
    ("roc",): QSizeF(_NARROWEST, 360),
    ("compare",): QSizeF(880, 580),
}
"""Where a figure's own size suits a page badly."""


def drawing_of(picture: Picture) -> Drawing:
    names, analysis = picture.names, picture.analysis
    size = _SIZES.get(names) or catalogue.FIGURES[names[0]].size(analysis)
    size = size.boundedTo(_LARGEST_TREE) if names == ("tree",) else size
    area = QRectF(0, 0, max(size.width(), _NARROWEST), size.height())

    def paint(ink: Ink) -> None:
        for name, rect in zip(names, columns(area, (1.25, 1)[: len(names)], 0), strict=True):
            catalogue.draw(ink, rect, name, analysis)

    return Drawing(picture.caption, area.size(), paint)
