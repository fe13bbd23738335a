"""Running kernels on threads while the caller reports progress."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from itertools import pairwise
from typing import TypeVar

import numpy as np

from model.arrays import Floats
from model.progress import Progress, unwatched

Item = TypeVar("Item")
Result = TypeVar("Result")

THREADS = min(os.cpu_count() or 1, 8)
STOP, DONE = 0, 1
"""A task's `watch` array: it gives up once STOP is set, and keeps its share of work in DONE."""
_WATCH_SIZE = 16  # Wide enough that no two tasks write to the same cache line.
_POLL_SECONDS = 0.05


def in_parallel(
    task: Callable[[Item, Floats], Result],
    items: Sequence[Item],
    progress: Progress = unwatched,
    threads: int = THREADS,
) -> Iterator[Result]:
    """Yield `task(item, watch)` for each item, in order. Only this thread calls `progress`."""
    watches = np.zeros((len(items), _WATCH_SIZE))
    pool = ThreadPoolExecutor(threads, "kernel")
    try:
        futures = [
            pool.submit(copy_context().run, task, item, watch)
            for item, watch in zip(items, watches, strict=True)
        ]
        for index, future in enumerate(futures):
            while not future.done():
                progress(_share_done(watches))
                wait([future], _POLL_SECONDS)
            yield future.result()
            watches[index, DONE] = 1
            progress(_share_done(watches))
        pool.shutdown()
    finally:
        watches[:, STOP] = 1
        # A task may be waiting for the compiler, and cancelling must not wait with it.
        pool.shutdown(wait=False, cancel_futures=True)


def slices(start: int, stop: int, count: int) -> list[slice]:
    """The range cut into at most `count` nearly equal parts, none of them empty."""
    count = max(count, 1)
    ends = [start + (stop - start) * part // count for part in range(count + 1)]
    return [slice(low, high) for low, high in pairwise(ends) if low < high]


def _share_done(watches: Floats) -> float:
    return min(float(watches[:, DONE].sum()) / len(watches), 1.0)
