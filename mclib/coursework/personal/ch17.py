import numpy as np
from numpy.random import RandomState

from mclib.coursework.personal.problem import Constants, Personal, Three
from mclib.validation import Array


def three_value_field(J: Array, h: Array, phi: Array, *, D: float, c: float, beta: float) -> Three:
    A, values = beta * (J + c * np.eye(len(h))), np.array([-1, 0, 1])

    def weights(phi: Array) -> Array:
        return np.exp(np.outer(A @ phi + beta * h, values) - beta * (D + c / 2) * values**2)

    def log_density(phi: Array) -> float:
        return -phi @ A @ phi / 2 + np.log(weights(phi).sum(axis=1)).sum()

    P = weights(phi) / weights(phi).sum(axis=1, keepdims=True)
    m = P @ values
    energy = -m @ J @ m / 2 - h @ m + D * np.sum(P @ values**2)
    return log_density(phi) - log_density(0 * phi), float(np.linalg.norm(A @ (m - phi))), energy


def _model(rng: RandomState, _: Constants) -> tuple[Array, ...]:
    upper = np.triu(rng.uniform(-0.28, 0.28, (8, 8)), 1)
    return upper + upper.T, rng.uniform(-1, 1, 8), rng.normal(size=8)


PROBLEM = Personal(
    "The Gaussian trick with three values",
    r"""
Each spin is $-1$, $0$ or $+1$. `J` is a symmetric matrix with a zero diagonal, `h` is a vector, and

$$
H = -\tfrac12\, x \cdot J x - h \cdot x + D \sum_i x_i^2 .
$$

The spins follow the Boltzmann distribution at the inverse temperature $\beta$. Given the spins, the
field $\phi$ is Gaussian with mean $x$ and covariance $A^{-1}$, where $A = \beta (J + cI)$. Let
$\pi(\phi)$ be the density of the field, with the spins summed out. Beware that $x_i^2$ is no longer
a constant.

- **(a)** Find $\ln \pi(\phi) - \ln \pi(0)$ at the array `phi`.
- **(b)** Find the length of the gradient of $\ln \pi$ there.
- **(c)** Find the mean of $H$, given that the field is `phi`.
""",
    three_value_field,
    {"D": (0.2, 1.0), "c": (2.0, 3.0), "beta": (0.55, 0.95)},
    _model,
    {
        "the shift not cancelled": ("(D + c / 2)", "D"),
        "the chain rule": ("A @ (m - phi)", "m - A @ phi"),
        "a mean squared": ("P @ values**2", "m**2"),
    },
    r"Which of these change when $c$ is raised: the law of the spins, the law of $\phi$, and the "
    "efficiency of HMC? Explain.",
    "Half: the spins' law does not, since the field is added after it. Half: the field's Gaussians "
    "narrow and part into islands, so HMC crosses between them more rarely.",
)
