import numpy as np
from numpy.random import RandomState

from mclib.coursework.personal.problem import Constants, Personal, Three
from mclib.validation import Array


def biased_metropolis(
    spins: Array,
    sites: Array,
    values: Array,
    u: Array,
    *,
    J: float,
    h: float,
    beta: float,
    a: float,
    b: float,
) -> Three:
    Q = {1: a, -1: b, 0: 1 - a - b}

    def ratio(x: Array, i: int, new: int) -> float:
        delta_H = (x[i] - new) * (J * (x[i - 1] + x[(i + 1) % len(x)]) + h)
        return np.exp(-beta * delta_H) * Q[x[i]] / Q[new]

    x, chances, energies = spins.copy(), [], []
    for i, new, uniform in zip(sites, values, u):
        chances.append(min(1, ratio(x, i, new)))
        if uniform < chances[-1]:
            x[i] = new
        energies.append(-J * x @ np.roll(x, 1) - h * x.sum())
    return ratio(np.array([-1, -1, -1]), 0, 1), float(np.mean(chances)), float(np.mean(energies))


def _data(rng: RandomState, constants: Constants) -> tuple[Array, ...]:
    a, b = constants["a"], constants["b"]
    values = rng.choice([1, -1, 0], 2000, p=[a, b, 1 - a - b])
    return rng.choice([-1, 0, 1], 10), rng.choice(10, 2000), values, rng.uniform(size=2000)


PROBLEM = Personal(
    "A biased proposal",
    r"""
Each spin of a ring is $-1$, $0$ or $+1$, with $H = -\sum_i (J x_i x_{i+1} + h x_i)$ and the inverse
temperature $\beta$. A move chooses a site uniformly, and proposes for it the value $+1$ with
probability $a$, $-1$ with probability $b$, and otherwise 0, whatever its value is now.

Run Metropolis-Hastings from the state `spins`. The random numbers have been drawn for you. Attempt
`t` proposes `values[t]` for the site `sites[t]`, and is accepted if `u[t]` is below the acceptance
probability $A = \min(1, r)$. A proposal that changes nothing has $A = 1$.

- **(a)** In the state with every spin $-1$, one spin is offered $+1$. Find $r$, with its Hastings
  factor.
- **(b)** Find the mean of $A$ over all the attempts of the run.
- **(c)** Record $H$ after each attempt, and find its mean.
""",
    biased_metropolis,
    {"J": (0.5, 1.1), "h": (-0.6, -0.1), "beta": (0.55, 0.9), "a": (0.5, 0.65), "b": (0.1, 0.2)},
    _data,
    {
        "no Hastings term": (" * Q[x[i]] / Q[new]", ""),
        "the Hastings term inverted": ("Q[x[i]] / Q[new]", "Q[new] / Q[x[i]]"),
        "the sign of Delta H": ("x[i] - new", "new - x[i]"),
        "a probability above 1": ("min(1, ratio(x, i, new))", "ratio(x, i, new)"),
        "rejections dropped": ("energies.append", "if uniform < chances[-1]: energies.append"),
    },
    "If the Hastings factor were left out, which distribution would this chain sample?",
    "Half: P(x) times the product over sites of the proposal's probability of x_i, or any equal "
    "form, such as a shifted h with a term in x_i^2. Half: a reason, "
    "such as that this law gives the faulty rule detailed balance.",
)
