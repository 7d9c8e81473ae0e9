"""Every public call at a tenth of its usual size, at that size, and at ten times it.

Compilation is excluded. Arguments such as `exact labs` pick the rows whose names hold them.
"""

import math
import sys
import timeit
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from typing import Any

import networkx
import numpy as np
import sympy as sp

import mclib as mc
from mclib import boltzmann, finite, pictures, plots, targets
from mclib.plots import style
from mclib.validation import Array

Job = Callable[[], object]
rng = np.random.default_rng(0)
X, P, V = sp.symbols("x p v", real=True)


def sides(sites: int) -> tuple[int, int]:
    return (2 * round(math.sqrt(sites) / 2),) * 2


def grid(sites: int, **options: Any) -> mc.Ising:
    return mc.Ising.lattice(sides(sites), **options)


def ring(states: int) -> mc.Ising:
    return mc.Ising.lattice(round(math.log2(states)), h=0.1)


def spins(*shape: int) -> Array:
    return rng.choice([-1, 1], shape)


def series(draws: int) -> Array:
    return rng.normal(size=(4, draws // 4))


def chain(states: int) -> Array:
    return rng.dirichlet(np.ones(states), states)


def polynomial(terms: int) -> Any:
    return sum((X - k) ** 4 / (k + 1) for k in range(terms))


def drawn(draw: Callable[..., object], *data: Any, **options: Any) -> Job:
    def job() -> None:
        with style.styled():
            figure = style.Figure()
            draw(figure.add_subplot(**options), *data)
            style.png(figure)

    return job


def sampled(make: Callable[[int], mc.Target]) -> Callable[[int], Job]:
    return lambda n: lambda: mc.hmc(make(n), step_size=0.01, draws=100, warmup=0, rng=0)


def named(size: int) -> mc.Target:
    parameters = {"x": mc.Parameter(size, lower=0)}
    return mc.Target(lambda q: (-q.sum(), -np.ones(len(q))), parameters=parameters)


def scanned(temperatures: int) -> Any:
    return mc.scan(grid(64), T=np.linspace(2, 3, temperatures), rng=0)


def normal_run(draws: int) -> mc.Run:
    return mc.nuts(targets.gaussian(np.ones(10)), draws=draws, rng=0)


def simulation(steps: int) -> Job:
    system = mc.System(P**2 / 2 - sp.cos(X), X, P)
    return partial(system.simulate, 1, 0, step_size=0.01, steps=steps)


def played(name: str, **options: Any) -> Callable[[int], Job]:
    return lambda ticks: partial(getattr(mc.labs, name)(**options).step, ticks)


def on(call: Callable[..., object], make: Callable[[int], Any], **options: Any) -> Any:
    return lambda n: partial(call, make(n), **options)


def on_a_chain(call: Callable[..., object], *more: Any) -> Callable[[int], Job]:
    return lambda n: partial(call, chain(math.isqrt(n)), np.eye(math.isqrt(n))[0], *more)


def nuts_on(target: mc.Target, draws: int) -> Job:
    return partial(mc.nuts, target, draws=draws, rng=0)


def cases(count: int) -> Array:
    return boltzmann.digits()[0][rng.integers(1438, size=count)]


def fitted(fit: Callable[..., Any], method: str) -> Callable[[int], Job]:
    return lambda n: partial(getattr(fit(cases(200), steps=20, rng=0), method), cases(n))


PATH = mc.hmc(targets.gaussian([1, 1]), draws=100, chains=1, keep_trajectories=True, rng=0)
VISIBLE = boltzmann.fit_visible(spins(100, 12))
SAMPLERS = "metropolis gibbs swendsen_wang wolff parallel_tempering annealed_importance_sampling"
LABS = [name for name in mc.labs.__all__ if name != "trajectories"]

# Each row is the call's name, what its size counts, the usual size, and a maker of the job.
ROWS: list[tuple[str, str, int, Callable[[int], Job]]] = [
    ("Ising.lattice", "sites", 65536, lambda n: lambda: grid(n).graph),
    ("Ising.triangular", "sites", 4096, lambda n: lambda: mc.Ising.triangular(sides(n)).graph),
    ("Ising.honeycomb", "sites", 4096, lambda n: lambda: mc.Ising.honeycomb(sides(n)).graph),
    ("Ising", "sites", 4096, on(mc.Ising, lambda n: grid(n).J)),
    ("Ising.from_edges", "bonds", 10**4, on(mc.Ising.from_edges, lambda n: np.c_[0:n, 1 : n + 1])),
    ("Ising.from_networkx", "sites", 4096, on(mc.Ising.from_networkx, networkx.cycle_graph)),
    ("Ising.energy", "states", 10**4, on(grid(64).energy, lambda n: spins(n, 8, 8))),
    ("Ising.local_fields", "states", 10**4, on(grid(64).local_fields, lambda n: spins(n, 8, 8))),
    ("exact", "states", 2**20, on(mc.exact, ring, beta=0.4, method="enumeration")),
    ("exact, torus", "sites", 4096, on(mc.exact, grid, beta=0.4)),
    ("exact, strip", "rows", 100, on(mc.exact, lambda n: mc.Ising.lattice((n, 6), h=1), beta=0.4)),
    *[(f.__name__, "states", 2**16, on(f, ring)) for f in (mc.states, mc.density_of_states)],
    *[
        (f.__name__, "states", 2**16, on(f, ring, beta=0.4))
        for f in (mc.probabilities, mc.marginals, mc.exact_draws)
    ],
    *[
        (f.__name__, "entries", 4**9, on(f, lambda n: ring(math.isqrt(n)), beta=0.4))
        for f in (mc.step_matrix, mc.sweep_matrix)
    ],
    *[
        (f"onsager.{name}", "calls", 100, lambda n, f=f: lambda: [f(1, 0.5) for _ in range(n)])
        for name, f in vars(mc.onsager).items()
        if name.endswith("per_spin")
    ],
    *[
        (
            f"finite.{name}",
            "entries",
            256**2,
            on(getattr(finite, name), lambda n: chain(math.isqrt(n))),
        )
        for name in ("stationary", "is_irreducible", "classes", "period", "spectral_gap")
    ],
    *[
        (f"finite.{name}", "entries", 256**2, on_a_chain(getattr(finite, name), *more))
        for name, more in [
            ("evolve", [100]),
            ("in_detailed_balance", []),
            ("autocorrelation_time", []),
        ]
    ],
    (
        "finite.total_variation",
        "states",
        10**4,
        lambda n: partial(finite.total_variation, *rng.dirichlet(np.ones(n), 2)),
    ),
    *[
        (name, "sites", 256, on(getattr(mc, name), grid, beta=0.4, rng=0))
        for name in SAMPLERS.split()
    ],
    *[
        (f.__name__, "sites", 4096, on(f, partial(grid, h=0.1), beta=0.3))
        for f in (mc.mean_field, mc.belief_propagation)
    ],
    ("scan", "temperatures", 10, lambda n: partial(scanned, n)),
    (
        "denoise",
        "pixels",
        256**2,
        on(mc.denoise, lambda n: pictures.add_noise(pictures.card(sides(n)[0]))),
    ),
    ("pictures.card", "pixels", 512**2, on(pictures.card, math.isqrt)),
    *[
        (f"pictures.{f.__name__}", "pixels", 512**2, on(f, lambda n: spins(*sides(n))))
        for f in (pictures.read, pictures.add_noise)
    ],
    *[
        (f.__name__, "dimensions", 30, on(f, lambda n: targets.gaussian(np.ones(n)), rng=0))
        for f in (mc.random_walk, mc.hmc, mc.nuts)
    ],
    (
        "check_gradient",
        "dimensions",
        100,
        lambda n: partial(mc.check_gradient, targets.gaussian(np.ones(n)), np.ones(n)),
    ),
    ("Target, Parameter", "dimensions", 30, sampled(named)),
    (
        "Target.from_sympy",
        "terms",
        10,
        sampled(lambda n: mc.Target.from_sympy(-polynomial(n), [X])),
    ),
    (
        "Target.log_density",
        "points",
        10**4,
        on(targets.banana().log_density, lambda n: rng.normal(size=(n, 2))),
    ),
    (
        "targets.gaussian",
        "entries",
        2500,
        sampled(lambda n: targets.gaussian(np.eye(math.isqrt(n)) + 0.5)),
    ),
    ("targets.mixture", "centres", 10, sampled(lambda n: targets.mixture(rng.normal(size=(n, 2))))),
    (
        "targets.negative_binomial",
        "counts",
        10,
        sampled(lambda n: targets.negative_binomial(np.ones(n))),
    ),
    (
        "targets.logistic_regression",
        "cases",
        1000,
        sampled(lambda n: targets.logistic_regression(rng.normal(size=(n, 10)), spins(n) > 0)),
    ),
    ("targets.ising", "sites", 256, sampled(lambda n: targets.ising(grid(n), beta=0.4))),
    *[
        (f"targets.{name}", "draws", 1000, partial(nuts_on, getattr(targets, name)()))
        for name in ("banana", "ring", "funnel", "two_modes", "eight_schools")
    ],
    *[
        (f.__name__, "draws", 40_000, on(f, series))
        for f in (
            mc.estimate,
            mc.ess,
            mc.rhat,
            mc.autocorrelation,
            mc.autocorrelation_time,
            mc.blocking,
        )
    ],
    ("jackknife", "draws", 40_000, on(partial(mc.jackknife, np.var), series)),
    ("Run.summary", "draws", 1000, lambda n: normal_run(n).summary),
    ("Run.to_arviz", "draws", 1000, lambda n: normal_run(n).to_arviz),
    ("System", "terms", 10, lambda n: lambda: mc.System(P**2 / 2 + polynomial(n), X, P).rates),
    (
        "System.from_lagrangian",
        "terms",
        10,
        lambda n: partial(mc.System.from_lagrangian, V**2 / 2 - polynomial(n), X, V),
    ),
    ("System.simulate", "steps", 10**4, simulation),
    (
        "legendre_transform",
        "terms",
        10,
        lambda n: partial(mc.legendre_transform, V**2 / 2 - polynomial(n), V, P),
    ),
    ("boltzmann.digits", "calls", 10, lambda n: lambda: [boltzmann.digits() for _ in range(n)]),
    ("boltzmann.fit_visible", "cases", 1500, on(boltzmann.fit_visible, cases)),
    *[
        (f"boltzmann.{f.__name__}", "cases", 1500, on(f, cases, rng=0))
        for f in (boltzmann.fit_restricted, boltzmann.fit_deep)
    ],
    *[
        (f"RestrictedMachine.{m}", "cases", 1500, fitted(boltzmann.fit_restricted, m))
        for m in ("log_likelihood", "gradient")
    ],
    *[
        (f"DeepMachine.{m}", "cases", 1500, fitted(boltzmann.fit_deep, m))
        for m in ("log_likelihood", "gradient", "infer", "lower_bound")
    ],
    (
        "RestrictedMachine.sample",
        "draws",
        100,
        on(boltzmann.fit_restricted(cases(200), steps=20).sample, int),
    ),
    *[
        (f"VisibleMachine.{m}", "cases", 1500, on(getattr(VISIBLE, m), lambda n: spins(n, 12)))
        for m in ("log_likelihood", "gradient")
    ],
    ("confirm", "numbers", 10**4, lambda n: partial(mc.confirm, "", np.ones(n), np.ones(n))),
    ("compare", "draws", 40_000, on(mc.compare, lambda n: {"x": (series(n), 0)})),
    (
        "Table, Estimate",
        "rows",
        100,
        lambda n: mc.Table(["x"], [[mc.Estimate(1, 0.1)]] * n)._repr_html_,
    ),
    ("check", "calls", 10, lambda n: lambda: [mc.check("law_after", np.dot) for _ in range(n)]),
    (
        "hint, solution, show",
        "calls",
        10,
        lambda n: (
            lambda: [
                (mc.hint("leapfrog"), mc.solution("leapfrog"), mc.show(mc.hmc)) for _ in range(n)
            ]
        ),
    ),
    *[
        (f"plots.{f.__name__}", "sites", 4096, lambda n, f=f: drawn(f, spins(*sides(n))))
        for f in (plots.lattice, plots.shades)
    ],
    ("plots.matrix", "entries", 256, lambda n: drawn(plots.matrix, chain(math.isqrt(n)))),
    ("plots.bonds", "sites", 36, lambda n: drawn(plots.bonds, grid(n), spins(*sides(n)))),
    ("plots.borders", "sites", 1024, lambda n: drawn(plots.borders, spins(*sides(n)))),
    (
        "plots.tiled",
        "pictures",
        20,
        lambda n: drawn(lambda ax, x: plots.shades(ax, plots.tiled(x, 2)), spins(n, 64)),
    ),
    (
        "plots.state_bars",
        "states",
        32,
        lambda n: drawn(
            plots.state_bars, mc.states(ring(n))[:, None], mc.probabilities(ring(n), beta=1)
        ),
    ),
    (
        "plots.against_exact",
        "draws",
        10**5,
        lambda n: drawn(plots.against_exact, spins(n), [-1, 1], [0.5, 0.5]),
    ),
    (
        "plots.estimates",
        "points",
        20,
        lambda n: drawn(plots.estimates, range(n), [mc.Estimate(1, 0.1)] * n),
    ),
    (
        "plots.intervals",
        "points",
        50,
        lambda n: drawn(plots.intervals, rng.normal(size=n), np.ones(n), 0),
    ),
    ("plots.scan", "temperatures", 10, lambda n: drawn(plots.scan, scanned(n), "energy")),
    (
        "plots.contours",
        "centres",
        10,
        lambda n: drawn(
            plots.contours, targets.mixture(rng.normal(size=(n, 2))).log_density, (-4, 4), (-4, 4)
        ),
    ),
    (
        "plots.trajectory",
        "steps",
        100,
        lambda n: drawn(plots.trajectory, rng.normal(size=(n, 2)).cumsum(0), True),
    ),
    (
        "plots.phase_surface",
        "trajectories",
        100,
        lambda n: drawn(plots.phase_surface, *rng.normal(size=(3, n, 20)), projection="3d"),
    ),
    *[(f"labs.{name}", "ticks a frame", 10, played(name)) for name in LABS],
    ("labs.trajectories", "ticks a frame", 10, played("trajectories", run=PATH)),
    (
        "labs.denoising, start",
        "pixels",
        512**2,
        on(mc.labs.denoising, lambda n: pictures.card(math.isqrt(n))),
    ),
]


def milliseconds(job: Job) -> float:
    with redirect_stdout(None):
        first = timeit.timeit(job, number=1)
        return 1000 * min(timeit.repeat(job, number=1, repeat=1 if first > 0.3 else 3))


if __name__ == "__main__":
    warnings.simplefilter("ignore", mc.SamplerWarning)
    print(f"{'milliseconds':<30}{'usual size':>22}{'÷ 10':>9}{'usual':>9}{'× 10':>9}{'growth':>8}")
    for name, unit, usual, make in ROWS:
        if any(word in name for word in sys.argv[1:] or [""]):
            times = [milliseconds(make(size)) for size in (usual // 10, usual, usual * 10)]
            figures = "".join(f"{each:9.1f}" for each in times)
            size = f"{usual:,} {unit}"
            print(f"{name:<30}{size:>22}{figures}{times[2] / times[1]:8.1f}", flush=True)
