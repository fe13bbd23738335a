"""How large an exported figure is."""

import math
from dataclasses import dataclass

from model.errors import InputError

BASE_DPI = 96
"""Figures are laid out in units of 1/96 inch."""
SIDES, DPIS = range(100, 32_001), range(36, 2_401)
FORMATS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}


@dataclass(frozen=True)
class Size:
    """In pixels, which `dpi` turns into inches. A side that is None follows the figure."""

    width: int | None = None
    height: int | None = None
    dpi: int = 192
    most_zoom: float = math.inf
    """How far type may be enlarged to fill the room."""

    def __post_init__(self) -> None:
        if any(side is not None and side not in SIDES for side in (self.width, self.height)):
            raise InputError(f"A figure's sides must be {SIDES[0]} to {SIDES[-1]:,} pixels.")
        if self.dpi not in DPIS:
            raise InputError(f"The resolution must be {DPIS[0]} to {DPIS[-1]:,} dots per inch.")


PRESETS = {
    "fit": ("Fit the figure", Size()),
    "slide": ("Slide, 16:9", Size(1920, 1080, 144, most_zoom=1.7)),
    "half-slide": ("Half a slide", Size(960, 960, 144, most_zoom=1.4)),
    "paper": ("Paper, 170 mm wide", Size(2008, None, 300, most_zoom=1)),
}
