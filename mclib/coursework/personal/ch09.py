import numpy as np

from mclib.coursework.personal.problem import Personal, Three
from mclib.validation import Array


def fast_particle(q: Array, p: Array, steps: int, *, c: float, k: float, eps: float) -> Three:
    def hamiltonian(q: Array, p: Array) -> float:
        return c * np.sqrt(c**2 + p @ p) + q @ q / 2 + k * q[0] ** 4 / 4

    def force(q: Array) -> Array:
        return -q - np.array([k * q[0] ** 3, 0])

    start, positions, errors = hamiltonian(q, p), [], []
    for _ in range(steps):
        half = p + eps / 2 * force(q)
        before, q = q, q + eps * c * half / np.sqrt(c**2 + half @ half)
        p = half + eps / 2 * force(q)
        positions.append(before[0])
        errors.append(abs(hamiltonian(q, p) - start))
    return positions[1], q[0], max(errors) / eps**2


PROBLEM = Personal(
    "Leapfrog near the speed of light",
    r"""
A particle in a plane has the position $q = (q_1, q_2)$, the momentum $p$, and

$$
H = c \sqrt{c^2 + p \cdot p} + \tfrac12\, q \cdot q + \tfrac14 k q_1^4 .
$$

From the arrays `q` and `p`, take `steps` leapfrog steps of size $\varepsilon$, your `eps`. Each is
half a kick, a drift and half a kick. The drift uses the velocity that Hamilton's equations give.

- **(a)** Find $q_1$, the first coordinate, after one step.
- **(b)** Find $q_1$ after all the steps.
- **(c)** Find the largest value of $|H - H_\text{start}| / \varepsilon^2$ at the end of a step.
""",
    fast_particle,
    {"c": (1.0, 2.0), "k": (0.5, 1.5), "eps": (0.1, 0.25)},
    lambda rng, _: (rng.uniform(0.7, 1.4, 2), rng.uniform(-1.5, 1.5, 2), 50),
    {
        "the force's sign": ("+ eps / 2 * force", "- eps / 2 * force"),
        "a stale gradient": ("half + eps / 2 * force(q)", "half + eps / 2 * force(before)"),
        "p for the velocity": ("c * half / np.sqrt(c**2 + half @ half)", "half"),
        "H between steps": ("hamiltonian(q, p) - start", "hamiltonian(q, half) - start"),
    },
    "This kinetic energy is not quadratic. Is your integrator still reversible, and does it still "
    "preserve volume? Give a reason for each.",
    "Half: reversible, since K is even in p and the step is symmetric. Half: it preserves volume, "
    "since each kick and drift is a shear that moves one variable by a function of the other.",
)
