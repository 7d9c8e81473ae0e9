"""A lattice that keeps running while its model and its sampler are changed."""

from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

import mclib as mc
from mclib.validation import Array

HISTORY = 300  # sweeps
SAMPLERS: dict[str, Callable[..., mc.Run]] = {
    "Metropolis": mc.metropolis,
    "Gibbs": mc.gibbs,
    "Wolff": mc.wolff,
    "Swendsen-Wang": mc.swendsen_wang,
}
FRAME_WORK = 2e7  # nanoseconds of sweeps, however high the speed, so that the controls stay alive
ATTEMPT_WORK = {"checkerboard": 0.15, "random": 4, "sequential": 15, "in Python": 2000}


class LiveLattice:
    """Spins, with their latest energy and magnetisation per spin."""

    def __init__(self, spins: Array, rng: Generator) -> None:
        self.spins, self.rng, self.sweeps = spins, rng, 0
        self.energy: deque[float] = deque(maxlen=HISTORY)
        self.magnetization: deque[float] = deque(maxlen=HISTORY)

    def affordable(self, sweeps: int, order: str) -> int:
        return max(1, min(sweeps, int(FRAME_WORK / (self.spins.size * ATTEMPT_WORK[order]))))

    def run(self, sampler: str, model: mc.Ising, beta: float, sweeps: int, **options: Any) -> None:
        run = SAMPLERS[sampler](
            model,
            beta=beta,
            sweeps=sweeps,
            warmup=0,
            chains=1,
            start=self.spins,
            rng=self.rng,
            **options,
        )
        self.spins = run.final[0]
        self._record(run["energy"][0], run["magnetization"][0])

    def run_yours(
        self, sweep: Callable[..., Any], model: mc.Ising, sweeps: int, *settings: float
    ) -> None:
        self.spins = self.spins.astype(int)
        for _ in range(sweeps):
            sweep(self.spins, *settings, self.rng)
            self._record(np.array([model.energy(self.spins)]), np.array([self.spins.sum()]))

    def _record(self, energy: Array, magnetization: Array) -> None:
        self.energy.extend(energy / self.spins.size)
        self.magnetization.extend(magnetization / self.spins.size)
        self.sweeps += len(energy)
