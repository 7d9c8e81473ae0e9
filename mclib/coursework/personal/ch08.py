import numpy as np

from mclib.coursework.personal.problem import Personal, Three
from mclib.validation import Array


def odd_pendulum(q: float, p: float, *, a: float, b: float, k: float) -> Three:
    from scipy.integrate import solve_ivp

    def rates(_: float, state: Array) -> list[float]:
        q, p = state
        velocity = (p - b * q**2) / (1 + a * q**2)
        return [velocity, a * q * velocity**2 + 2 * b * q * velocity - k * np.sin(q)]

    H = (p - b * q**2) ** 2 / (2 * (1 + a * q**2)) + k * (1 - np.cos(q))
    path = solve_ivp(rates, (0, 3), [q, p], method="DOP853", rtol=1e-11, atol=1e-11)
    return H, rates(0, np.array([q, p]))[1], path.y[0, -1]


PROBLEM = Personal(
    "An odd pendulum",
    r"""
A system with one coordinate has the Lagrangian

$$
\mathcal{L} = \tfrac12 (1 + a q^2)\, \dot q^2 + b q^2 \dot q - k (1 - \cos q) .
$$

At time 0 its position and momentum are the numbers `q` and `p`. You may use SymPy and SciPy. If you
use `solve_ivp`, set its `rtol` and `atol` to $10^{-10}$.

- **(a)** Find the value of the Hamiltonian.
- **(b)** Find $\dot p$ at time 0.
- **(c)** Find $q$ at time 3.
""",
    odd_pendulum,
    {"a": (0.3, 1.3), "b": (0.2, 0.8), "k": (1.0, 2.5)},
    lambda rng, _: (rng.uniform(0.6, 1.2), rng.uniform(-1, -0.3)),
    {
        "the potential's sign": ("+ k * (1 -", "- k * (1 -"),
        "the force's sign": ("- k * np.sin(q)", "+ k * np.sin(q)"),
        "the kinetic term's force": ("a * q * velocity**2 + 2 * b * q * velocity ", ""),
    },
    r"Start with a given $q$ and $\dot q$. Does the constant $b$ change the motion $q(t)$? Does it "
    "change $p(t)$? Explain.",
    "Half: no, since the term is the time derivative of b q^3 / 3 and adds only a constant to the "
    "action; or it cancels in the Euler-Lagrange equation. Half: yes, p gains b q^2.",
)
