"""Where a fit begins."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence

import numpy as np

from tcgui.data.cells import Floats
from tcgui.engine.descent import Constraints, Descent
from tcgui.engine.model import CPModel
from tcgui.engine.parallel import map_blocks, one_blas_thread
from tcgui.engine.problem import Problem
from tcgui.engine.spectral import leading_directions

DAMPING = [0.3, 0.1, 0.03, 0.01]
JITTER = 0.05
_DEAD = 1e-6


def default_ridge(problem: Problem) -> float:
    """The ridge that suits noise of a tenth of a typical value, shared evenly among the modes."""
    return 0.01 * float((problem.typical_value or 1.0) ** (2 - 2 / problem.ndim))


def start_factors(
    problem: Problem, rank: int, number: int, seed: int, ridge: float, nonnegative: Collection[int] = ()
) -> tuple[Floats, ...]:
    random = np.random.default_rng([seed, number])
    with one_blas_thread():
        directions = _directions(problem, rank, random, number == 0, nonnegative)
        return _annealed(problem, directions, ridge, nonnegative, random)


def grown(
    problem: Problem, factors: Sequence[Floats], rank: int, seed: int, nonnegative: Collection[int] = ()
) -> tuple[Floats, ...]:
    """The living components of `factors`, followed by as many fitted to the residual as make up `rank`."""
    weights = CPModel(tuple(factor / problem.unit for factor in factors)).weights
    alive = weights > _DEAD * weights.max()
    kept = tuple(factor[:, alive] for factor in factors)
    if alive.sum() >= rank:
        return kept
    residual = problem.with_values(problem.values - problem.predict(factors))
    added = start_factors(residual, rank - int(alive.sum()), 0, seed, 0.0, nonnegative)
    return tuple(np.hstack(pair) for pair in zip(kept, added, strict=True))


def _directions(problem, rank, random, spectral, nonnegative):
    streams = random.spawn(problem.ndim)

    def of_mode(mode: int) -> Floats:
        length = problem.shape[mode]
        columns = streams[mode].standard_normal((length, rank)) / math.sqrt(length)
        # Most data have a mean, which columns of random signs are slow to find.
        columns[:, 0] = np.abs(columns[:, 0])
        if spectral and mode > 0:
            leading = leading_directions(problem, mode, rank, streams[mode])
            leading *= np.where((leading**3).sum(axis=0) < 0, -1, 1)
            columns[:, : leading.shape[1]] = leading + JITTER * columns[:, : leading.shape[1]]
        return np.abs(columns) if mode in nonnegative else columns

    return map_blocks(of_mode, range(problem.ndim))


def _annealed(problem, directions, ridge, nonnegative, random):
    rank = directions[0].shape[1]
    norm = (problem.scaled_squares / problem.density / rank) ** (0.5 / problem.ndim) or 1.0
    descent = Descent(
        problem, [d * norm * problem.unit for d in directions], ridge, Constraints(nonnegative=nonnegative)
    )
    stack = descent.stack
    weight = problem.density * norm ** (2 * problem.ndim - 2)
    for damping in DAMPING:
        descent.ridge = damping * weight
        for mode in range(problem.ndim):
            descent.update(mode)
            norms = np.sqrt(stack.squared_norms(mode))
            dead = norms <= 1e-100
            if dead.any():
                stack.factor(mode)[:, dead] = random.random((problem.shape[mode], dead.sum()))
                norms = np.sqrt(stack.squared_norms(mode))
            stack.factor(mode)[:] *= norm / norms
    sizes = np.where(dead, 0.1, norms / norm) ** (1 / problem.ndim)
    return tuple(factor * sizes for factor in stack.factors(problem.unit))
