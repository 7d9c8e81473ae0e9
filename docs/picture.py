"""Draw the README's picture: `python docs/picture.py`."""

from pathlib import Path

import mclib as mc
from mclib import plots
from mclib.plots import style

spins = mc.swendsen_wang(mc.Ising.lattice((192, 256)), beta=0.44, sweeps=1, chains=1, rng=2).final
target = mc.targets.banana()
run = mc.hmc(target, step_size=0.08, steps=30, draws=4, chains=1, keep_trajectories=True, rng=85)

with style.styled():
    figure = style.Figure((8.4, 3), layout="constrained")
    left, right = figure.subplots(1, 2)
    plots.lattice(left, spins[0])
    left.set_title("The Ising model at its critical point")
    plots.contours(right, target.log_density, (-3.5, 3.5), (-2, 3.5))
    for path, accepted in zip(run.trajectories["q"][0], run.stats["accepted"][0]):
        plots.trajectory(right, path, accepted)
    right.set_title("Hamiltonian Monte Carlo on a curved density")
    figure.savefig(Path(__file__).with_suffix(".png"), dpi=110)
