"""The leading directions of each mode, estimated from the zero-filled unfoldings."""

from __future__ import annotations

import math

import numpy as np

from tcgui.data.cells import Floats, Integers, cell_keys
from tcgui.engine.kernels.entries import scatter_rows
from tcgui.engine.kernels.lanes import aligned_zeros, padded
from tcgui.engine.problem import Problem
from tcgui.progress import check_cancelled

_LEAST_PAIRS = 2.0
_MOST_ENTRIES = 1 << 20
POWER_STEPS = 3


def leading_directions(problem: Problem, mode: int, count: int, random: np.random.Generator) -> Floats:
    """Up to `count` unit columns, strongest first. None where too few entries share a fibre to tell."""
    length = problem.shape[mode]
    if len(problem) * problem.density < _LEAST_PAIRS or length == 1:
        return np.empty((length, 0))
    rows, fibres, values = _unfolding(problem, mode)
    width = padded(min(count + 2, length))
    # An entry always meets itself, but meets another only if that is observed too.
    excess = (1 - min(problem.density, 1.0)) * np.bincount(rows, values * values, length)[:, None]
    basis, image = aligned_zeros(length, width), aligned_zeros(length, width)
    across = aligned_zeros(int(fibres.max(initial=0)) + 1, width)
    image[:] = random.standard_normal(image.shape)
    for _ in range(1 if length <= width else POWER_STEPS):
        check_cancelled()
        basis[:, :length] = np.linalg.qr(image)[0]
        across[:] = 0.0
        scatter_rows(basis, rows, values, fibres, across)
        np.multiply(basis, -excess, out=image)
        scatter_rows(across, fibres, values, rows, image)
    strengths, mixtures = np.linalg.eigh(basis.T @ image)
    strongest = np.flatnonzero(strengths > 1e-12 * np.abs(strengths).max())[::-1][:count]
    directions = image @ (mixtures[:, strongest] / strengths[strongest])
    return np.asarray(directions / np.linalg.norm(directions, axis=0))


def _unfolding(problem: Problem, mode: int) -> tuple[Integers, Integers, Floats]:
    """Each entry's row, fibre and weighted value. Of a large problem, some of the fibres are enough."""
    indices, values = problem.indices, problem.scaled_values
    if problem.weights is not None:
        values = values * np.sqrt(problem.weights / problem.weights.max())
    others = [other for other in range(problem.ndim) if other != mode]
    if len(problem) > _MOST_ENTRIES:
        longest = max(others, key=problem.shape.__getitem__)
        chosen = indices[:, longest] % math.ceil(len(problem) / _MOST_ENTRIES) == indices[
            0, longest
        ] % math.ceil(len(problem) / _MOST_ENTRIES)
        indices, values = indices.compress(chosen, axis=0), values[chosen]
    lengths = tuple(problem.shape[other] for other in others)
    fibres = cell_keys(indices[:, others], lengths)
    if math.prod(lengths) > len(values):
        fibres = np.unique(fibres, return_inverse=True)[1]
    return indices[:, mode].astype(np.uint32), fibres.astype(np.uint32), values
