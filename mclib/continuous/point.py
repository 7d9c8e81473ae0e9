"""What the continuous samplers share: where a chain stands, and whether it moves."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from mclib import validation
from mclib.continuous.target import Target
from mclib.jit import inner_kernel, kernel
from mclib.mechanics.splitting import Particle
from mclib.validation import Array

PYTHON_CALL_WORK = 500  # a call into Python costs as much as this many compiled updates
DIVERGENCE = 1000.0  # a rise in H this large means that the integrator has broken down


class Point(NamedTuple):
    """A position, with the potential and its gradient there."""

    q: Array
    V: float
    gradient: Array


@kernel
def point_at(particle: Particle, q: Array) -> Point:
    gradient = np.empty(len(q))
    return Point(q, particle.potential(q, gradient, particle.data), gradient)


@inner_kernel
def accept(delta_H: float, rng: Generator) -> bool:
    """True with probability min(1, exp(-delta_H)), and never for NaN or infinity."""
    return rng.random() < math.exp(-delta_H) and math.isfinite(delta_H)


@inner_kernel
def diverged(delta_H: float) -> bool:
    """True for a huge rise in H, and for NaN or infinity."""
    return not -math.inf < delta_H <= DIVERGENCE


@inner_kernel
def jittered(size: float, jitter: float, rng: Generator) -> float:
    """size times U(1 - jitter, 1 + jitter)."""
    return size * (1 + jitter * (2 * rng.random() - 1))


def checked_target(target: Any) -> Target:
    if not isinstance(target, Target):
        raise TypeError("target must be a Target. Wrap your function: Target(function, dim=2).")
    validation.require_memory(64 * target.dim, f"dim={target.dim:,}", "Lower dim.")
    return target


def checked_jitter(jitter: Any) -> float:
    value = validation.number("jitter", jitter)
    if not 0 <= value <= 1:
        raise ValueError(f"jitter is a fraction of the step, from 0 to 1; got {jitter}.")
    return value


def evaluation_work(target: Target) -> int:
    return target.dim + (0 if target.compiled else PYTHON_CALL_WORK)


def leapfrog_work(target: Target, mass: Array) -> float:
    return evaluation_work(target) + mass.size / 20
