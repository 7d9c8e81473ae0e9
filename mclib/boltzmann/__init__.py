"""Boltzmann machines: Ising models at beta = 1, with couplings and fields learnt from data.

>>> machine = mc.boltzmann.fit_visible([[0, 0, 0], [1, 1, 1]])
>>> machine.to_ising()
<Ising model: 3 spins, 3 coupled pairs>
"""

from mclib.boltzmann.data import digits
from mclib.boltzmann.deep import DeepMachine
from mclib.boltzmann.learning import fit_deep, fit_restricted
from mclib.boltzmann.restricted import RestrictedMachine
from mclib.boltzmann.visible import VisibleMachine, fit_visible

__all__ = [
    "DeepMachine",
    "RestrictedMachine",
    "VisibleMachine",
    "digits",
    "fit_deep",
    "fit_restricted",
    "fit_visible",
]
