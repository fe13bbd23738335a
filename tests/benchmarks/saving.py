"""Saving and opening 1,000,000 rows: python -m tests.benchmarks.saving"""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from model import Dataset
from model.workspace import opening
from model.workspace.document import Source
from model.workspace.saving import load, save
from model.workspace.view import View
from tests.benchmarks.timing import make_shape


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on a worker thread, and the longest that the main thread was kept waiting."""
    with ThreadPoolExecutor(1) as pool:
        ticks = [time.perf_counter()]
        future = pool.submit(work)
        while not future.done():
            wait([future], 0.001)
            ticks.append(time.perf_counter())
        future.result()
    return ticks[-1] - ticks[0], max(b - a for a, b in pairwise(ticks))


def main() -> None:
    document = opening.from_dataset(Dataset.from_arrays(*make_shape("noisy", 10**6)), Source(""))
    with TemporaryDirectory() as folder:
        path = Path(folder) / "large.forest"
        works = {"Save": lambda: save(path, document, View()), "Open": lambda: load(path)}
        for name, work in works.items():
            times, stalls = zip(*(timed(work) for _ in range(5)), strict=True)
            print(f"{name}: median {sorted(times)[2]:.3f} s, longest stall {max(stalls):.3f} s")
        print(f"{path.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
