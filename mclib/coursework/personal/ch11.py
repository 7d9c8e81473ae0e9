import numpy as np

from mclib.coursework.personal.problem import Personal, Three
from mclib.validation import Array


def waiting_times(times: Array, q: Array, *, a: float, b: float, s: float) -> Three:
    def log_posterior(u: Array | float, v: Array | float) -> Array:
        k = np.exp(u)
        z = [k * (np.log(t) - v) for t in times]
        return sum(u + each - np.exp(each) for each in z) + a * u - b * k - v**2 / (2 * s**2)

    rise = log_posterior(q[0], q[1]) - log_posterior(0.0, 0.0)
    slope = (log_posterior(q[0] + 1e-6, q[1]) - log_posterior(q[0] - 1e-6, q[1])) / 2e-6
    u, v = np.meshgrid(np.linspace(-1.5, 2, 141), np.linspace(-1.5, 2, 141))
    weights = np.exp(log_posterior(u, v))
    return float(rise), float(slope), np.sum(weights * np.exp(u)) / weights.sum()


PROBLEM = Personal(
    "Waiting times",
    r"""
The array `times` holds independent waiting times, with the Weibull density

$$
P(t \mid k, \lambda) = \frac{k}{\lambda} \Big( \frac{t}{\lambda} \Big)^{k - 1} e^{-(t/\lambda)^k} .
$$

The prior density of $k$ is proportional to $k^{a - 1} e^{-b k}$. Independently, $\ln \lambda$ has a
Gaussian prior with mean 0 and standard deviation $s$. Let $\pi$ be the posterior density of
$q = (\ln k, \ln \lambda)$.

- **(a)** Find $\ln \pi(q) - \ln \pi(0, 0)$ at the array `q`.
- **(b)** Find the slope of $\ln \pi$ in its first coordinate, at `q`.
- **(c)** Find the posterior mean of $k$ by quadrature. A grid from $-1.5$ to 2 in each coordinate,
  with a spacing of 0.025, is enough.
""",
    waiting_times,
    {"a": (1.5, 3.5), "b": (0.5, 1.5), "s": (0.4, 0.9)},
    lambda rng, _: (1.4 * rng.weibull(1.5, 30), rng.uniform(0.2, 0.7, 2)),
    {
        "a missing Jacobian": ("a * u", "(a - 1) * u"),
        "an extra Jacobian": ("a * u", "a * u + v"),
        "no prior": (" + a * u - b * k - v**2 / (2 * s**2)", ""),
        "the mean of the logs": (
            "np.sum(weights * np.exp(u)) / weights.sum()",
            "np.exp(np.sum(weights * u) / weights.sum())",
        ),
    },
    "One of the two priors needed a Jacobian, and the other did not. Why? Which way would leaving "
    "it out move (c)?",
    "Half: the prior of k is a density in k, and dk = k d(ln k); the other is already a density in "
    "ln lambda. Half: without the factor k, small values gain weight and (c) falls.",
)
