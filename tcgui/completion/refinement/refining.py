"""Make every part on each fold, weigh the parts on the tuning cells, and make them again on all the data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tcgui.completion.assessment import Attempt, assess, relative_error
from tcgui.completion.fills import CP_PART, Fills, Refinement
from tcgui.completion.judging import validation_findings
from tcgui.completion.records import Part
from tcgui.completion.refinement.blend import Blend
from tcgui.completion.refinement.canvas import Canvas, Level
from tcgui.completion.refinement.means import MEANS_PART, slice_means
from tcgui.completion.refinement.multilinear import expanded
from tcgui.completion.result import Result
from tcgui.completion.settings import Settings
from tcgui.completion.split import FittedSplit
from tcgui.data.cells import Floats, shape_text
from tcgui.data.observations import Observations
from tcgui.diagnostics.finding import Finding, Place, Severity, View, warnings_first
from tcgui.engine.model import CPModel
from tcgui.engine.parallel import map_blocks
from tcgui.engine.problem import Problem
from tcgui.progress import Progress, Task, between

SAMPLED_PART = "Bayesian average"
KRIGED_PART = "Kriging"

_MOST_CELLS = 20_000_000
_ALWAYS_CELLS = 200_000
_LEAST_DENSITY = 0.005
_NOTHING_TO_REFINE = 1e-4
_OUTLYING = 8.0
_RANK = 20
_DRAWS = (16, 32)
_FINAL_DRAWS = (2, 22)
_ROUNDS, _FINAL_ROUNDS = 7, 4

Parts = dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Refined:
    attempts: list[Attempt]
    refinement: Refinement
    parts: tuple[Part, ...]


def refining(result: Result, attempts: Sequence[Attempt]) -> Task[Result]:
    """Automatic's result, from that of its CP model and from that model's fits to each fold."""
    observations, settings, search = result.observations, result.settings, result.search
    assert search is not None and search.chosen is not None
    if search.points[search.chosen].held_out_error < _NOTHING_TO_REFINE:
        return result
    fitted = result.fitted_observations()
    problem = Problem(fitted.indices, fitted.values, fitted.shape)
    superseded = set(validation_findings(result.validation))
    findings = [finding for finding in result.findings if finding not in superseded]
    if observations.size <= min(_MOST_CELLS, max(_ALWAYS_CELLS, len(observations) / _LEAST_DENSITY)):
        refined = yield from _on_canvases(attempts, observations, problem, result.model, settings)
    else:
        refined = _from_entries(attempts, problem, result.model)
        findings.append(_parts_left_out(observations))
    assessment = assess(refined.attempts, settings)
    fills = Fills(
        refined.parts,
        result.fills.surroundings,
        assessment.calibration,
        assessment.validation,
        refined.refinement,
    )
    findings += validation_findings(fills.validation)
    return replace(result, fills=fills, plain_fills=result.fills, findings=warnings_first(findings))


def _parts_left_out(observations: Observations) -> Finding:
    message = (
        f"A shape of {shape_text(observations.shape)} is too large for the Bayesian average, interpolation "
        "and kriging, so the fills blend only the CP model and the slice means."
    )
    return Finding("parts-left-out", Severity.NOTE, message, Place(View.VALIDATION))


def _on_canvases(
    attempts: Sequence[Attempt],
    observations: Observations,
    problem: Problem,
    model: CPModel,
    settings: Settings,
) -> Task[Refined]:
    folds = [attempt.fitted for attempt in attempts]
    level, ordered = Level.of(folds[0].values), folds[0].split.ordered

    def canvas_of(entries: Observations, values: Problem, fit: CPModel) -> Canvas:
        return Canvas(entries, _tamed(values, fit) if settings.robust else values, level, settings.seed)

    canvases = [canvas_of(each.fitted.split.training, each.fitted.problem, each.model) for each in attempts]
    yield Progress("Averaging over likely models", 0.0)
    sampled = map_blocks(lambda canvas: canvas.sampled(_RANK, *_DRAWS), canvases)
    tried = [
        _rough_parts(canvas, attempt.model, average, ordered)
        for canvas, attempt, (average, _) in zip(canvases, attempts, sampled, strict=True)
    ]
    rough, kriged = _weighed(folds, tried), []
    for number, (canvas, parts) in enumerate(zip(canvases, tried, strict=True)):
        task = canvas.kriging(rough.mixed(parts, canvas.kinds), sampled[number][1], _ROUNDS)
        span = 0.2 + 0.5 * np.array([number, number + 1]) / len(folds)
        kriged.append((yield from between(*span, task)))
        parts[KRIGED_PART] = kriged[-1].mean
    blend = _weighed(folds, tried)

    whole = canvas_of(observations, problem, model)
    yield Progress("Averaging over likely models", 0.7)
    final = _rough_parts(whole, model, whole.sampled(sampled[0][1], *_FINAL_DRAWS)[0], ordered)
    task = whole.kriging(kriged[0].mean, kriged[0].covariance, _FINAL_ROUNDS)
    final[KRIGED_PART] = (yield from between(0.8, 1, task)).mean
    test = folds[0].split.test.cells
    return Refined(
        [
            replace(attempt, refinement=_blended(blend, parts, canvas))
            for attempt, parts, canvas in zip(attempts, tried, canvases, strict=True)
        ],
        _blended(blend, final, whole),
        _described(blend, folds[0], {name: tensor[*test.T] for name, tensor in tried[0].items()}),
    )


def _from_entries(attempts: Sequence[Attempt], problem: Problem, model: CPModel) -> Refined:
    """The parts that need no whole tensor. Both are CP models, and so is their blend."""
    folds = [attempt.fitted for attempt in attempts]
    tried = [{CP_PART: each.model, MEANS_PART: slice_means(each.fitted.problem)} for each in attempts]
    errors = {
        name: np.concatenate(
            [
                models[name].at(fold.split.tuning.cells) - fold.targets
                for fold, models in zip(folds, tried, strict=True)
            ]
        )
        for name in tried[0]
    }
    holes = np.concatenate([fold.split.holes for fold in folds])
    blend = Blend.fit(errors, np.zeros(len(holes), np.uint8), holes)

    def joined(models: Mapping[str, CPModel]) -> Refinement:
        weighted = [
            (share * models[name].factors[0], *models[name].factors[1:])
            for name, share in blend.shares.items()
        ]
        return Refinement(model=CPModel(tuple(map(np.hstack, zip(*weighted, strict=True)))))

    test = folds[0].split.test.cells
    return Refined(
        [
            replace(attempt, refinement=joined(models))
            for attempt, models in zip(attempts, tried, strict=True)
        ],
        joined({CP_PART: model, MEANS_PART: slice_means(problem)}),
        _described(blend, folds[0], {name: part.at(test) for name, part in tried[0].items()}),
    )


def _tamed(problem: Problem, model: CPModel) -> Problem:
    """Outliers take the values that a robust model gives them: the other parts would follow them."""
    fitted = problem.predict(model.factors)
    errors = np.abs(problem.values - fitted)
    return problem.with_values(np.where(errors > _OUTLYING * np.median(errors), fitted, problem.values))


def _rough_parts(canvas: Canvas, model: CPModel, average: Floats, ordered: Sequence[int]) -> Parts:
    parts = {
        CP_PART: expanded(model.factors),
        SAMPLED_PART: average,
        MEANS_PART: expanded(slice_means(canvas.problem).factors),
    }
    lines = map_blocks(lambda mode: canvas.interpolated(mode, average), ordered)
    names = (f"Lines along {canvas.observations.axes[mode].name}" for mode in ordered)
    return parts | dict(zip(names, lines, strict=True))


def _weighed(folds: Sequence[FittedSplit], tried: Sequence[Parts]) -> Blend:
    cells = [tuple(fold.split.tuning.cells.T) for fold in folds]
    targets = np.concatenate([fold.targets for fold in folds])

    def held(tensors: Sequence[Floats]) -> Floats:
        return np.concatenate([tensor[own] for tensor, own in zip(tensors, cells, strict=True)])

    errors = {name: held([parts[name] for parts in tried]) - targets for name in tried[0]}
    holes = np.concatenate([fold.split.holes for fold in folds])
    return Blend.fit(errors, np.concatenate([fold.split.kinds for fold in folds]), holes)


def _blended(blend: Blend, parts: Parts, canvas: Canvas) -> Refinement:
    estimates = blend.mixed(parts, canvas.kinds)
    for mode, counts in enumerate(canvas.observations.counts):
        # Only the CP model knows of the smoothness that may bridge an empty slice.
        empty = (slice(None),) * mode + (counts == 0,)
        estimates[empty] = parts[CP_PART][empty]
    models = (CP_PART, SAMPLED_PART, KRIGED_PART)
    squares = sum((parts[name] - estimates) ** 2 for name in models)
    return Refinement(estimates, np.sqrt(squares / len(models)).astype(np.float32))


def _described(blend: Blend, fold: FittedSplit, at_test: Parts) -> tuple[Part, ...]:
    split, test = fold.split, fold.split.test
    return tuple(
        Part(name, share, relative_error(split, test, fold.transform.inverse(at_test[name], test.cells)))
        for name, share in blend.shares.items()
    )
