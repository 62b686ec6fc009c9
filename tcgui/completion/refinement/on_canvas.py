"""Make every part on each fold, weigh the parts on the tuning cells, and make them again on all the data."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

import numpy as np

from tcgui.completion.fills import CP_PART, Refinement
from tcgui.completion.fitting.jobs import running_together
from tcgui.completion.holdout.scoring import is_outlying
from tcgui.completion.refinement.blend import Blend
from tcgui.completion.refinement.canvas import Canvas, Level
from tcgui.completion.refinement.means import MEANS_PART, slice_means
from tcgui.completion.refinement.multilinear import expanded
from tcgui.completion.refinement.refined import Refined, described, weighed
from tcgui.completion.settings import Settings
from tcgui.completion.trust.assessment import Attempt
from tcgui.data.cells import Floats, Indices
from tcgui.data.observations import Observations
from tcgui.engine.model import CPModel
from tcgui.engine.parallel import map_blocks
from tcgui.engine.problem import Problem
from tcgui.engine.sampling import Draw
from tcgui.progress import Progress, Task, between, check_cancelled

SAMPLED_PART = "Bayesian average"
KRIGED_PART = "Kriging"

_MODELS = (CP_PART, SAMPLED_PART, KRIGED_PART)
_RANK = 20
_DRAWS, _FINAL_DRAWS = (16, 32), (2, 22)
"""Skipped, and kept."""
_ROUNDS, _FINAL_ROUNDS = 7, 4

Parts = dict[str, Floats]


def refining_on_canvas(
    attempts: Sequence[Attempt],
    observations: Observations,
    problem: Problem,
    model: CPModel,
    settings: Settings,
    executor: Executor | None,
) -> Task[Refined]:
    folds = [attempt.fitted for attempt in attempts]
    level, first = Level.of(folds[0].values), folds[0].split

    def canvas_of(entries: Observations, values: Problem, fit: CPModel) -> Canvas:
        return Canvas(
            entries,
            _tamed(values, fit) if settings.robust else values,
            fit,
            first.ordered,
            first.units.mode,
            level,
            settings.seed,
        )

    def estimate(fold: int, name: str, cells: Indices) -> Floats:
        return np.asarray(tried[fold][name][*cells.T])

    canvases = [canvas_of(each.fitted.split.training, each.fitted.problem, each.model) for each in attempts]
    kinds = np.concatenate(
        [canvas.kinds[*fold.split.tuning.cells.T] for canvas, fold in zip(canvases, folds, strict=True)]
    )
    jobs = [partial(_sketching, canvas, _RANK, _DRAWS) for canvas in canvases]
    tried, draws = zip(*(yield from between(0, 0.2, running_together(jobs, executor))), strict=True)
    rough = weighed(folds, tried[0], estimate, kinds, settings.robust)
    more_jobs = [
        partial(canvas.kriging, rough.mixed(parts, canvas.kinds), draw, _ROUNDS)
        for canvas, parts, draw in zip(canvases, tried, draws, strict=True)
    ]
    kriged = yield from between(0.2, 0.7, running_together(more_jobs, executor))
    for parts, own in zip(tried, kriged, strict=True):
        parts[KRIGED_PART] = own.mean
    blend = weighed(folds, tried[0], estimate, kinds, settings.robust)

    whole = canvas_of(observations, problem, model)
    final, _ = yield from between(0.7, 0.8, _sketching(whole, draws[0], _FINAL_DRAWS))
    task = whole.kriging(kriged[0].mean, kriged[0].covariance or draws[0], _FINAL_ROUNDS)
    final[KRIGED_PART] = (yield from between(0.8, 1, task)).mean
    refinement = _blended(blend, final, whole)
    assert refinement.estimates is not None
    blended = [_blended(blend, parts, canvas) for parts, canvas in zip(tried, canvases, strict=True)]
    return Refined(
        [replace(attempt, refinement=own) for attempt, own in zip(attempts, blended, strict=True)],
        replace(refinement, far_out=whole.far_out(refinement.estimates)),
        described(blend, folds[0], estimate),
    )


def _tamed(problem: Problem, model: CPModel) -> Problem:
    """Outliers take the values that a robust model gives them: the other parts would follow them."""
    fitted = problem.predict(model.factors)
    return problem.with_values(np.where(is_outlying(problem.values - fitted), fitted, problem.values))


def _sketching(canvas: Canvas, start: int | Draw, draws: tuple[int, int]) -> Task[tuple[Parts, Draw]]:
    """The parts that kriging starts from."""
    yield Progress("Averaging over likely models", 0.0)
    average, last = canvas.sampled(start, *draws)
    parts = {
        CP_PART: expanded(canvas.model.factors),
        SAMPLED_PART: average,
        MEANS_PART: expanded(slice_means(canvas.problem).factors),
    }
    lines = map_blocks(lambda mode: canvas.interpolated(mode, average), canvas.ordered)
    names = (f"Lines along {canvas.observations.axes[mode].name}" for mode in canvas.ordered)
    return parts | dict(zip(names, lines, strict=True)), last


def _blended(blend: Blend, parts: Parts, canvas: Canvas) -> Refinement:
    estimates = blend.mixed(parts, canvas.kinds)
    for mode, counts in enumerate(canvas.observations.counts):
        # Only the CP model knows of the smoothness that may bridge an empty slice.
        empty = (slice(None),) * mode + (counts == 0,)
        estimates[empty] = parts[CP_PART][empty]
    squares = np.zeros(estimates.shape, np.float32)
    for name in _MODELS:
        check_cancelled()
        squares += np.square(parts[name] - estimates)
    return Refinement(estimates, np.sqrt(squares / len(_MODELS)))
