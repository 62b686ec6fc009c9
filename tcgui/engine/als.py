"""Alternating least squares on the observed entries."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from tcgui.data.cells import Floats, shape_text
from tcgui.data.observations import Observations, real_values
from tcgui.engine.checks import require_finite, require_whole
from tcgui.engine.descent import Constraints, Descent
from tcgui.engine.kernels.compiling import load_kernels
from tcgui.engine.model import StopReason, Sweep
from tcgui.engine.occupied import Occupied
from tcgui.engine.parallel import one_blas_thread
from tcgui.engine.problem import Problem
from tcgui.engine.robust import RobustDescent
from tcgui.engine.smoothness import Smoothness
from tcgui.engine.starts import start_factors
from tcgui.errors import InputError
from tcgui.limits import MAX_RANK

_MOST_EXCESS_DIGITS = 120
"""The squares of a start much larger than this would overflow."""


def als(
    observations: Observations,
    rank: int,
    ridge: float,
    seed: int = 0,
    start: Sequence[ArrayLike] | None = None,
    fixed: Iterable[int | str] = (),
    nonnegative: bool | Iterable[int | str] = False,
    tolerance: float = 1e-6,
    max_sweeps: int = 500,
    accelerate: bool = True,
) -> Iterator[Sweep]:
    """Minimise J = ½ Σ (y − ŷ)² + (ridge / 2) Σ ‖A‖² on the values as given, yielding every sweep.

    `start` holds a factor matrix for each mode, and the modes in `fixed` keep theirs. The fit stops when a
    sweep lowers J by no more than `tolerance` of itself; with 0 it runs to `max_sweeps`. Without
    `accelerate`, a sweep is nothing but the exact update of each mode in turn.
    """
    if not isinstance(observations, Observations):
        raise InputError(
            f"als needs Observations, not {type(observations).__name__}: see Observations.from_array."
        )
    if len(observations) == 0:
        raise InputError("There are no observations to fit.")
    require_whole("rank", rank, 1, MAX_RANK)
    require_whole("seed", seed, 0, 2**63 - 1)
    require_whole("sweep limit", max_sweeps, 1, 10**7)
    require_finite("ridge", ridge, least=0)
    require_finite("tolerance", tolerance, least=0)
    if isinstance(nonnegative, bool | np.bool_):
        nonnegative = range(observations.ndim) if nonnegative else ()
    kept, positive = _modes(observations, fixed, "fixed"), _modes(observations, nonnegative, "non-negative")
    if kept and start is None:
        raise InputError("Fixed modes need a start that holds their factors.")
    given = None if start is None else _checked_start(start, observations, rank)
    problem = Problem.of(observations)
    problem.require_room(rank)

    def fitting() -> Iterator[Sweep]:
        yield from sweeps(
            problem,
            given or start_factors(problem, int(rank), 0, seed, float(ridge), positive),
            float(ridge),
            fixed=kept,
            nonnegative=positive,
            tolerance=tolerance,
            max_sweeps=max_sweeps,
            accelerate=accelerate,
        )

    return fitting()


def sweeps(
    problem: Problem,
    start: Sequence[Floats],
    ridge: float,
    *,
    fixed: Collection[int] = (),
    nonnegative: Collection[int] = (),
    smoothness: Mapping[int, Smoothness] | None = None,
    robust: bool = False,
    tolerance: float = 1e-6,
    max_sweeps: int = 500,
    accelerate: bool = True,
) -> Iterator[Sweep]:
    """`als` on a prepared problem, with arguments that are trusted."""
    constraints = Constraints(fixed, nonnegative, smoothness or {})
    # The strength of smoothness depends on the share of all cells that is observed.
    occupied = Occupied.of(problem, whole=range(problem.ndim) if smoothness else fixed)
    descent = (RobustDescent if robust else Descent)(
        occupied.problem, occupied.shortened(start), ridge, constraints
    )
    unit, before = problem.value_unit, math.inf
    del start
    for number in range(1, max_sweeps + 1):
        with one_blas_thread():
            descent.sweep(accelerate)
        objective = descent.data_term + descent.penalty_term
        reason = StopReason.MAX_SWEEPS if number == max_sweeps else None
        if tolerance > 0 and before - objective <= tolerance * objective:
            reason = StopReason.CONVERGED
        before = objective
        yield Sweep(
            number,
            occupied.restored(descent.stack.factors(problem.unit)),
            descent.data_term * unit * unit,
            descent.penalty_term * unit * unit,
            math.sqrt(descent.mean_square) * unit,
            reason,
        )
        if reason is not None:
            return


def warm_up() -> None:
    """Compile the kernels, or read them from the cache, so that no fit of any rank or shape has to wait."""
    load_kernels()


def _modes(observations: Observations, modes: Iterable[int | str], kind: str) -> set[int]:
    listed = list(modes) if isinstance(modes, Iterable) and not isinstance(modes, str) else [modes]
    if not all(isinstance(mode, int | np.integer | str) and not isinstance(mode, bool) for mode in listed):
        raise InputError(f"The {kind} modes must be numbers or names of modes, not {modes!r}.")
    return {observations.mode(mode) for mode in listed}


def _checked_start(start: Sequence[ArrayLike], observations: Observations, rank: int) -> list[Floats]:
    factors = [real_values(factor).copy() for factor in start] if isinstance(start, Iterable) else []
    if len(factors) != observations.ndim:
        raise InputError(f"The start needs a factor matrix for each of the {observations.ndim} modes.")
    for mode, (factor, length) in enumerate(zip(factors, observations.shape, strict=True)):
        if factor.shape != (length, rank):
            found = shape_text(factor.shape) or "one number"
            raise InputError(f"The start's factor for mode {mode} must be {length} × {rank}, not {found}.")
        if not np.isfinite(factor).all():
            raise InputError(f"The start's factor for mode {mode} holds values that are not finite.")
    digits = sum(math.log10(np.abs(factor).max() or 1.0) for factor in factors)
    if digits > math.log10(np.abs(observations.values).max() or 1.0) + _MOST_EXCESS_DIGITS:
        raise InputError(f"The start is over 1e{_MOST_EXCESS_DIGITS} times as large as the observations.")
    return factors
