"""Exercises on HMC with real data."""

import numpy as np
import sympy as sp
from numpy.random import Generator

import mclib as mc
from mclib.exercises.exercise import Exercise
from mclib.exercises.probes.densities import as_log_density
from mclib.exercises.probes.formulas import as_formula
from mclib.exercises.probes.measurements import Truth, by_repeating
from mclib.validation import Array


def poisson_posterior(q: Array, counts: Array) -> tuple[float, Array]:
    mu = np.exp(q[0])
    log_density = counts.sum() * q[0] - len(counts) * mu - q[0] ** 2 / 8
    return log_density, np.array([counts.sum() - len(counts) * mu - q[0] / 4])


def log_scale_prior(u: sp.Expr, a: sp.Expr, b: sp.Expr) -> sp.Expr:
    return a * u - b * sp.exp(u)


def coin_posterior(q: Array, heads: int, tails: int) -> tuple[float, Array]:
    theta = 1 / (1 + np.exp(-q[0]))
    log_density = (heads + 1) * np.log(theta) + (tails + 1) * np.log(1 - theta)
    return log_density, np.array([(heads + 1) * (1 - theta) - (tails + 1) * theta])


def chance_of_none(rng: Generator) -> mc.Estimate:
    target = mc.targets.negative_binomial([156, 63, 29, 8, 4, 1, 1])
    run = mc.hmc(target, step_size=0.08, steps=6, start=[-0.4, 0.2], rng=rng)
    mu, r = np.exp(run["q"][..., 0]), np.exp(run["q"][..., 1])
    return mc.estimate((r / (r + mu)) ** r)


def _poisson(u: float, counts: Array) -> float:
    return poisson_posterior(np.array([u]), counts)[0]


def _coin(u: float, heads: int, tails: int) -> float:
    return coin_posterior(np.array([u]), heads, tails)[0]


def _chance_of_none() -> Truth:
    axes = np.linspace(-1.1, 0.3, 80), np.linspace(-2, 6, 200)
    grid = np.stack(np.meshgrid(*axes), axis=-1)
    log_density = mc.targets.negative_binomial([156, 63, 29, 8, 4, 1, 1]).log_density(grid)
    weights = np.exp(log_density - log_density.max())
    mu, r = np.exp(grid[..., 0]), np.exp(grid[..., 1])
    chance = (r / (r + mu)) ** r
    mean = np.average(chance, weights=weights)
    rivals = {
        "the Poisson chance": np.average(np.exp(-mu), weights=weights),
        "mu and r swapped": np.average((mu / (r + mu)) ** mu, weights=weights),
    }
    spread = np.sqrt(np.average((chance - mean) ** 2, weights=weights))
    return Truth(mean, spread, rivals=rivals)


EXERCISES = [
    Exercise(
        poisson_posterior,
        as_log_density(
            poisson_posterior,
            [(np.array([0, 2, 1]),), (np.array([3, 0, 0, 7, 1, 2]),)],
            {
                "an extra Jacobian": lambda u, counts: _poisson(u, counts) + u,
                "V for ln pi": lambda u, counts: -_poisson(u, counts),
                "no prior": lambda u, counts: _poisson(u, counts) + u**2 / 8,
                "the prior's width": [
                    lambda u, counts, k=k: _poisson(u, counts) + u**2 / 8 - u**2 / k
                    for k in (2, 4, 16, 32)
                ],
                "mu counted once": lambda u, counts: _poisson(u, counts.sum(keepdims=True)),
            },
        ),
        hints=(
            "With $u = \\ln \\mu$, one count contributes $y u - e^u$, apart from a constant.",
            "The prior adds $-u^2/8$. It is already a density for $u$, so there is no Jacobian. "
            "Return the gradient as an array with one entry.",
        ),
        explanation=(
            r"The log likelihood is $u \sum y - N e^u$, and the prior adds $-u^2/(2 \cdot 2^2)$. "
            r"The terms $\ln y!$ do not involve $u$ and can go. The gradient vanishes close to "
            r"$e^u = \bar y$, pulled a little towards $u = 0$ by the prior."
        ),
    ),
    Exercise(
        log_scale_prior,
        as_formula(
            log_scale_prior,
            {
                "a missing Jacobian": lambda u, a, b: log_scale_prior(u, a - 1, b),
                "an extra Jacobian": lambda u, a, b: log_scale_prior(u, a + 1, b),
                "the Jacobian inverted": lambda u, a, b: log_scale_prior(u, a - 2, b),
                "a density for its log": lambda u, a, b: sp.exp(log_scale_prior(u, a, b)),
            },
            domains={"u": (-1.5, -0.2, 0.6, 1.3)},
            up_to_a_constant_in="u",
        ),
        hints=(
            "The same probability lies in $dr$ as in $du$, so $\\pi(u) = \\pi(r) \\, dr/du$.",
            "With $r = e^u$, the Jacobian adds $u$ to the log density.",
        ),
        explanation=(
            "Substituting $r = e^u$ gives $(a - 1) u - b e^u$, and the Jacobian $dr/du = e^u$ "
            "adds one more $u$. Without it you would be using a Gamma prior with $a - 1$ in "
            r"place of $a$, which for $a \le 1$ cannot even be normalised."
        ),
    ),
    Exercise(
        coin_posterior,
        as_log_density(
            coin_posterior,
            [(3, 1), (2, 9)],
            {
                "a missing Jacobian": lambda u, heads, tails: _coin(u, heads - 1, tails - 1),
                "an extra Jacobian": lambda u, heads, tails: _coin(u, heads + 1, tails + 1),
                "the Jacobian inverted": lambda u, heads, tails: _coin(u, heads - 2, tails - 2),
            },
        ),
        hints=(
            "The prior is flat in $\\theta$, but the sampler moves in $q$. What is $d\\theta/dq$?",
            r"$d\theta/dq = \theta (1 - \theta)$. It is needed twice: as a Jacobian in the "
            "density, and for the chain rule in the gradient.",
        ),
        explanation=(
            r"The Jacobian $\theta (1 - \theta)$ adds one to each of the two counts. The broken "
            r"gradient was also a derivative with respect to $\theta$ and not $q$. A gradient "
            "check finds that second fault, but never the first: a density without its Jacobian "
            "is a perfectly good density for some other model."
        ),
    ),
    Exercise(
        chance_of_none,
        by_repeating(_chance_of_none, largest_error=0.001),
        hints=(
            "Put $y = 0$ into the negative binomial. That gives one probability for each draw of "
            r"$(\mu, r)$.",
            r"The draws are logarithms. Work out $(r/(r + \mu))^r$ for each, and give the (chain, "
            "draw) array to `mc.estimate`.",
        ),
        explanation=(
            "A prediction is an average over the posterior, so work it out for every draw and "
            "then take the mean. Two uncertainties must be kept apart: the spread over draws, "
            "about 0.03, is what the data leave open, and the error of the mean is what a longer "
            "run would remove."
        ),
    ),
]
