import numpy as np
from numpy.random import RandomState

from mclib.coursework.personal.problem import Constants, Personal, Three
from mclib.validation import Array


def log_mean_error(x: Array, *, c: float, window: int, length: int) -> Three:
    f = np.exp(c * x)
    d = f - f.mean()
    tau = 0.5 + sum(d[:-t] @ d[t:] for t in range(1, window + 1)) / (d @ d)
    k = len(f) // length
    blocks = f[: k * length].reshape(k, length).mean(axis=1)
    without = np.log((blocks.sum() - blocks) / (k - 1))
    return np.log(f.mean()), float(tau), np.sqrt((k - 1) * without.var())


def _chain(rng: RandomState, _: Constants) -> tuple[Array]:
    x = rng.normal(size=6000)
    for t in range(1, len(x)):
        x[t] = 0.9 * x[t - 1] + 0.44 * x[t]
    return (x,)


PROBLEM = Personal(
    "The error of a logarithm",
    r"""
`x` holds the draws of one warmed-up chain. Let $f_t = e^{c x_t}$, with the mean $\bar f$, and let
$d_t = f_t - \bar f$. We want $\ln \bar f$ and its error.

- **(a)** Find $\ln \bar f$.
- **(b)** Estimate $\rho_t$ as $\sum_s d_s d_{s+t} / \sum_s d_s^2$, where each sum has all the terms
  that exist. Find $\tau = \frac12 + \sum_t \rho_t$, with $t$ running from 1 to your `window`,
  inclusive.
- **(c)** Cut the draws into as many whole blocks of your `length` as will fit, and drop those left
  over at the end. Find the jackknife error of $\ln \bar f$ from these blocks.
""",
    log_mean_error,
    {"c": (0.4, 1.2), "window": (30, 70), "length": (120, 280)},
    _chain,
    {
        "the mean of the logs": ("np.log(f.mean())", "np.log(f).mean()"),
        "the lag-zero term": ("tau = 0.5", "tau = 1"),
        "the other tau": ("float(tau)", "2 * tau"),
        "interleaved blocks": ("(k, length).mean(axis=1)", "(length, k).mean(axis=0)"),
        "the jackknife's factor": ("(k - 1) * without", "without"),
    },
    "Is your block length long enough? Say how you judge, and which way the error in (c) would be "
    "wrong if it were not.",
    "Half: a block must be many times tau, and here it is over ten times tau; or the error is "
    "seen to level off with the length. Half: short blocks stay correlated, so it is too small.",
)
