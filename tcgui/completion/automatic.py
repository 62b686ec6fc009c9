"""Completion with no settings."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor

from tcgui.completion.assessment import Attempt
from tcgui.completion.fitting import Fitter
from tcgui.completion.intervals import Surroundings
from tcgui.completion.manual import fitting_manually
from tcgui.completion.outcome import Outcome, plain_fills
from tcgui.completion.search import Path
from tcgui.completion.settings import Settings
from tcgui.completion.split import Split
from tcgui.completion.transform import TransformChoice
from tcgui.data.observations import Observations
from tcgui.engine.problem import Problem
from tcgui.progress import Task, between

_RANKS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32)


def fitting_automatically(
    observations: Observations, settings: Settings, splits: Sequence[Split], executor: Executor | None
) -> Task[Outcome]:
    if not splits:
        return (yield from fitting_manually(observations, settings, 1, splits, None, executor))
    fitter = Fitter.of(settings, observations)
    mixed = () if splits[0].units.mode is None else (splits[0].units.mode,)
    scaled = mixed if settings.scale_modes is None else tuple(map(observations.mode, settings.scale_modes))
    choice = TransformChoice(settings.transform or "none", scaled, normalise=True)
    transform, folds = choice.learn(observations), [split.under(choice) for split in splits]
    path = Path(folds, fitter.roughly(3e-3, 10), settings.ridge)
    chosen = yield from between(0, 0.7, path.searching(_RANKS, 2))
    values = transform.forward(observations.values, observations.indices)
    problem = Problem(observations.indices, values, observations.shape)
    final = fitter.roughly(1e-4, 100).fitting(
        problem, chosen.point.rank, chosen.point.ridge, [chosen.models[0], 0], executor
    )
    fit = yield from between(0.7, 1, final)
    attempts = [Attempt(fold, model) for fold, model in zip(folds, chosen.models, strict=True)]
    surroundings = Surroundings.of(observations, problem, fit.model)
    return Outcome(transform, fit, path.record(chosen), plain_fills(attempts, surroundings, settings))
