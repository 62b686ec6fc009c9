"""The outlier-resistant fit: Cauchy's loss, minimised by reweighting."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from tcgui.data.cells import Floats
from tcgui.engine.descent import Constraints, Descent
from tcgui.engine.problem import Problem

_WIDTH_PER_QUARTILE = 2.385 / 1.150
"""2.385 σ keeps 95% efficiency on Gaussian noise, three quarters of which lies within 1.150 σ."""
_LEAST_WIDTH = 1e-8
_FENCE = 3.0


def winsorised(problem: Problem) -> Problem:
    """The problem with wild values pulled in, for making starts: least squares would spend components on them."""
    low, high = np.quantile(problem.values, [0.1, 0.9])
    if low == high:
        return problem
    middle = np.median(problem.values)
    return problem.with_values(
        problem.values.clip(middle - _FENCE * (middle - low), middle + _FENCE * (high - middle))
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
        self._telling = problem.values != 0 if problem.values.any() else slice(None)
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
        residuals = np.abs(given.scaled_values() - given.fitted(self.stack))
        width = _WIDTH_PER_QUARTILE * float(np.quantile(residuals[self._telling], self._quantile))
        self._width = min(self._width, max(width, _LEAST_WIDTH))
        prior = 1.0 if given.weights is None else given.weights
        ratios = (residuals / self._width) ** 2
        self._loss = self._width**2 / 2 * float((prior * np.log1p(ratios)).sum())
        self._mean_square = float((prior * residuals**2).sum()) / given.total_weight
        weights = prior / (1 + ratios)
        self.problem = given.with_weights(weights)
        return float((weights * residuals**2).sum())
