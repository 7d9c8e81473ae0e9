"""Ready-made targets. Each kernel returns V = -ln pi, up to a constant, and fills in dV/dq.

>>> mc.targets.banana()
<Target of dimension 2, compiled>
"""

from mclib.continuous.targets.posteriors import EightSchools as eight_schools
from mclib.continuous.targets.posteriors import logistic_regression, negative_binomial
from mclib.continuous.targets.shapes import banana, funnel, gaussian, mixture, ring, two_modes
from mclib.continuous.targets.spins import ContinuousIsing as ising

__all__ = [
    "banana",
    "eight_schools",
    "funnel",
    "gaussian",
    "ising",
    "logistic_regression",
    "mixture",
    "negative_binomial",
    "ring",
    "two_modes",
]
