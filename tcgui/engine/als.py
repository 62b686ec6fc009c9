"""Alternating least squares."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from tcgui.data.cells import Floats
from tcgui.data.observations import Observations
from tcgui.engine.model import StopReason, Sweep
from tcgui.engine.problem import Problem
from tcgui.engine.smoothness import Smoothness
from tcgui.engine.solving import solve_from_design, solve_rows
from tcgui.engine.stack import FactorStack, packed_prior


def als(
    observations: Observations,
    rank: int,
    ridge: float,
    seed: int = 0,
    start: Sequence[Floats] | None = None,
    fixed: Collection[int] = (),
    nonnegative: bool | Collection[int] = False,
    tolerance: float = 1e-6,
    max_sweeps: int = 500,
    accelerate: bool = True,
) -> Iterator[Sweep]:
    from tcgui.engine.starts import start_factors

    problem = Problem(observations.indices, observations.values, observations.shape)
    modes = range(problem.ndim * nonnegative) if isinstance(nonnegative, bool) else nonnegative
    start = start_factors(problem, rank, 0, seed, ridge, modes) if start is None else start
    return sweeps(
        problem,
        start,
        ridge,
        fixed=fixed,
        nonnegative=modes,
        tolerance=tolerance,
        max_sweeps=max_sweeps,
        accelerate=accelerate,
    )


def sweeps(
    problem: Problem,
    start: Sequence[Floats],
    ridge: float,
    *,
    fixed: Collection[int] = (),
    nonnegative: Collection[int] = (),
    smoothness: Mapping[int, Smoothness] | None = None,
    tolerance: float = 1e-6,
    max_sweeps: int = 500,
    accelerate: bool = True,
) -> Iterator[Sweep]:
    stack = FactorStack.of(start, problem.unit)
    ridge = problem.scaled_penalty(ridge)
    prior = packed_prior(ridge * np.eye(stack.rank))
    before = math.inf
    for number in range(1, max_sweeps + 1):
        for mode in range(problem.ndim):

            def consume(rows: slice, equations: Floats, mode: int = mode) -> None:
                unsolved = solve_rows(equations, stack.rank, prior, stack.rows(mode)[rows])
                if len(unsolved):
                    solve_from_design(
                        problem.entries(mode), stack, ridge, unsolved + rows.start, stack.factor(mode)
                    )

            if mode not in fixed:
                problem.feed(stack, mode, consume)
        data = problem.residual_squares(stack) / 2
        penalty = ridge / 2 * float((stack.array[:, : stack.rank] ** 2).sum())
        done = before - data - penalty <= tolerance * (data + penalty)
        reason = StopReason.CONVERGED if done else StopReason.MAX_SWEEPS if number == max_sweeps else None
        before, unit = data + penalty, problem.value_unit
        rmse = math.sqrt(2 * data / problem.total_weight) * unit
        yield Sweep(
            number, stack.factors(problem.unit), data * unit * unit, penalty * unit * unit, rmse, reason
        )
        if reason:
            return
