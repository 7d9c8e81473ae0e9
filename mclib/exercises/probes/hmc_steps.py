"""Judge one HMC transition, from the outside.

Where there is no force, a trajectory is a straight line and shows its momentum. The same generator
state then gives the same momentum in a real potential, so the trajectory and its Delta H are known.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from mclib.exercises.answer import Answer, ChangedInput
from mclib.exercises.exercise import Probe
from mclib.exercises.probes import features
from mclib.exercises.probes.cases import Function, Rivals, brief, forms
from mclib.exercises.probes.readers import numbers
from mclib.exercises.verdict import Wrong
from mclib.validation import Array

# One landscape serves every test, so that a jitted answer compiles once. Near the origin it is a
# Gaussian. Far away are level shelves, on which any move from the centre changes V by a set amount.
SD = np.array([0.5, 0.6, 0.7, 0.8, 0.9, 1.0])
PRECISION = 1 / SD**2
RISES = (-1.0, 0.0, 1.0, math.nan)
FAR = 1000.0


class Setting(NamedTuple):
    step_size: float
    steps: int
    calls: int


GENTLE = Setting(0.2, 3, 400)  # even a bad integrator gets some trajectories accepted
HARSH = Setting(0.7, 2, 4000)  # even leapfrog gets many rejected


def potential(q: Array) -> float:
    if not FAR / 2 < q[0] < FAR * len(RISES) + FAR / 2:
        return (PRECISION * q * q).sum() / 2
    shelf = round(q[0] / FAR)
    return 0.0 if q[0] == shelf * FAR else RISES[shelf - 1]


def grad_potential(q: Array) -> Array:
    return PRECISION * q * (q[0] < FAR / 2)


def _ends(
    answer: Answer, starts: Array, setting: Setting, seeds: Array, V: Function = potential
) -> Array:
    read, rest = numbers(SD.shape), (V, grad_potential, setting.step_size, setting.steps)
    try:
        return np.array(
            [answer(q, *rest, np.random.default_rng(s), read=read) for q, s in zip(starts, seeds)]
        )
    except ChangedInput as changed:
        evidence = f"The trajectory overwrites the caller's q, so its start is lost.{changed.where}"
        raise Wrong(evidence, "q not restored") from None


def _slides(
    answer: Answer, shelf: int, setting: Setting, seeds: Array, V: Function = potential
) -> Array:
    """How far each call moves from the centre of a shelf."""
    starts = np.zeros((len(seeds), len(SD)))
    starts[:, 0] = (shelf + 1) * FAR
    return _ends(answer, starts, setting, seeds, V) - starts


def as_hmc_step(integrators: Sequence[Function], rivals: Rivals) -> Probe:
    """The right and the faulty integrators must work on a stack of states."""

    def probe(answer: Answer, rng: Generator) -> str:
        seeds = rng.integers(2**63, size=GENTLE.calls)
        _require_metropolis_test(answer, seeds)
        trials = [Trial(answer, setting, rng) for setting in (GENTLE, HARSH)]
        if not any(_explains(trials, integrator) for integrator in integrators):
            _require_no_known_integrator(trials, integrators, rivals)
            _require_invariance(answer, rng)  # it may be a right one that jitters its step
        if _slides(answer, 3, GENTLE, seeds).any():
            raise Wrong("It moves to places where the potential is NaN.", "NaN accepted")
        return (
            f"It keeps a Gaussian exact, accepting {trials[1].moved.mean():.0%} of its "
            "trajectories "
            f"at a step of {HARSH.step_size}, and it rejects a NaN energy."
        )

    return probe


def _require_metropolis_test(answer: Answer, seeds: Array) -> None:
    slides = [_slides(answer, shelf, GENTLE, seeds) for shelf in range(3)]
    down, level, up = (each.any(axis=1).mean() for each in slides)
    if down == level == 1 and abs(up - math.exp(-1)) < features.THRESHOLD / 2 / math.sqrt(
        len(seeds)
    ):
        return
    fault = None
    if down == level == up == 0:
        fault = "never moves"
    elif up == 1:
        fault = "the sign of Delta H" if down < 1 else _why_always(answer, slides, seeds)
    elif (down, up) == (1, 0):
        fault = "greedy acceptance"
    elif down == level == 0:
        fault = "inverted acceptance"
    raise Wrong(
        "With no force, and a potential that changes by -1, 0 and +1, it moves in "
        f"{down:.0%}, {level:.0%} and {up:.0%} of calls. That should be 100%, 100% and 37%.",
        fault,
    )


def _why_always(answer: Answer, slides: list[Array], seeds: Array) -> str:
    if not np.allclose(slides[0], slides[2], atol=1e-6):  # uphill, it needed a second momentum
        return "rejections dropped"
    asked: list[Array] = []

    def watched(q: Array) -> float:
        asked.append(q)
        return potential(q)

    if not answer.needs_compiled_arguments:
        _slides(answer, 2, GENTLE, seeds[:1], watched)
    return "q not restored" if asked else "no accept step"


class Trial:
    """Calls from exact draws of the Gaussian, each with the momentum that it used."""

    def __init__(self, answer: Answer, setting: Setting, rng: Generator) -> None:
        seeds = rng.integers(2**63, size=setting.calls)
        self.setting, self.start = setting, SD * rng.normal(size=(setting.calls, len(SD)))
        self.p = _slides(answer, 0, setting, seeds) / (setting.step_size * setting.steps)
        self._require_standard_momenta()
        self.end = _ends(answer, self.start, setting, seeds)
        self.moved = (self.end != self.start).any(axis=1)

    def _require_standard_momenta(self) -> None:
        mean, sd, (step_size, steps, _) = self.p.mean(), self.p.std(), self.setting
        if sd > 0 and np.allclose(self.p, self.p[:, :1], atol=1e-6):
            raise Wrong("With no force, all coordinates move alike.", "one momentum for all")
        if abs(mean) < 0.15 and abs(sd - 1) < 0.1:
            return
        fault = None
        if abs(mean) < 0.15 and abs(abs(sd - 1) * steps - 1) < 0.2:
            fault = "one step out"
        elif abs(mean) < 0.15 and abs(sd * steps - 1) < 0.1:
            fault = "a short trajectory"
        raise Wrong(
            f"With no force, {steps} steps of {step_size} should move each coordinate by "
            f"{steps * step_size:g} times a standard normal. Yours has mean {mean:z.2f} and sd "
            f"{sd:.2f} in those units.",
            "uniform momentum" if abs(self.p).max() <= 1 + 1e-6 and sd > 0.25 else fault,
        )

    def predict(self, integrator: Function, kinetic: float = 1) -> tuple[Array, Array]:
        """Where each trajectory ends, and its probability of being accepted."""
        q, p = integrator(self.start, self.p, lambda at: PRECISION * at, *self.setting[:2])
        delta_H = ((q**2 - self.start**2) * PRECISION + kinetic * (p**2 - self.p**2)).sum(
            axis=1
        ) / 2
        return q, np.minimum(1, np.exp(-delta_H))


def _follows(trials: list[Trial], integrator: Function) -> bool:
    return trials[0].moved.any() and all(
        np.allclose(each.end[each.moved], each.predict(integrator)[0][each.moved], atol=1e-6)
        for each in trials
    )


def _explains(trials: list[Trial], integrator: Function, kinetic: float = 1) -> bool:
    """Whether the moves end where this integrator does, and are accepted as its errors demand."""
    chance = np.concatenate([each.predict(integrator, kinetic)[1] for each in trials])
    moved = np.concatenate([each.moved for each in trials])
    excess, spread = (moved - chance).sum(), math.sqrt((chance * (1 - chance)).sum())
    return (
        _follows(trials, integrator)
        and moved[chance == 1].all()
        and abs(excess) < features.THRESHOLD * spread
    )


def _require_no_known_integrator(
    trials: list[Trial], integrators: Sequence[Function], rivals: Rivals
) -> None:
    fault = next((fault for fault, form in forms(rivals) if _explains(trials, form)), None)
    for integrator in integrators:
        if _follows(trials, integrator):
            chance, moved = trials[1].predict(integrator)[1], trials[1].moved
            weights = {"no kinetic energy": 0, "K without its half": 2}
            matches = (f for f, weight in weights.items() if _explains(trials, integrator, weight))
            raise Wrong(
                "Its positions are leapfrog's, but its verdicts are not. It accepts "
                f"{moved.mean():.0%} "
                f"of trajectories where {chance.mean():.0%} is right, and "
                f"{moved[chance == 1].mean():.0%} of those that lower H.",
                next(matches, fault),
            )
    fault = fault or next((fault for fault, form in forms(rivals) if _follows(trials, form)), None)
    if fault:
        gentle, k = trials[0], trials[0].moved.argmax()
        raise Wrong(
            f"With V = {PRECISION[0] / 2:g} q^2 in the first coordinate, from q = "
            f"{gentle.start[k, 0]:.4g} "
            f"and p = {gentle.p[k, 0]:.4g}, {GENTLE.steps} steps of {GENTLE.step_size} took it to "
            f"{brief(gentle.end[k, :1])}. Leapfrog ends at "
            f"{brief(gentle.predict(integrators[0])[0][k, :1])}.",
            fault,
        )


def _moments(q: Array) -> Array:
    z = q / SD
    return np.column_stack([(z**2).mean(axis=1), z.sum(axis=1) ** 2, z**2, z])


def _require_invariance(answer: Answer, rng: Generator) -> None:
    q = start = SD * rng.normal(size=(HARSH.calls, len(SD)))
    for _ in range(4):
        before, q = q, _ends(answer, q, HARSH, rng.integers(2**63, size=HARSH.calls))
    accepted = (q != before).any(axis=1).mean()
    if accepted < 0.4:
        raise Wrong(
            f"At a step where HMC accepts over 80% of trajectories, it accepts {accepted:.0%}."
        )
    if features.alike(_moments(q), _moments(SD * rng.normal(size=(features.SIMULATED, len(SD))))):
        return
    ratios = (q**2).mean(axis=0) / (start**2).mean(axis=0)
    k = np.nan_to_num(np.abs(ratios - 1), nan=np.inf).argmax()

    def picture(ax: Any) -> None:
        x = np.linspace(-5, 5, 41)
        counts = np.histogram(np.nan_to_num(q[:, k] / SD[k], nan=99), x)[0]
        ax.stairs(counts / len(q) / (x[1] - x[0]), x, fill=True, alpha=0.75, label="sampled")
        ax.plot(x, np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi), color="black", label="exact")
        ax.set(xlabel=f"q[{k}] / sd", ylabel="density")

    raise Wrong(
        f"Exact draws of a Gaussian do not stay exact. After 4 calls each, the mean square of "
        f"q[{k}] is {ratios[k]:.2f} times what it was.",
        picture=picture,
    )
