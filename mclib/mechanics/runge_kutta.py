"""General-purpose integrators for dz/dt = f(t, z), where z is q followed by p."""

from collections.abc import Callable
from typing import NamedTuple

from numba import float64

from mclib.arrays import store
from mclib.jit import holds_function, kernel
from mclib.validation import Array

RATE = float64[::1](float64, float64[::1], float64[::1])


class Flow(NamedTuple):
    """`rate(t, z, data)` returns dz/dt."""

    rate: Callable[[float, Array, Array], Array]
    data: Array


holds_function(Flow, RATE)


@kernel
def euler(flow: Flow, t: float, z: Array, eps: float) -> Array:
    """One step along the tangent."""
    return z + eps * flow.rate(t, z, flow.data)


@kernel
def rk4(flow: Flow, t: float, z: Array, eps: float) -> Array:
    """One step along a weighted mean of four tangents."""
    k1 = flow.rate(t, z, flow.data)
    k2 = flow.rate(t + eps / 2, z + eps / 2 * k1, flow.data)
    k3 = flow.rate(t + eps / 2, z + eps / 2 * k2, flow.data)
    k4 = flow.rate(t + eps, z + eps * k3, flow.data)
    return z + eps * (k1 + 2 * k2 + 2 * k3 + k4) / 6


@kernel
def follow(flow: Flow, paths: Array, times: Array, eps: float, use_rk4: bool) -> None:
    """Fill each path, a row of states (q, p), from its first state."""
    for path in paths:
        z = path[0].copy()
        for step in range(1, len(path)):
            t = times[step - 1]
            z = rk4(flow, t, z, eps) if use_rk4 else euler(flow, t, z, eps)
            store(path[step], z)
