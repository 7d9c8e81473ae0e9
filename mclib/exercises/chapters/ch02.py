"""Exercises on the Boltzmann distribution."""

from typing import Any

import numpy as np
import sympy as sp
from numpy.random import Generator

import mclib as mc
from mclib.exercises.exercise import Exercise
from mclib.exercises.probes.cases import on_cases
from mclib.exercises.probes.formulas import as_formula
from mclib.exercises.probes.measurements import Truth, by_repeating
from mclib.validation import Array


def boltzmann_probabilities(energies: Array, beta: float) -> Array:
    weights = np.exp(-beta * (energies - energies.min()))
    return weights / weights.sum()


def triangle_z(beta: sp.Expr, J: sp.Expr) -> sp.Expr:
    return 2 * sp.exp(3 * beta * J) + 6 * sp.exp(-beta * J)


def log_z_from_levels(levels: Array, counts: Array, beta: float) -> float:
    exponents = np.log(counts) - beta * levels
    largest = exponents.max()
    return largest + np.log(np.sum(np.exp(exponents - largest)))


def low_energy_share(rng: Generator) -> tuple[float, float]:
    model = mc.Ising.lattice((4, 4))
    states = rng.choice([-1, 1], size=(10_000, 4, 4))
    low = model.energy(states) <= -8
    return low.mean(), low.std() / np.sqrt(len(low))


def _spectra(rng: Generator) -> list[tuple[Any, ...]]:
    pair, spread = np.array([0.0, 1.0]), rng.normal(size=7)
    return [
        (pair, 2.0),
        (spread, 0.4),
        (spread, 3.0),
        (pair - 800, 2.0),
        (spread + 900, 1.5),
        (1000 * pair, 2.0),
    ]


def level_cases(rng: Generator) -> list[tuple[Any, ...]]:
    """Levels, how many states each has, and beta: mild ones first, then some that overflow."""
    return [(levels, rng.integers(2, 9, len(levels)), beta) for levels, beta in _spectra(rng)]


def _weights(energies: Array, beta: float) -> Array:
    return np.exp(-beta * energies)


def _unshifted(energies: Array, beta: float) -> Array:
    weights = _weights(energies, beta)
    return weights / weights.sum()


def _low_share() -> Truth:
    def share(periodic: bool = True, top: float = -8) -> float:
        levels, counts = mc.density_of_states(mc.Ising.lattice((4, 4), periodic=periodic))
        return counts[levels <= top].sum() / counts.sum()

    exact = share()
    rivals = {"no wrap-around": share(periodic=False), "the last level left out": share(top=-9)}
    return Truth(exact, np.sqrt(exact * (1 - exact)), rivals=rivals)


EXERCISES = [
    Exercise(
        boltzmann_probabilities,
        on_cases(
            boltzmann_probabilities,
            _spectra,
            {
                "overflow in Z": [_unshifted, lambda E, b: _unshifted(E - E.max(), b)],
                "not normalised": [_weights, lambda E, b: _weights(E - E.min(), b)],
                "the exponent's sign": [
                    lambda E, b: boltzmann_probabilities(-E, b),
                    lambda E, b: _unshifted(E, -b),
                    lambda E, b: _unshifted(E - E.min(), -b),
                ],
                "beta for T": lambda E, b: boltzmann_probabilities(E, 1 / b),
                "no beta": lambda E, b: boltzmann_probabilities(E, 1.0),
            },
        ),
        hints=(
            "Adding one constant to every energy changes no probability. Which constant keeps "
            "every weight at or below 1?",
            "Subtract `energies.min()` before you exponentiate, then divide by the sum.",
        ),
        explanation=(
            "Measured from the lowest energy, the largest weight is exactly 1. Nothing can "
            "overflow, and the sum cannot be 0. A weight that underflows belongs to a state "
            "whose probability is below $10^{-300}$."
        ),
    ),
    Exercise(
        triangle_z,
        as_formula(
            triangle_z,
            {
                "degeneracy ignored": lambda b, J: sp.exp(3 * b * J) + sp.exp(-b * J),
                "mirror states missed": lambda b, J: triangle_z(b, J) / 2,
                "the exponent's sign": lambda b, J: triangle_z(-b, J),
                "bonds doubled": lambda b, J: triangle_z(b, 2 * J),
                "no beta": lambda b, J: triangle_z(1, J),
                "independent bonds": lambda b, J: (2 * sp.cosh(b * J)) ** 3,
            },
            domains={"J": (-1.1, -0.3, 0.6, 1.0)},
        ),
        hints=(
            "There are eight states and only two energies.",
            "Either all three spins agree, or one differs from the other two. Count the "
            "satisfied bonds in each case.",
        ),
        explanation=(
            "Two states have all spins alike and $H = -3J$. In the other six, one spin differs: "
            "two bonds are broken and $H = J$. For $J < 0$ those six are the ground states, "
            "which is frustration again."
        ),
    ),
    Exercise(
        log_z_from_levels,
        on_cases(
            log_z_from_levels,
            level_cases,
            {
                "overflow in Z": [
                    lambda E, g, b: np.log(g @ _weights(E, b)),
                    lambda E, g, b: np.log(g @ _weights(E - E.max(), b)) - b * E.max(),
                ],
                "the exponent's sign": lambda E, g, b: log_z_from_levels(-E, g, b),
                "degeneracy ignored": [
                    lambda E, g, b: log_z_from_levels(E, g**0, b),
                    lambda E, g, b: np.log(_weights(E, b).sum()),
                ],
                "counts in the exponent": [
                    lambda E, g, b: log_z_from_levels(g * E, g**0, b),
                    lambda E, g, b: log_z_from_levels(E, np.exp(g), b),
                ],
                "the shift not restored": [
                    lambda E, g, b, k=k, shift=shift: (
                        log_z_from_levels(E, g, b) - k * shift(E, g, b)
                    )
                    for k in (1, 2)
                    for shift in (
                        lambda E, g, b: -b * E.min(),
                        lambda E, g, b: (1 - b) * E.min(),  # restored without its beta
                        lambda E, g, b: np.max(np.log(g) - b * E),
                    )
                ],
            },
        ),
        hints=(
            r"Try it at $\beta = 0$, where $Z$ is the number of states. Then try a level of "
            "$-800$.",
            r"Write each term as $e^{a}$ with $a = \ln g - \beta E$, and take the largest $a$ "
            "outside the logarithm.",
        ),
        explanation=(
            "The sum runs over states, so each level counts $g(E)$ times. With "
            r"$a = \ln g - \beta E$, the identity "
            r"$\ln \sum e^{a} = a_{\max} + \ln \sum e^{a - a_{\max}}$ leaves no exponent above 0."
        ),
    ),
    Exercise(
        low_energy_share,
        by_repeating(_low_share, largest_error=0.005),
        hints=(
            "`rng.choice([-1, 1], size=(N, 4, 4))` draws $N$ states, and `model.energy` takes "
            "the whole stack.",
            "The share is the mean of $N$ independent zeros and ones. Its error is their "
            r"standard deviation over $\sqrt{N}$.",
        ),
        explanation=(
            r"Each draw is a coin toss with probability $f \approx 0.136$, so the error is "
            r"$\sqrt{f(1 - f)/N}$, and about 5,000 draws reach the target. Uniform sampling works "
            "here because the states in question are common. It is the rare ones that it cannot "
            "find."
        ),
    ),
]
