"""Where a fit begins."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from tcgui.data.cells import Floats
from tcgui.engine.annealing import annealed
from tcgui.engine.descent import Constraints, Descent
from tcgui.engine.model import CPModel, Factors
from tcgui.engine.occupied import Occupied
from tcgui.engine.parallel import one_blas_thread
from tcgui.engine.problem import Problem

_DEAD = 1e-6
_SETTLING_SWEEPS = 6
_MOST_EXCHANGES = 4
_WORTHWHILE = 0.95
_MOST_ENTRIES = 500_000
"""Beyond this, exchanges would keep the user waiting too long for the first sweep."""
_FEW_ENTRIES = 50_000
_EXPLAINED = 0.02


def default_ridge(problem: Problem) -> float:
    """The ridge that suits noise of a tenth of a typical value, shared evenly among the modes."""
    root = float((problem.typical_value or 1.0) ** (1 - 1 / problem.ndim))
    return min(0.01 * root * root, 1e300)


def start_factors(
    problem: Problem, rank: int, number: int, seed: int, ridge: float, nonnegative: Collection[int] = ()
) -> Factors:
    """Start 0 is spectral, and the others are random. Each can cost some dozens of sweeps."""
    random, occupied = np.random.default_rng([seed, number]), Occupied.of(problem)
    with one_blas_thread():
        factors, squares = annealed(occupied.problem, rank, random, number == 0, nonnegative)
        if len(problem) <= _MOST_ENTRIES:
            factors = _Exchanges(occupied.problem, ridge, nonnegative, random).improved(factors, squares)
    return occupied.restored(factors)


def quick_start(problem: Problem, rank: int, seed: int, nonnegative: Collection[int] = ()) -> Factors:
    """A spectral start for the cost of about five sweeps, with no attempt to leave a local minimum."""
    occupied = Occupied.of(problem)
    with one_blas_thread():
        factors, _ = annealed(occupied.problem, rank, np.random.default_rng(seed), True, nonnegative)
    return occupied.restored(factors)


def grown(
    problem: Problem, factors: Sequence[Floats], rank: int, seed: int, nonnegative: Collection[int] = ()
) -> Factors:
    """The living components of `factors`, followed by as many fitted to the residual as make up `rank`."""
    weights = _weights(problem, factors)
    alive = weights > _DEAD * weights.max()
    kept = tuple(factor[:, alive] for factor in factors)
    if alive.sum() >= rank:
        return kept
    residual = problem.with_values(problem.values - problem.predict(factors))
    added = quick_start(residual, rank - int(alive.sum()), seed, nonnegative)
    return tuple(np.hstack(pair) for pair in zip(kept, added, strict=True))


def _weights(problem: Problem, factors: Sequence[Floats]) -> Floats:
    return CPModel(tuple(factor / problem.unit for factor in factors)).weights


class _Exchanges:
    """The usual local minimum spends two components on one and misses another.

    To leave it, add a component fitted to the residual, let all settle, and drop the weakest.
    """

    def __init__(
        self, problem: Problem, ridge: float, nonnegative: Collection[int], random: np.random.Generator
    ) -> None:
        self._problem, self._ridge, self._nonnegative, self._random = problem, ridge, nonnegative, random
        # Many entries in few modes seldom mislead, so there a start that explains nearly all is left alone.
        wary = len(problem) <= _FEW_ENTRIES or problem.ndim > 3
        self._enough = (0.0 if wary else _EXPLAINED) * problem.scaled_squares

    def improved(self, factors: Factors, squares: float) -> Factors:
        rank = factors[0].shape[1]
        factors, squares = self._settled(factors, squares)
        for _ in range(_MOST_EXCHANGES):
            if squares <= self._enough:
                break
            wider, _ = self._settled(self._grown(factors, rank + 1), squares)
            strongest = np.argsort(-_weights(self._problem, wider), kind="stable")[:rank]
            trial, left = self._settled(tuple(factor[:, strongest] for factor in wider), squares)
            if left >= _WORTHWHILE * squares:
                break
            factors, squares = trial, left
        return self._grown(factors, rank)

    def _grown(self, factors: Factors, rank: int) -> Factors:
        return grown(self._problem, factors, rank, int(self._random.integers(2**63)), self._nonnegative)

    def _settled(self, factors: Factors, squares: float) -> tuple[Factors, float]:
        """A few sweeps, under at least the ridge that suits noise with these residual squares."""
        problem = self._problem
        if squares <= self._enough:
            return factors, squares
        descent = Descent(problem, factors, self._ridge, Constraints(nonnegative=self._nonnegative))
        row_variance = (problem.scaled_squares / problem.total_weight) ** (1 / problem.ndim)
        descent.ridge = max(descent.ridge, squares / problem.total_weight / row_variance)
        for _ in range(_SETTLING_SWEEPS):
            descent.sweep(accelerate=True)
            if descent.squares <= self._enough:
                break
        return descent.stack.factors(problem.unit), descent.squares
