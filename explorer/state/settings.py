"""Where preferences and autosaves are kept."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

HOME_VARIABLE = "FOREST_EXPLORER_HOME"


def state_folder() -> Path:
    """It may not exist yet, or be writable."""
    base = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get(HOME_VARIABLE) or Path(base) / "forest-explorer")


def settings() -> QSettings:
    return QSettings(str(state_folder() / "settings.ini"), QSettings.Format.IniFormat)
