"""Exact thermodynamics, to hold every Monte Carlo result against."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from mclib import validation
from mclib.ising.exact import enumeration, kaufman, transfer
from mclib.ising.exact.thermodynamics import Quantities, Thermodynamics
from mclib.ising.model import Ising, checked_model
from mclib.validation import Array

METHODS = {
    "enumeration": enumeration.solve,
    "transfer matrix": transfer.solve,
    "Kaufman's formula": kaufman.solve,
}
# Enumeration gives every quantity at once, so it is used while it takes a fraction of a second.
QUICK_ENUMERATION, LONG_CHAIN = 26, 17  # spins


def exact(model: Ising, *, beta: ArrayLike, method: str | None = None) -> Thermodynamics:
    """ln Z and its derivatives at one beta or many, by the quickest method that serves.

    >>> pair = mc.exact(mc.Ising.lattice(2, periodic=False), beta=1)
    >>> round(pair.log_z, 4), round(pair.energy, 4)  # ln(4 cosh 1) and -tanh 1
    (1.8201, -0.7616)
    """
    model, betas = checked_model(model), validation.betas(beta)
    method = _quickest(model) if method is None else validation.choice("method", method, METHODS)
    known = METHODS[method](model, betas.ravel())
    if not model.has_field:
        known["magnetization"] = np.zeros(betas.size)  # by symmetry
    return Thermodynamics(method, betas, known, partial(_magnetic, model, betas.ravel()))


def _magnetic(model: Ising, betas: Array, name: str) -> Quantities:
    """A moment of M, and any others that come with it. Empty if it is out of reach."""
    if name != "abs_magnetization" and transfer.serves(model):
        return transfer.magnetization(model, betas)
    return enumeration.solve(model, betas) if enumeration.serves(model) else {}


def _quickest(model: Ising) -> str:
    if model.n < LONG_CHAIN or (model.n <= QUICK_ENUMERATION and not transfer.is_chain(model)):
        return "enumeration"
    if kaufman.serves(model):
        return "Kaufman's formula"
    if transfer.serves(model) and np.log2(transfer.work(model)) < model.n - 3:
        return "transfer matrix"
    if enumeration.serves(model):
        return "enumeration"
    raise ValueError(
        f"model has 2^{model.n} states. exact needs at most 30 spins, a grid at most 20 wide (12 "
        "if periodic), or a uniform 2D torus with no field. Or else, sample this one."
    )
