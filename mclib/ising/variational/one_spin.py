"""A lone spin whose weight is exp(a x), in forms that cannot overflow."""

import numpy as np
from numpy.random import Generator

from mclib.validation import Array


def log_2cosh(a: Array) -> Array:
    """Its ln Z."""
    return np.abs(a) + np.log1p(np.exp(-2 * np.abs(a)))


def entropy(a: Array) -> Array:
    return log_2cosh(a) - a * np.tanh(a)


def draw(means: Array, rng: Generator) -> Array:
    """Independent spins with these means."""
    return 2.0 * (2 * rng.random(means.shape) - 1 < means) - 1
