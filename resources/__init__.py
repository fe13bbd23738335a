"""Example data with credits, the font, lessons and the report template."""

from pathlib import Path

FOLDER = Path(__file__).parent
