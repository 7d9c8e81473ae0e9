"""The No-U-Turn sampler: HMC that doubles each trajectory until it starts to come back."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from mclib import validation
from mclib.arrays import aligned_empty, store
from mclib.chains.driver import Chain, Column, Schedule
from mclib.chains.run import Run
from mclib.continuous import point
from mclib.continuous.adaptation import Tuner, Tuning, learn, next_step_size
from mclib.continuous.mass import draw_momentum, inverse_and_root
from mclib.continuous.point import Point, diverged
from mclib.continuous.sampling import sample
from mclib.continuous.target import Target
from mclib.jit import ANY_ORDER, inner_kernel, kernel
from mclib.mechanics.splitting import Particle, leapfrog, row_times
from mclib.validation import Array, Seed

MAX_DEPTH = 20
NUMBERS = "acceptance_rate", "step_size", "energy", "lp"
COUNTS = "tree_depth", "n_steps"
FLAGS = "accepted", "diverging", "reached_max_treedepth"


class Path(NamedTuple):
    """A trajectory, indexed by time. It starts at 0, and negative times wrap round the arrays."""

    q: Array
    p: Array
    gradient: Array
    half_step: Array  # the velocity times eps / 2
    V: Array
    H: Array
    weight: Array  # exp(-H), relative to the start


def empty_path(dim: int, max_depth: int) -> Path:
    return Path(*aligned_empty(4, 2**max_depth, dim), *np.empty((3, 2**max_depth)))


@partial(inner_kernel, fastmath=ANY_ORDER)
def u_turn(path: Path, first: int, last: int) -> bool:
    """Whether the ends of this stretch would come closer, if either were carried further."""
    at_first = at_last = 0.0
    for i in range(path.q.shape[1]):
        gap = path.q[last, i] - path.q[first, i]
        gap += path.half_step[last, i] + path.half_step[first, i]  # as the sum of momenta has it
        at_first += gap * path.p[first, i]
        at_last += gap * path.p[last, i]
    return min(at_first, at_last) < 0


@inner_kernel
def turned(path: Path, first: int, last: int) -> bool:
    """Test two halves that have just been joined: together, and each with one point more."""
    middle = (first + last) // 2
    return u_turn(path, first, last) or (
        middle > first and (u_turn(path, first, middle + 1) or u_turn(path, middle, last))
    )


@partial(inner_kernel, fastmath=ANY_ORDER)
def complete(particle: Particle, path: Path, t: int, V: float, eps: float) -> None:
    """Fill in the rest of a point, given its q, p and V."""
    p, half_step, twice_K = path.p[t], path.half_step[t], 0.0
    for i in range(len(p)):
        velocity = row_times(particle.inverse_mass, i, p)
        half_step[i], twice_K = velocity * (eps / 2), twice_K + velocity * p[i]
    path.V[t], path.H[t] = V, V + twice_K / 2
    delta_H = path.H[t] - path.H[0]
    # The cap keeps a sum of weights finite.
    path.weight[t] = 0.0 if diverged(delta_H) else math.exp(min(-delta_H, 600))


@inner_kernel
def step_to(particle: Particle, path: Path, t: int, direction: int, eps: float) -> None:
    """Make the point at time t, by one leapfrog step from its neighbour."""
    q, p, gradient = path.q[t], path.p[t], path.gradient[t]
    for i in range(len(q)):
        q[i], p[i] = path.q[t - direction, i], path.p[t - direction, i]
        gradient[i] = path.gradient[t - direction, i]
    complete(particle, path, t, leapfrog(particle, q, p, gradient, direction * eps), eps)


@inner_kernel
def grow(
    particle: Particle, path: Path, end: int, direction: int, size: int, eps: float
) -> tuple[int, float]:
    """Add `size` points beyond `end`. Return the time reached, and their weight: -1 if unusable."""
    weight = 0.0
    for made in range(1, size + 1):
        t = end + direction * made
        step_to(particle, path, t, direction, eps)
        if diverged(path.H[t] - path.H[0]):
            return t, -1.0
        weight += path.weight[t]
        span = 2
        while made & (span - 1) == 0:  # made is a multiple of span, so a subtree ends here
            other = t - direction * (span - 1)
            if turned(path, min(t, other), max(t, other)):
                return t, -1.0
            span *= 2
    return t, weight


@inner_kernel
def pick(path: Path, t: int, last: int, direction: int, amount: float) -> int:
    """The time at which the weights from t onwards first add up to more than `amount`."""
    while t != last and amount >= path.weight[t]:
        amount -= path.weight[t]
        t += direction
    return t


@inner_kernel
def transition(
    particle: Particle, path: Path, eps: float, max_depth: int, rng: Generator
) -> tuple[int, int, int, int, bool]:
    """Return the time chosen, the first and last reached, the doublings, and if a rule ended it."""
    chosen, first, last, weight = 0, 0, 0, 1.0
    for depth in range(max_depth):
        direction, end = (1, last) if rng.random() < 0.5 else (-1, first)
        t, new_weight = grow(particle, path, end, direction, 1 << depth, eps)
        first, last = min(first, t), max(last, t)
        if new_weight < 0:
            return chosen, first, last, depth + 1, True
        if rng.random() * weight < new_weight:  # Metropolis, between the old half and the new
            chosen = pick(path, end + direction, t, direction, rng.random() * new_weight)
        weight += new_weight
        if turned(path, first, last):
            return chosen, first, last, depth + 1, True
    return chosen, first, last, max_depth, False


@partial(kernel, _nrt=False)
def run_nuts(
    particle: Particle,
    mass_root: Array,
    tuner: Tuner,
    path: Path,
    max_depth: int,
    rng: Generator,
    rows: Array,
    columns: tuple[Array, ...],
) -> None:
    """Make one transition from path.q[0] for each row."""
    draws, rates, sizes, energies, lps, depths, steps, moves, divergences, limits = columns
    q, p, gradient = path.q[0], path.p[0], path.gradient[0]
    V = particle.potential(q, gradient, particle.data)
    for row in rows:
        eps = next_step_size(tuner, particle, mass_root, Point(q, V, gradient), rng)
        draw_momentum(p, mass_root, rng)
        complete(particle, path, 0, V, eps)
        # While the warm-up only polishes the mass, half of the usual trajectory will do.
        limit = max(1, round(tuner.step.depth) - 1) if tuner.step.polishing else max_depth
        chosen, first, last, depth, ended = transition(particle, path, eps, limit, rng)
        if not tuner.step.polishing:
            tuner.step.depth += (depth - tuner.step.depth) / 20
        store(q, path.q[chosen])
        store(gradient, path.gradient[chosen])
        V, acceptance = path.V[chosen], 0.0  # the mean of min(1, exp(-Delta H)) over the new points
        for t in range(first, last + 1):
            acceptance += min(1, path.weight[t]) / (last - first) if t else 0
        learn(tuner, particle, mass_root, Point(q, V, gradient), acceptance)
        if row >= 0:
            store(draws[row], q)
            rates[row], sizes[row] = acceptance, eps
            energies[row], lps[row] = path.H[chosen], -V
            depths[row], steps[row], moves[row] = depth, last - first, chosen != 0
            rises = path.H[first] - path.H[0], path.H[last] - path.H[0]
            divergences[row], limits[row] = diverged(rises[0]) or diverged(rises[1]), not ended


def nuts(
    target: Target,
    *,
    draws: int = 1000,
    warmup: int = 1000,
    chains: int = 4,
    thin: int = 1,
    adapt: str | None = "diagonal",
    target_acceptance: float = 0.8,
    max_depth: int = 10,
    step_size: float = 0.1,
    mass: ArrayLike | None = None,
    start: ArrayLike | None = None,
    rng: Seed = None,
) -> Run:
    """Sample by multinomial NUTS, and warn of divergences, or of chains that are plainly stuck.

    The warm-up learns the "step size", or that and a "diagonal" or "dense" mass. `step_size` and
    `mass` are its first guesses, and are kept if `adapt` is None. A warm-up of under 28 iterations
    is too short to learn a mass.

    >>> run = mc.nuts(mc.targets.gaussian([1, 9]), rng=1)
    >>> run["q"].std(axis=(0, 1)).round().tolist()
    [1.0, 3.0]
    """
    dim, max_depth = point.checked_target(target).dim, validation.count("max_depth", max_depth)
    if max_depth > MAX_DEPTH:
        raise ValueError(f"max_depth counts doublings, and stops at {MAX_DEPTH}; got {max_depth}.")
    schedule = Schedule("draws", draws, warmup, thin, chains)
    tuning = Tuning(
        adapt, target_acceptance, step_size, inverse_and_root(mass, dim), schedule.warmup
    )

    def begin(free: Target, q: Array, out: dict[str, Array], rng: Generator) -> Chain:
        tuner, inverse_mass, mass_root = tuning.begin()
        particle, path = Particle(*free.potential, inverse_mass), empty_path(dim, max_depth)
        columns = tuple(out[name] for name in ("q", *NUMBERS, *COUNTS, *FLAGS))
        path.q[0] = q

        def finish() -> None:
            q[:] = path.q[0]
            tuning.report(tuner, mass_root, out)

        return Chain(
            lambda rows: run_nuts(particle, mass_root, tuner, path, max_depth, rng, rows, columns),
            finish,
        )

    kinds = (NUMBERS, float), (COUNTS, np.int32), (FLAGS, bool)
    return sample(
        target,
        begin,
        schedule,
        start,
        rng,
        name="NUTS",
        work=8 * point.leapfrog_work(target, tuning.mass[0]),
        stats={name: Column(dtype=kind) for names, kind in kinds for name in names},
        tuned=tuning.columns,
        scratch=32 * (dim + 1) * 2**max_depth,
    )
