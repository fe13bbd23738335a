"""How long work reports its progress and learns that it should stop."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called with the share of the work done, at least every 0.2 s. It may raise `Cancelled`."""


class Cancelled(Exception):
    """Raised by a progress callback. Work that is useful half done attaches it as `partial`."""

    partial: object = None


def unwatched(share: float) -> None:
    """The progress callback of work that nobody watches."""


def part_of(progress: Progress, step: int, steps: int) -> Progress:
    """The progress callback for one of several equal steps."""
    return lambda share: progress((step + share) / steps)
