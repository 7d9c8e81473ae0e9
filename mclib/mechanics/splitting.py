"""Symplectic integrators for H = V(q) + p . M^-1 p / 2, built from kicks and drifts.

All of them change q and p in place. `gradient` holds dV/dq at q, on entry and on exit.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from numba import float64

from mclib.arrays import store
from mclib.jit import ANY_ORDER, holds_function, inner_kernel, kernel
from mclib.validation import Array

POTENTIAL = float64(float64[::1], float64[::1], float64[::1])


class Particle(NamedTuple):
    """A particle in a potential.

    `potential(q, gradient, data)` returns V(q) and writes dV/dq into `gradient`.
    `inverse_mass` is a matrix, or just its diagonal.
    """

    potential: Callable[[Array, Array, Array], float]
    data: Array
    inverse_mass: Array


holds_function(Particle, POTENTIAL)


@partial(inner_kernel, fastmath=ANY_ORDER)
def row_times(matrix: Array, i: int, vector: Array) -> float:
    """Entry i of matrix @ vector, where a 1D matrix stands for a diagonal one."""
    if matrix.ndim == 1:
        return matrix[i] * vector[i]
    total = 0.0
    for j in range(len(vector)):
        total += matrix[i, j] * vector[j]
    return total


@partial(inner_kernel, fastmath=ANY_ORDER)
def kinetic_energy(p: Array, inverse_mass: Array) -> float:
    """K = p . M^-1 p / 2."""
    total = 0.0
    for i in range(len(p)):
        total += p[i] * row_times(inverse_mass, i, p)
    return total / 2


@inner_kernel
def kick(p: Array, gradient: Array, time: float) -> None:
    """p -= time * dV/dq, with q held still."""
    for i in range(len(p)):
        p[i] -= time * gradient[i]


@inner_kernel
def drift(q: Array, p: Array, inverse_mass: Array, time: float) -> None:
    """q += time * M^-1 p, with p held still."""
    for i in range(len(q)):
        q[i] += time * row_times(inverse_mass, i, p)


@inner_kernel
def symplectic_euler(particle: Particle, q: Array, p: Array, gradient: Array, eps: float) -> float:
    """One step: kick, drift. Return V at the new q."""
    kick(p, gradient, eps)
    drift(q, p, particle.inverse_mass, eps)
    return particle.potential(q, gradient, particle.data)


@inner_kernel
def leapfrog(particle: Particle, q: Array, p: Array, gradient: Array, eps: float) -> float:
    """One step: half a kick, drift, half a kick. Return V at the new q."""
    kick(p, gradient, eps / 2)
    drift(q, p, particle.inverse_mass, eps)
    V = particle.potential(q, gradient, particle.data)  # also updates the gradient
    kick(p, gradient, eps / 2)
    return V


@kernel
def follow(particle: Particle, paths: Array, eps: float, use_leapfrog: bool) -> None:
    """Fill each path, a row of states (q, p), from its first state."""
    d = paths.shape[2] // 2
    for path in paths:
        z = path[0].copy()
        q, p, gradient = z[:d], z[d:], z[:d].copy()
        particle.potential(q, gradient, particle.data)
        for step in range(1, len(path)):
            if use_leapfrog:
                leapfrog(particle, q, p, gradient, eps)
            else:
                symplectic_euler(particle, q, p, gradient, eps)
            store(path[step], z)
