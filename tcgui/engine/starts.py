"""Where a fit begins."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from tcgui.data.cells import Floats
from tcgui.engine.problem import Problem


def default_ridge(problem: Problem) -> float:
    return 0.01 * float(problem.typical_value ** (2 - 2 / problem.ndim))


def start_factors(
    problem: Problem, rank: int, number: int, seed: int, ridge: float, nonnegative: Collection[int] = ()
) -> tuple[Floats, ...]:
    random = np.random.default_rng([seed, number])
    size = (problem.typical_value / rank) ** (1 / problem.ndim)
    return tuple(size * (0.5 + random.standard_normal((length, rank))) for length in problem.shape)


def grown(
    problem: Problem, factors: Sequence[Floats], rank: int, seed: int, nonnegative: Collection[int] = ()
) -> tuple[Floats, ...]:
    if rank == factors[0].shape[1]:
        return tuple(factors)
    residual = problem.with_values(problem.values - problem.predict(factors))
    added = start_factors(residual, rank - factors[0].shape[1], 0, seed, 0.0, nonnegative)
    return tuple(np.hstack(pair) for pair in zip(factors, added, strict=True))
