import numpy as np

from mclib.coursework.personal.problem import Personal, Three
from mclib.validation import Array


def drifting_walker(E: Array, *, a: float, b: float, beta: float) -> Three:
    n = len(E)
    W = np.zeros((n, n))
    for i in range(n):
        for j, chance in ((i + 1) % n, a), ((i - 1) % n, b):
            W[i, j] = chance / (1 + np.exp(beta * (E[j] - E[i])))
    W += np.diag(1 - W.sum(axis=1))
    values, vectors = np.linalg.eig(W.T)
    P = vectors[:, values.real.argmax()].real
    P = P / P.sum()
    return W[0, 0], float(P @ E), 1000 * (P[0] * W[0, 1] - P[1] * W[1, 0])


PROBLEM = Personal(
    "A walker in a wind",
    r"""
Sites $0, 1, \dots, n - 1$ form a ring, and site $i$ has the energy `E[i]`. At each step a walker at
$i$ tries $j = i + 1$ with probability $a$, tries $j = i - 1$ with probability $b$, and otherwise
rests. A try succeeds with probability $1 / [1 + e^{\beta (E_j - E_i)}]$. If it fails, the walker
stays.

- **(a)** Find the probability that a walker at site 0 is there one step later.
- **(b)** Find the walker's mean energy in the long run.
- **(c)** In the long run, find the mean number of moves from 0 to 1, less those from 1 to 0, in
  1000 steps.
""",
    drifting_walker,
    {"a": (0.45, 0.65), "b": (0.1, 0.3), "beta": (1.1, 1.9)},
    lambda rng, _: (rng.uniform(0, 2, 6),),
    {
        "the sign of Delta H": ("E[j] - E[i]", "E[i] - E[j]"),
        "rows for columns": ("W.T", "W"),
        "not normalised": ("P / P.sum()", "np.abs(P)"),
        "Boltzmann assumed": ("vectors[:, values.real.argmax()].real", "np.exp(-beta * E)"),
    },
    "Does this chain have a stationary distribution, and is it in detailed balance? Use your "
    "answer to (c).",
    "Half: it is finite and irreducible, so it has exactly one. Half: (c) is not zero, so there is "
    "a net flow round the ring, which detailed balance forbids. It is sufficient, not necessary.",
)
