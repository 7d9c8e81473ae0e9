import numpy as np
from numpy.random import RandomState

from mclib.coursework.personal.problem import Constants, Personal, Three
from mclib.validation import Array


def one_tree(q: Array, p: Array, directions: Array, *, k: float, eps: float) -> Three:
    def step(q: Array, p: Array, eps: float) -> tuple[Array, Array]:
        p = p - eps / 2 * np.array([q[0], k * np.tanh(q[1])])
        q = q + eps * p
        return q, p - eps / 2 * np.array([q[0], k * np.tanh(q[1])])

    def energy(q: Array, p: Array) -> float:
        return q[0] ** 2 / 2 + k * np.log(np.cosh(q[1])) + p @ p / 2

    def turns(points: list[tuple[Array, Array]]) -> bool:
        gap = points[-1][0] - points[0][0]
        return min(gap @ points[0][1], gap @ points[-1][1]) < 0

    path, weight, mean = [(q, p)], 1.0, q[0]
    for direction in directions:
        half = [path[-1] if direction > 0 else path[0]]
        for _ in path:
            half.append(step(*half[-1], direction * eps))
        half = half[1:][::direction]
        sizes = [2**j for j in range(1, len(half).bit_length())]
        if any(turns(half[i : i + size]) for size in sizes for i in range(0, len(half), size)):
            break
        weights = np.exp([energy(q, p) - energy(*point) for point in half])
        A = min(1, weights.sum() / weight)
        mean += A * (weights @ [point[0][0] for point in half] / weights.sum() - mean)
        path, weight = path + half if direction > 0 else half + path, weight + weights.sum()
        if turns(path):
            break
    return step(q, p, eps)[0][1], weight, mean


def _start(rng: RandomState, constants: Constants) -> tuple[Array, ...]:
    """Most starts give a tree in which the smaller subtrees never matter, so look for one."""
    careless = PROBLEM.with_slip("subtrees not tested")
    for _ in range(300):
        data = rng.uniform(0.05, 0.3, 2), rng.uniform(1.2, 2, 2), rng.choice([-1, 1], 10)
        if abs(one_tree(*data, **constants)[1] - careless(*data, **constants)[1]) > 0.1:
            break
    return data


PROBLEM: Personal = Personal(
    "One tree of NUTS",
    r"""
The potential is $V = q_1^2/2 + k \ln \cosh q_2$, and the masses are 1. Build one trajectory of NUTS
from the arrays `q` and `p`, with leapfrog steps (half a kick, a drift, half a kick) of size `eps`.
The first doubling adds one point, the second two, the third four, and so on. Doubling number `d`,
counted from 0, goes forwards in time if `directions[d]` is $+1$, and backwards if it is $-1$.

A stretch makes a U-turn if $(q_\text{last} - q_\text{first}) \cdot p < 0$ for the momentum at
either of its ends, where first and last are in order of time. Use this test alone. If the new half
turns, or any of its halves, quarters and so on down to pairs, drop that half and stop. Otherwise
keep it, and stop if the whole trajectory turns. Point $t$ has the weight $e^{-(H_t - H_0)}$, where
$H_0$ is the energy of the start.

- **(a)** Find $q_2$, the second coordinate, one step forwards from the start.
- **(b)** Find the total weight of all the points kept, the start included.
- **(c)** The draw moves into each kept half with the probability $\min(1, \text{new weight} /
  \text{old weight})$, and then picks a point of that half by weight. Given this trajectory, find
  the exact mean of the draw's $q_1$.
""",
    one_tree,
    {"k": (25.0, 40.0), "eps": (0.12, 0.2)},
    _start,
    {
        "a share of the total": ("/ weight)", "/ (weight + weights.sum()))"),
        "subtrees not tested": ("for size in sizes", "for size in sizes[-1:]"),
        "both ends at once": ("min(gap", "max(gap"),
    },
    "Why must a new half be dropped when one of its subtrees turns, although its points have good "
    "energies?",
    "Half: a start inside that subtree would have stopped before building the whole set. Half: so "
    "its points would not be equally likely to produce the set, which the proof needs.",
)
