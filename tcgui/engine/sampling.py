"""A Gibbs sampler: the row solve of ALS plus noise, with priors that are learnt as it goes."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tcgui.data.cells import Floats, slice_counts
from tcgui.engine.parallel import one_blas_thread
from tcgui.engine.problem import Problem
from tcgui.engine.solving import row_squares, solve_rows
from tcgui.engine.stack import FactorStack, gaussian_prior

_LEAST_NOISE = 1e-6
"""Of a typical value. Sums of squares taken from the normal equations resolve no less."""


@dataclass(frozen=True, eq=False)
class Draw:
    factors: tuple[Floats, ...]
    noise: float
    """The standard deviation of a typical measurement."""
    slice_noise: tuple[Floats, ...]
    """For each mode, what each slice multiplies that by."""


def gibbs(
    problem: Problem,
    start: Sequence[Floats],
    seed: int,
    *,
    noise_pooling: float = 10.0,
    row_spread: float = 1.0,
) -> Iterator[Draw]:
    """Endless draws from the posterior of a CP model, one for each sweep.

    A mode's rows share a Gaussian whose mean and precision have a Gaussian-Wishart prior; `row_spread` is
    its scale, relative to the K-th root of a typical value. A cell's noise is the product of a level for each
    of its slices, and each level is held to the common one by `noise_pooling` imagined observations.
    """
    chain = _Chain(problem, start, seed, noise_pooling, row_spread)
    while True:
        with one_blas_thread():
            for mode in range(problem.ndim):
                chain.draw_mode(mode)
        yield Draw(
            tuple(factor * problem.unit for factor in chain.factors),
            problem.value_unit / math.sqrt(chain.precision),
            tuple(1 / np.sqrt(precisions) for precisions in chain.slice_precisions),
        )


class _Chain:
    def __init__(
        self, problem: Problem, start: Sequence[Floats], seed: int, noise_pooling: float, row_spread: float
    ) -> None:
        self.problem = problem
        self.random = np.random.default_rng(seed)
        self.pooling = noise_pooling
        self.stack = FactorStack.of(start, problem.unit)
        self.factors = list(self.stack.factors())
        self.lower = np.tri(self.stack.rank, k=-1)
        self.counts = [slice_counts(problem.indices[:, mode], n) for mode, n in enumerate(problem.shape)]
        typical = problem.typical_value / problem.value_unit or 1.0
        self.row_variance = (row_spread * typical ** (1 / problem.ndim)) ** 2
        self.least_squares = len(problem) * (_LEAST_NOISE * typical) ** 2
        self.precision = len(problem) / (problem.residual_squares(self.stack) + self.least_squares)
        self.slice_precisions = [np.ones(length) for length in problem.shape]

    def draw_mode(self, mode: int) -> None:
        factor, rank = self.factors[mode], self.stack.rank
        prior = self._draw_prior(factor)
        noise = self.random.standard_normal(factor.shape)
        trust = self.precision * self.slice_precisions[mode]
        squares = np.empty(len(factor))

        def consume(rows: slice, equations: Floats) -> None:
            equations *= trust[rows, None]
            solve_rows(equations, rank, prior, factor[rows], noise[rows])
            squares[rows] = row_squares(equations, rank, factor[rows])[0]

        self.problem.feed(self.stack, mode, consume)
        self._draw_noise(mode, squares.clip(min=0.0) / trust)
        # The other modes' equations then come out weighted by this mode's noise levels.
        root = np.sqrt(self.slice_precisions[mode])
        np.multiply(factor, root[:, None], out=self.stack.factor(mode))
        self.stack.rows(mode)[:, rank] = root

    def _draw_noise(self, mode: int, squares: Floats) -> None:
        precisions = self.random.gamma(
            (self.pooling + self.counts[mode]) / 2, 2 / (self.pooling + self.precision * squares)
        )
        self.slice_precisions[mode] = precisions
        total = float(precisions @ squares) + self.least_squares
        self.precision = self.random.gamma(len(self.problem) / 2, 2 / total)

    def _draw_prior(self, factor: Floats) -> Floats:
        """The mean and precision of a mode's rows, given the rows."""
        count, rank = factor.shape
        centre = factor.sum(axis=0) / (count + 1)
        centred = factor - centre
        scatter = centred.T @ centred + np.outer(centre, centre)
        scatter.flat[:: rank + 1] += self.row_variance + 1e-12 * scatter.diagonal()
        # Bartlett's decomposition of a Wishart draw.
        bartlett = self.random.standard_normal((rank, rank)) * self.lower
        bartlett.flat[:: rank + 1] = np.sqrt(self.random.chisquare(count + rank - np.arange(rank)))
        root = np.linalg.solve(np.linalg.cholesky(scatter).T, bartlett)
        pull = root @ (root.T @ centre + self.random.standard_normal(rank) / math.sqrt(count + 1))
        return gaussian_prior(root @ root.T, pull)
