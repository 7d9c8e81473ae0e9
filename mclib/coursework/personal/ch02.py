import numpy as np

from mclib.coursework.personal.problem import Personal, Three
from mclib.validation import Array


def three_value_law(h: Array, *, J: float, D: float, beta: float) -> Three:
    x = np.array(list(np.ndindex(*[3] * len(h)))) - 1
    H = -J * (x * np.roll(x, -1, 1)).sum(axis=1) - x @ h + D * (x**2).sum(axis=1)
    weights = np.exp(-beta * H)
    two_zeros = (x == 0).sum(axis=1) == 2
    return np.log(weights[-1]), np.log(weights.sum()), weights[two_zeros].sum() / weights.sum()


PROBLEM = Personal(
    "Spins with three values",
    r"""
A ring has one spin for each entry of the array `h`, and each spin is $-1$, $0$ or $+1$:

$$
H = \sum_i \big( -J x_i x_{i+1} - h_i x_i + D x_i^2 \big) .
$$

The spins follow the Boltzmann distribution at the inverse temperature $\beta$.

- **(a)** Find $\ln [P(\text{all } {+1}) / P(\text{all } 0)]$.
- **(b)** Find $\ln Z$.
- **(c)** Find the probability that exactly two spins are 0.
""",
    three_value_law,
    {"J": (0.5, 1.5), "D": (0.2, 1.2), "beta": (0.55, 0.95)},
    lambda rng, _: (rng.uniform(-1, 1, 7),),
    {
        "beta for T": ("-beta * H", "-H / beta"),
        "no beta": ("-beta * H", "-H"),
        "the exponent's sign": ("-beta * H", "beta * H"),
        "no wrap-around": ("x * np.roll(x, -1, 1)", "x[:, 1:] * x[:, :-1]"),
        "not normalised": (" / weights.sum()", ""),
    },
    r"Your ring has 7 spins. What does the answer to (c) tend to as $\beta \to 0$? Explain why it "
    "then exceeds the probability that no spin is 0, whatever the constants.",
    "Half: all states become equally likely, so for 7 spins it is 21 × 2^5 / 3^7 = 0.307. Half: "
    "672 states have two zeros and only 128 have none, and energy no longer matters.",
)
