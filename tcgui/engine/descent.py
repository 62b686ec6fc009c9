"""One fit in progress: exact updates of each mode, and the steps between them that can only lower J."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from tcgui.data.cells import Floats
from tcgui.engine.nonnegative import solve_nonnegative
from tcgui.engine.problem import Problem
from tcgui.engine.smoothness import Neighbours, Smoothness
from tcgui.engine.solving import row_squares, solve_from_design, solve_rows
from tcgui.engine.stack import FactorStack, diagonal_prior, row_spans, term_count
from tcgui.limits import require_memory
from tcgui.progress import check_cancelled

_CANCELLATION = 1e-5
"""Residual squares smaller than this share of the terms that gave them are summed again, entry by entry."""
_LOG_VANISHED = math.log(1e-120)
_TINY = float(np.finfo(np.float64).tiny)


@dataclass(frozen=True)
class Constraints:
    fixed: Collection[int] = ()
    nonnegative: Collection[int] = ()
    smoothness: Mapping[int, Smoothness] = field(default_factory=dict)


class Descent:
    """Everything here is in the problem's scaled units."""

    def __init__(
        self, problem: Problem, start: Sequence[Floats], ridge: float, constraints: Constraints
    ) -> None:
        self.problem = problem
        self.ridge = problem.scaled_penalty(ridge)
        self.free = [mode for mode in range(problem.ndim) if mode not in constraints.fixed]
        self.nonnegative = [mode for mode in self.free if mode in constraints.nonnegative]
        self.neighbours = {
            mode: Neighbours(smoothness, problem.shape[mode], problem.density)
            for mode, smoothness in constraints.smoothness.items()
            if smoothness.strength > 0 and problem.shape[mode] > 1
        }
        self.stack = FactorStack.of(start, problem.unit)
        self._clip()
        self.squares = math.inf
        """The weighted sum of squared residuals."""
        self.penalty_term = 0.0
        self._earlier: FactorStack | None = None
        self._successes = 0

    @property
    def data_term(self) -> float:
        return self.squares / 2

    @property
    def mean_square(self) -> float:
        return self.squares / (self.problem.total_weight or 1.0)

    def sweep(self, accelerate: bool) -> None:
        modes = self.free
        if accelerate and len(modes) > 1 and self._leap():
            modes = modes[1:]
        for mode in modes[:-1]:
            self.update(mode)
        self.squares = (
            self.update(modes[-1], measure=True) if modes else self.problem.residual_squares(self.stack)
        )
        if accelerate and self.ridge > 0 and len(self.free) > 1:
            self._balance()
        self.penalty_term = self._penalty()

    def update(self, mode: int, measure: bool = False) -> float:
        """Minimise J over one factor. With `measure`, returns the sum of squared residuals."""
        stack, rank = self.stack, self.stack.rank
        ridges = self._ridges(mode)
        prior, target = diagonal_prior(ridges), stack.rows(mode)
        measured: list[tuple[float, float]] = []

        def note(rows: slice, equations: Floats) -> None:
            if measure:
                squares, size = row_squares(equations, rank, target[rows])
                measured.append((squares.sum(), size))

        def solve(rows: slice, equations: Floats) -> None:
            if mode in self.nonnegative:
                solve_nonnegative(equations, rank, prior, target[rows])
            elif len(unsolved := solve_rows(equations, rank, prior, target[rows])):
                solve_from_design(
                    self.problem.entries(mode), stack, ridges, unsolved + rows.start, stack.factor(mode)
                )
            note(rows, equations)

        if mode in self.neighbours:
            require_memory(8 * len(target) * term_count(rank), f"Smoothing a mode of {len(target):,} indices")
            whole = np.empty((len(target), term_count(rank)))
            self.problem.feed(stack, mode, whole.__setitem__)
            weights = self._norm_products({mode})
            self.neighbours[mode].solve(whole, ridges, weights, stack.factor(mode), mode in self.nonnegative)
            note(slice(None), whole)
        else:
            self.problem.feed(stack, mode, solve)
        # Blocks finish in any order, which an exact sum does not notice.
        squares = math.fsum(block[0] for block in measured)
        if squares < _CANCELLATION * math.fsum(block[1] for block in measured):
            return self.problem.residual_squares(stack)
        return squares

    def _leap(self) -> bool:
        """Extrapolate along the last sweep and update the first mode there; go back unless J is then lower.

        The update's own equations give J, so a leap that succeeds costs no pass over the data.
        """
        here, ahead = self.stack, self._earlier
        if ahead is None:
            # The start may be far from any fit, so the first sweep sets no direction.
            self._earlier = here.copy() if math.isfinite(self.squares) else None
            return False
        momentum = (self._successes + 1) / (self._successes + 4)
        for rows in row_spans(here.array):
            ahead.array[rows] = here.array[rows] + momentum * (here.array[rows] - ahead.array[rows])
        self.stack = ahead
        self._clip()
        if (
            self.update(self.free[0], measure=True) / 2 + self._penalty()
            < self.squares / 2 + self.penalty_term
        ):
            self._earlier = here
            self._successes += 1
            return True
        ahead.take(here)
        self.stack = here
        self._successes //= 2
        return False

    def _clip(self) -> None:
        for mode in self.nonnegative:
            np.maximum(self.stack.rows(mode), 0.0, out=self.stack.rows(mode))

    def _balance(self) -> None:
        """Give each component one norm in all free modes: the same tensor for the least ridge penalty."""
        squares = self.stack.squared_norms().take(self.free, axis=0)
        logs = np.log(np.maximum(squares, _TINY)) / 2
        even = logs.sum(axis=0) / len(logs)
        # A dying component is put out of its way before it reaches the slow subnormal numbers.
        alive = (even > _LOG_VANISHED / len(logs) + min(0.0, even.max())) & (squares.min(axis=0) >= _TINY)
        scales = np.ones((len(logs), self.stack.array.shape[1]))
        scales[:, : self.stack.rank] = alive * np.exp(even - logs)
        for mode, scale in zip(self.free, scales, strict=True):
            check_cancelled()
            np.multiply(self.stack.rows(mode), scale, out=self.stack.rows(mode))

    def _penalty(self) -> float:
        penalty = self.ridge * self.stack.squared_norms().sum()
        for mode, neighbours in self.neighbours.items():
            penalty += (neighbours.roughness(self.stack.factor(mode)) * self._norm_products({mode})).sum()
        return float(penalty) / 2

    def _ridges(self, mode: int) -> Floats:
        """To one mode, the smoothness of another is a further ridge on each component."""
        ridges = np.full(self.stack.rank, self.ridge)
        for other, neighbours in self.neighbours.items():
            if other != mode:
                ridges += neighbours.roughness(self.stack.factor(other)) * self._norm_products({mode, other})
        return ridges

    def _norm_products(self, without: set[int]) -> Floats:
        return np.asarray(np.delete(self.stack.squared_norms(), list(without), axis=0).prod(axis=0))
