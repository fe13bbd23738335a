"""The Forest Explorer desktop app."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from explorer.window import Window


def launch(arguments: Sequence[str] = ()) -> "Window":
    """Show the window for these command-line arguments, and return it without waiting."""
    from explorer.app import open_window
    from explorer.arguments import window_parser

    return open_window(window_parser().parse_args(list(arguments)))
