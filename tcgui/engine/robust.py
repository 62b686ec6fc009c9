"""The outlier-resistant fit: Cauchy's loss, minimised by reweighting."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from tcgui.data.cells import Floats, Integers
from tcgui.engine.descent import Constraints, Descent
from tcgui.engine.parallel import map_blocks
from tcgui.engine.problem import Problem
from tcgui.progress import spans

_WIDTH_PER_QUARTILE = 2.385 / 1.150
"""2.385 σ keeps 95% efficiency on Gaussian noise, three quarters of which lies within 1.150 σ."""
_LEAST_WIDTH = 1e-8
_FENCE = 3.0
_ENTRIES_AT_ONCE = 1 << 15
_SAMPLE = 1 << 15
"""Entries enough to place a quantile."""


def winsorised(problem: Problem) -> Problem:
    """The problem with wild values pulled in, for making starts, which would spend components on them."""
    low, middle, high = np.quantile(problem.values[_sampled(len(problem))], [0.1, 0.5, 0.9])
    if low == high:
        return problem
    return problem.with_values(
        problem.values.clip(middle - _FENCE * (middle - low), middle + _FENCE * (high - middle))
    )


def _sampled(count: int) -> slice | Integers:
    return (
        slice(None) if count <= _SAMPLE else np.sort(np.random.default_rng(0).integers(count, size=_SAMPLE))
    )


class RobustDescent(Descent):
    """Lowers J with each r²/2 replaced by (c²/2) log(1 + r²/c²).

    Each sweep lowers a weighted sum of squares that lies above that loss and touches it at the current fit.
    The width c follows the residuals down and never widens, and narrowing it lowers the loss too.
    """

    def __init__(
        self, problem: Problem, start: Sequence[Floats], ridge: float, constraints: Constraints
    ) -> None:
        super().__init__(problem, start, ridge, constraints)
        self._given = problem
        self._width = math.inf
        parameters = self.stack.rank * sum(problem.shape[mode] for mode in self.free)
        # Residuals understate the noise by what the parameters absorb; uncorrected, the width would collapse.
        self._quantile = 1 - 0.25 * max(1 - parameters / len(problem), 0.2)
        # So it would on sparse counts, whose zeros are fitted almost exactly.
        telling = np.flatnonzero(problem.values) if problem.values.any() else np.arange(len(problem))
        self._telling = telling[_sampled(len(telling))]
        self._reweigh()

    @property
    def data_term(self) -> float:
        return self._loss

    @property
    def mean_square(self) -> float:
        return self._mean_square

    def sweep(self, accelerate: bool) -> None:
        super().sweep(accelerate)
        self.squares = self._reweigh()

    def _reweigh(self) -> float:
        """Set the weights from the residuals, and return the residuals' squares under them."""
        given = self._given
        fitted, weights = given.fitted(self.stack), np.empty(len(given))
        sizes = np.abs(given.values[self._telling] / given.value_unit - fitted[self._telling])
        width = _WIDTH_PER_QUARTILE * float(np.quantile(sizes, self._quantile))
        self._width = min(self._width, max(width, _LEAST_WIDTH))

        def work(span: slice) -> tuple[float, float, float]:
            prior = 1.0 if given.weights is None else given.weights[span]
            ratios = ((given.scaled_values(span) - fitted[span]) / self._width) ** 2
            weights[span] = prior / (1 + ratios)
            return (prior * np.log1p(ratios)).sum(), (prior * ratios).sum(), (weights[span] * ratios).sum()

        sums = np.sum(map_blocks(work, spans(len(given), _ENTRIES_AT_ONCE)), axis=0) * self._width**2
        self._loss, self._mean_square = float(sums[0]) / 2, float(sums[1]) / given.total_weight
        self.problem = given.with_weights(weights)
        return float(sums[2])
