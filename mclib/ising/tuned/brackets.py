"""Whether u < flip_probability(cost), almost always without working out an exponential.

A table brackets the probability for each narrow bin of costs. Only a u inside its bracket, about
one in 300, needs the true value.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from mclib.ising.rules import flip_probability
from mclib.jit import inner_kernel
from mclib.validation import Array

BINS, BIN_WIDTH = 1024, 1 / 64  # the first and last bins hold all costs beyond


class Brackets(NamedTuple):
    tie_width: float
    low: Array
    high: Array


@cache
def bracketed(tie_width: float) -> Brackets:
    edges = BIN_WIDTH * (np.arange(BINS + 1) - BINS // 2)
    edges[[0, -1]] = -np.inf, np.inf
    at_edges = np.array([flip_probability(cost, tie_width) for cost in edges])
    low, high = at_edges[1:].copy(), at_edges[:-1].copy()  # each rule falls as the cost rises
    if 0 < tie_width < np.inf:
        jumps = np.searchsorted(edges, [-tie_width, tie_width]) - 1
        low[jumps], high[jumps] = 0, 1
    return Brackets(tie_width, low, high)


@inner_kernel
def bin_of(cost: float) -> np.uint32:
    place = cost / BIN_WIDTH + BINS // 2
    place = place if place > 0 else 0.0
    return np.uint32(place if place < BINS - 1 else BINS - 1)


@inner_kernel
def flips(rule: Brackets, u: float, cost: float, its_bin: np.uint32) -> bool:
    surely = u < rule.low[its_bin]
    if surely != (u < rule.high[its_bin]):
        return u < flip_probability(cost, rule.tie_width)
    return surely
