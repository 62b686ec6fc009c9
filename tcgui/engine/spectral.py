"""The leading directions of each mode, estimated from the zero-filled unfoldings."""

from __future__ import annotations

import math

import numpy as np

from tcgui.data.cells import Floats, Integers, cell_keys
from tcgui.engine.kernels.entries import scatter_rows
from tcgui.engine.kernels.lanes import aligned_zeros, padded
from tcgui.engine.problem import Problem
from tcgui.engine.stack import row_spans
from tcgui.progress import check_cancelled, checked_spans

_LEAST_PAIRS = 2.0
_PAIRS_WANTED = 500
"""Of entries that share a fibre, for each element of the directions."""
_FEWEST_ENTRIES = 1 << 15
_MOST_NUMBERS = 1 << 23
"""In the product with the unfolding, which has a row for each fibre."""
_POWER_STEPS = 3


def leading_directions(problem: Problem, mode: int, count: int, random: np.random.Generator) -> Floats:
    """Up to `count` unit columns, strongest first. None where too few entries share a fibre to tell."""
    length = problem.shape[mode]
    if len(problem) * problem.density < _LEAST_PAIRS or length == 1:
        return np.empty((length, 0))
    rows, fibres, values = _unfolding(problem, mode, count, random)
    width = padded(min(count + 2, length))
    # An entry always meets itself, but meets another only if that is observed too.
    excess = (1 - min(problem.density, 1.0)) * np.bincount(rows, values * values, length)[:, None]
    basis, image = aligned_zeros(length, width), aligned_zeros(length, width)
    across = aligned_zeros(int(fibres.max(initial=0)) + 1, width)
    image[:] = np.eye(length, width) if length <= width else random.standard_normal(image.shape)
    for _ in range(1 if length <= width else _POWER_STEPS):
        check_cancelled()
        basis[:] = image
        orthonormalise(basis)
        across[:] = 0.0
        scatter_rows(basis, rows, values, fibres, across)
        check_cancelled()
        np.multiply(basis, -excess, out=image)
        scatter_rows(across, fibres, values, rows, image)
    strengths, mixtures = np.linalg.eigh(basis.T @ image)
    strongest = np.flatnonzero(strengths > 1e-12 * np.abs(strengths).max())[::-1][:count]
    directions = image @ (mixtures[:, strongest] / strengths[strongest])
    return np.asarray(directions / np.linalg.norm(directions, axis=0))


def orthonormalise(columns: Floats) -> None:
    """Overwrite `columns` with the nearest orthonormal ones. Directions that they lack stay near zero."""
    squares, axes = np.linalg.eigh(sum(columns[rows].T @ columns[rows] for rows in row_spans(columns)))
    mixture = (axes / np.sqrt(np.maximum(squares, 1e-14 * squares[-1] or 1.0))) @ axes.T
    for rows in row_spans(columns):
        columns[rows] = columns[rows] @ mixture


def _unfolding(
    problem: Problem, mode: int, count: int, random: np.random.Generator
) -> tuple[Integers, Integers, Floats]:
    """Each entry's row, fibre and weighted value. Of a large problem, some of the fibres are enough."""
    others = [other for other in range(problem.ndim) if other != mode]
    enough = min(max(_PAIRS_WANTED * count / problem.density, _FEWEST_ENTRIES), _MOST_NUMBERS / (count + 10))
    chosen = (
        np.arange(len(problem))
        if len(problem) < 2 * enough
        else _some_slices(problem, others, enough, random)
    )
    indices, values = problem.indices.take(chosen, axis=0), problem.values.take(chosen) / problem.value_unit
    if problem.weights is not None:
        values *= np.sqrt(problem.weights.take(chosen) / problem.weights.max())
    lengths = tuple(problem.shape[other] for other in others)
    fibres = cell_keys(indices[:, others], lengths)
    if math.prod(lengths) > len(values):
        fibres = np.unique(fibres, return_inverse=True)[1]
    return indices[:, mode].astype(np.uint32), fibres.astype(np.uint32), values


def _some_slices(problem: Problem, modes: list[int], entries: float, random: np.random.Generator) -> Integers:
    """The entries of random slices of the longest of `modes`: about as many as asked for."""
    longest = max(modes, key=problem.shape.__getitem__)
    kept = random.permutation(problem.shape[longest]) < problem.shape[longest] * entries / len(problem)
    pieces = checked_spans(len(problem), _FEWEST_ENTRIES)
    found = [span.start + np.flatnonzero(kept.take(problem.indices[span, longest])) for span in pieces]
    return np.concatenate(found)[: int(2 * entries)]
