"""A forest's random choices.

Saved workspaces regrow their forest from its seed, so the generator is fixed here for good:
SplitMix64 (Steele, Lea and Flood 2014), whose nth output needs none of the earlier ones.
"""

from typing import Any

import numpy as np

from model.arrays import Ints
from model.trees.compiled import Kernel, helper

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIX = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIX = np.uint64(0x94D049BB133111EB)


@helper
def random_bits(key: Any, index: Any) -> Any:
    """Output number `index` of the generator seeded with `key`. Python may pass many indices."""
    bits = np.uint64(key) + np.uint64(index + 1) * _STEP
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST_MIX
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND_MIX
    return bits ^ (bits >> np.uint64(31))


@helper
def drawn_axis(seed: int, tree: int, node: Any) -> Any:
    """The axis that a node tries first."""
    return np.int64(random_bits(random_bits(seed, 2 * tree + 1), node) >> np.uint64(63))


@helper
def draw_bootstrap(seed: int, tree: int, draws: Ints) -> None:
    """Count how often each row comes up in as many draws as there are rows."""
    key = random_bits(seed, 2 * tree)
    draws[:] = 0
    for draw in range(len(draws)):
        # 39 random bits times a row count of 24 bits cannot overflow.
        fraction = random_bits(key, draw) >> np.uint64(25)
        draws[(fraction * np.uint64(len(draws))) >> np.uint64(39)] += 1


@Kernel
def fill_draws(seed: int, tree: int, draws: Ints) -> None:
    draw_bootstrap(seed, tree, draws)
