"""Completion with no settings."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace

from tcgui.completion.assessment import Attempt, assess
from tcgui.completion.choosing import choosing_transform
from tcgui.completion.fills import Fills
from tcgui.completion.fitting import Fitter
from tcgui.completion.intervals import Surroundings
from tcgui.completion.manual import fitting_manually
from tcgui.completion.outcome import Outcome, plain_fills
from tcgui.completion.refinement.refining import fits_a_canvas, refined_from_entries, refining
from tcgui.completion.search import Path
from tcgui.completion.settings import Settings
from tcgui.completion.split import Split
from tcgui.data.cells import shape_text
from tcgui.data.observations import Observations
from tcgui.diagnostics.finding import Finding, Place, Severity, View
from tcgui.engine.problem import Problem
from tcgui.progress import Progress, Task, between

_RANKS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32)
_NOTHING_TO_REFINE = 1e-4


def fitting_automatically(
    observations: Observations, settings: Settings, splits: Sequence[Split], executor: Executor | None
) -> Task[Outcome]:
    """Before the fills are refined, one progress record has the plain model's Outcome as its detail."""
    if not splits:
        return (yield from fitting_manually(observations, settings, 1, splits, None, executor))
    fitter = Fitter.of(settings, observations)
    choice = yield from between(0, 0.1, choosing_transform(splits, settings, executor))
    folds = [split.under(choice) for split in splits]
    # The fits to all the data go on from the first fold's, so they keep its units.
    transform = folds[0].transform
    path = Path(folds, fitter.roughly(3e-3, 10), settings.ridge)
    chosen = yield from between(0.1, 0.35, path.searching(_RANKS, 2))
    values = transform.forward(observations.values, observations.indices)
    problem = Problem(observations.indices, values, observations.shape)
    final = fitter.roughly(1e-4, 60).fitting(
        problem, chosen.point.rank, chosen.point.ridge, [chosen.models[0], 0], executor
    )
    fit = yield from between(0.35, 0.5, final)
    attempts = [Attempt(fold, model) for fold, model in zip(folds, chosen.models, strict=True)]
    surroundings = Surroundings.of(observations, problem, fit.model)
    plain = Outcome(transform, fit, path.record(chosen), plain_fills(attempts, surroundings, settings))
    if chosen.point.held_out_error < _NOTHING_TO_REFINE:
        return plain

    if fits_a_canvas(observations):
        yield Progress("Refining the fills", 0.5, plain)
        refined = yield from between(
            0.5, 1, refining(attempts, observations, problem, fit.model, settings.seed)
        )
    else:
        refined = refined_from_entries(attempts, problem, fit.model)
        plain = replace(plain, notes=(_parts_left_out(observations),))
    fills = Fills(refined.parts, surroundings, *assess(refined.attempts, settings), refined.refinement)
    return replace(plain, fills=fills, plain_fills=plain.fills)


def _parts_left_out(observations: Observations) -> Finding:
    message = (
        f"A shape of {shape_text(observations.shape)} is too large for the Bayesian average, interpolation "
        "and kriging, so the fills blend only the CP model and the slice means."
    )
    return Finding("parts-left-out", Severity.NOTE, message, Place(View.VALIDATION))
