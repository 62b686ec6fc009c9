"""Make every part on each fold, weigh the parts on the tuning cells, and make them again on all the data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tcgui.completion.assessment import Attempt, relative_error
from tcgui.completion.depth import ordered_modes
from tcgui.completion.fills import CP_PART, Refinement
from tcgui.completion.records import Part
from tcgui.completion.refinement.blend import Blend
from tcgui.completion.refinement.canvas import Canvas, Level
from tcgui.completion.refinement.means import MEANS_PART, slice_means
from tcgui.completion.refinement.multilinear import expanded
from tcgui.completion.split import FittedSplit
from tcgui.data.cells import Floats
from tcgui.data.observations import Observations
from tcgui.engine.model import CPModel
from tcgui.engine.parallel import map_blocks
from tcgui.engine.problem import Problem
from tcgui.progress import Progress, Task, between

SAMPLED_PART = "Bayesian average"
KRIGED_PART = "Kriging"

_MOST_CELLS = 20_000_000
_ALWAYS_CELLS = 200_000
_LEAST_DENSITY = 0.005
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


def fits_a_canvas(observations: Observations) -> bool:
    """Whether whole tensors cost no more than the observations are worth."""
    return observations.size <= min(_MOST_CELLS, max(_ALWAYS_CELLS, len(observations) / _LEAST_DENSITY))


def refining(
    attempts: Sequence[Attempt], observations: Observations, problem: Problem, model: CPModel, seed: int
) -> Task[Refined]:
    folds = [attempt.fitted for attempt in attempts]
    level, ordered = Level.of(folds[0].values), ordered_modes(folds[0].split.training)
    canvases = [Canvas(fold.split.training, fold.problem, level, seed) for fold in folds]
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

    whole = Canvas(observations, problem, level, seed)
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


def refined_from_entries(attempts: Sequence[Attempt], problem: Problem, model: CPModel) -> Refined:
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
