"""Apply a model to new slices: only the factor of their mode is fitted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import msgspec
import numpy as np

from tcgui.completion.checks import require_fittable
from tcgui.completion.fitting.fitter import Fitter
from tcgui.completion.holdout.split import FittedSplit, held_out_splits
from tcgui.completion.records import Fit
from tcgui.completion.result import Result
from tcgui.completion.transform import Transform, TransformChoice
from tcgui.completion.trust.assessment import Attempt, assess, plain_fills
from tcgui.completion.trust.judging import validation_findings
from tcgui.completion.trust.verdict import Verdict
from tcgui.completion.units import Units
from tcgui.data.axis import Axis
from tcgui.data.cells import Flags, Floats, Integers
from tcgui.data.naming import indices_of
from tcgui.data.observations import Observations, as_observations
from tcgui.diagnostics.conditioning import SINGULAR, condition_numbers
from tcgui.diagnostics.determinacy.fixedness import Determinacy, Motion
from tcgui.diagnostics.pattern.report import value_findings
from tcgui.engine.model import CPModel
from tcgui.engine.parallel import one_blas_thread
from tcgui.engine.problem import Problem
from tcgui.errors import InputError
from tcgui.progress import Progress, Task, finish


def apply(result: Result, data: object, mode: int | str) -> Result:
    """Complete new slices along `mode` with the other factors of `result.model`, matched by their labels."""
    return finish(applying(result, as_observations(data), result.observations.mode(mode)))


def applying(result: Result, observations: Observations, mode: int) -> Task[Result]:
    yield Progress("Applying the model", 0.0)
    with one_blas_thread():
        return (yield from _applying(result, observations, mode))


def _applying(result: Result, observations: Observations, mode: int) -> Task[Result]:
    old, rank, ridge = result.observations, result.model.rank, result.fit.ridge
    if observations.ndim != old.ndim:
        raise InputError(f"The model has {old.ndim} modes, and the new data have {observations.ndim}.")
    require_fittable(observations, result.settings)
    fixed = tuple(other for other in range(old.ndim) if other != mode)
    rows = {other: _matching_rows(old.axes[other], observations.axes[other]) for other in fixed}
    factors = [result.model.factors[other][rows[other]] for other in fixed]
    start = CPModel((*factors[:mode], np.zeros((observations.shape[mode], rank)), *factors[mode:]))
    fitter = Fitter.of(result.settings, old)
    smooth = {mode: observations.axes[mode].coordinates} if mode in fitter.smooth else {}
    fitter = replace(fitter, fixed=fixed, smooth=smooth)
    settings = msgspec.structs.replace(result.settings, rank=rank, ridge=ridge)

    splits = held_out_splits(observations, settings.seed)
    transform = _carried_over(result.transform, rows, splits[0].training if splits else observations)
    folds = [FittedSplit(split, transform) for split in splits]
    attempts = [
        Attempt.of(fold, finish(fitter.descending(fold.problem, start, ridge)).model) for fold in folds
    ]
    assessment = assess(attempts, settings)
    fitted = transform.applied(observations)
    problem = Problem.of(fitted)
    fit: Fit = yield from fitter.descending(problem, start, ridge)

    conditions = condition_numbers(fitted, fit.model, ridge)
    known = [
        old.counts[other][rows[other]] > 0 if other in rows else counts > 0
        for other, counts in enumerate(observations.counts)
    ]
    at_rank = _row_determinacy(observations, start.factors, mode, known)
    verdict = Verdict(
        necessary=at_rank if ridge == 0 else replace(at_rank, motion=None),
        at_rank=at_rank,
        singular_rows=tuple(~(numbers < SINGULAR) for numbers in conditions),
        tested_depth=None if assessment is None else assessment.tested_depth,
        fixed_modes=fixed,
    )
    fills = plain_fills(assessment, observations, problem, fit.model)
    findings = (*value_findings(observations), *validation_findings(fills.validation))
    units = Units.of(observations)
    return Result(
        observations, settings, fit, transform, units, None, conditions, verdict, fills, None, findings
    )


def _matching_rows(old: Axis, new: Axis) -> Integers:
    if old.labels is not None and new.labels is not None and not np.array_equal(old.texts, new.texts):
        return indices_of(old, new.texts.tolist())
    if old.size != new.size:
        raise InputError(f"Mode '{new.name}' has {new.size:,} indices, and the model's has {old.size:,}.")
    return np.arange(old.size)


def _carried_over(transform: Transform, rows: dict[int, Integers], observations: Observations) -> Transform:
    """The model's own units. Where the new slices' mode was scaled, these get scales of their own."""
    kept = tuple(
        replace(part, scales=part.scales[rows[part.mode]]) for part in transform.slices if part.mode in rows
    )
    modes = tuple(part.mode for part in transform.slices if part.mode not in rows)
    unwarped = Transform("none", transform.unit, kept).applied(observations)
    learnt = TransformChoice("none", modes).learn(unwarped)
    return replace(
        transform,
        slices=(*kept, *(replace(part, scales=part.scales * learnt.unit) for part in learnt.slices)),
    )


def _row_determinacy(
    observations: Observations, factors: Sequence[Floats], mode: int, known: Sequence[Flags]
) -> Determinacy:
    """With the other factors fixed, a cell is free if the null space of its slice's design moves it."""
    factors = [factor / (np.abs(factor).max(axis=0) + 1e-300) for factor in factors]
    problem = Problem(observations.indices, np.ones(len(observations)), observations.shape)
    changes, rng = [np.zeros_like(factor) for factor in factors], np.random.default_rng(0)
    for block, grams, _ in problem.normal_equations(factors, mode):
        squares, vectors = np.linalg.eigh(grams)
        steps = rng.standard_normal(squares.shape) * (squares * SINGULAR <= squares[:, -1:])
        changes[mode][block] = 0.01 * np.einsum("nij,nj->ni", vectors, steps)
    motion = Motion(
        tuple(factors), tuple(changes), tuple(np.ones(length, np.bool_) for length in observations.shape)
    )
    rows = tuple(np.where(flags, np.arange(len(flags)), -1) for flags in known)
    return Determinacy(factors[0].shape[1], rows, motion)
