"""The mass matrix M: the covariance of the momentum."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from mclib import validation
from mclib.jit import inner_kernel
from mclib.mechanics.splitting import row_times
from mclib.validation import Array


def cholesky_root(name: str, matrix: Array) -> Array:
    """The triangular R with R @ R.T = matrix."""
    scale = np.sqrt(np.abs(np.outer(matrix.diagonal(), matrix.diagonal())))
    if (np.abs(matrix - matrix.T) > 1e-8 * scale).any():
        raise ValueError(f"{name} must be symmetric. Pass ({name} + {name}.T) / 2.")
    try:
        return np.ascontiguousarray(np.linalg.cholesky(matrix))
    except np.linalg.LinAlgError:
        raise ValueError(f"{name} must be positive definite, as a covariance is.") from None


def inverse_from_root(root: Array) -> Array:
    inverse_root = np.linalg.inv(root)
    return inverse_root.T @ inverse_root


def inverse_and_root(mass: ArrayLike | None, dim: int) -> tuple[Array, Array]:
    """M^-1, and R with R @ R.T = M. Both are just diagonals if M is."""
    M = validation.finite_array("mass", 1.0 if mass is None else mass)
    if M.shape == (dim, dim):
        root = cholesky_root("mass", M)
        return inverse_from_root(root), root
    if M.shape not in ((), (dim,)) or (M <= 0).any():
        raise ValueError(
            f"mass must be a positive number, {dim} of them, or a {dim} × {dim} matrix."
        )
    return np.ones(dim) / M, np.ones(dim) * np.sqrt(M)


def _power(matrix: Array, exponent: float) -> Array:
    values, vectors = np.linalg.eigh(matrix)
    return (vectors * np.maximum(values, 1e-16 * values[-1]) ** exponent) @ vectors.T


def balanced_matrix(inverse_mass: Array, mass_root: Array, squares: Array, seen: int) -> None:
    """Set M so that M Cov(q) M = Cov(gradient), from `seen` points' summed products of each.

    Correlations are shrunk, and strongly so if there are fewer points than dimensions.
    """
    spreads = np.sqrt(squares.diagonal(axis1=1, axis2=2))
    if not ((spreads > 0) & (spreads < np.inf)).all():
        return
    unit = np.sqrt(spreads[0] / spreads[1])  # in which each q varies as much as its gradient
    units, shrink = np.outer(unit, unit), 1 + np.eye(len(unit)) * (len(unit) / seen) ** 4 / 10
    root, by_gradient = _power(squares[0] / units * shrink, 0.5), squares[1] * units * shrink
    balanced = root @ _power(root @ by_gradient @ root, -0.5) @ root
    mass_root[:] = np.linalg.cholesky(_power(balanced, -1)) / unit[:, None]
    inverse_mass[:] = inverse_from_root(mass_root)


@inner_kernel
def draw_momentum(p: Array, mass_root: Array, rng: Generator) -> None:
    """p = R z with z standard normal, so that p ~ N(0, M)."""
    for i in range(len(p)):
        p[i] = rng.standard_normal()
    for k in range(len(p)):
        i = k if mass_root.ndim == 1 else len(p) - 1 - k  # row i of a triangle needs z[: i + 1]
        p[i] = row_times(mass_root, i, p)
