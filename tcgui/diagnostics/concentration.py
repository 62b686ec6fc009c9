"""How far the column space of a matrix rests on a few of its rows."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from tcgui.data.cells import Floats
from tcgui.data.observations import real_values
from tcgui.errors import InputError


def leverage(matrix: ArrayLike) -> Floats:
    """Each row's squared length in an orthonormal basis of the columns. They sum to the numerical rank."""
    columns = real_values(matrix)
    if columns.ndim == 1:
        columns = columns[:, None]
    if columns.ndim != 2 or columns.size == 0:
        raise InputError(f"Leverage and coherence need a matrix, not an array of shape {columns.shape}.")
    if not np.isfinite(columns).all():
        raise InputError("Leverage and coherence need a matrix with no missing or infinite values.")
    basis, singular_values, _ = np.linalg.svd(columns, full_matrices=False)
    basis = basis[:, singular_values > singular_values[0] * (max(columns.shape) * np.finfo(float).eps)]
    return np.asarray(np.einsum("ir,ir->i", basis, basis))


def coherence(matrix: ArrayLike) -> float:
    """The highest leverage over the mean: from 1 (spread evenly) to rows / numerical rank.

    A matrix of zeros favours no row, and has coherence 1.
    """
    leverages = leverage(matrix)
    return max(1.0, float(leverages.max() / leverages.mean())) if leverages.any() else 1.0
