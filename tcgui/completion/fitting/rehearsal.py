"""Fit without the held-out cells, to choose what the settings leave open and to measure the error."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np

from tcgui.completion.fitting.fitter import Fitter
from tcgui.completion.fitting.jobs import running_together
from tcgui.completion.fitting.search import SearchPath
from tcgui.completion.fitting.transform_search import choosing_transform
from tcgui.completion.holdout.split import FittedSplit, held_out_splits
from tcgui.completion.records import Search
from tcgui.completion.settings import Settings
from tcgui.completion.transform import Transform, TransformChoice
from tcgui.completion.trust.assessment import Assessment, Attempt, assess
from tcgui.data.observations import Observations
from tcgui.engine.model import CPModel
from tcgui.progress import Progress, Task, between, finish

_RANKS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32)
_AMPLE = 6


@dataclass(frozen=True, eq=False)
class Rehearsal:
    """What the fit to all the data needs. Only Automatic keeps its folds, which hold most of the memory."""

    transform: Transform
    """The first fold's, since the fits to all the data go on from that fold's."""
    rank: int
    ridge: float | None
    search: Search | None = None
    warm_start: CPModel | None = None
    assessment: Assessment | None = None
    attempts: Sequence[Attempt] = ()


def rehearsing(
    observations: Observations, settings: Settings, ridge: float | None, executor: Executor | None
) -> Task[Rehearsal]:
    yield Progress("Holding out cells", 0.0)
    fitter, splits = Fitter.of(settings, observations), held_out_splits(observations, settings.seed)
    scaled = tuple(map(observations.mode, settings.scale_modes or ()))
    choice = TransformChoice(settings.transform or "none", scaled, positive=bool(fitter.nonnegative))
    if not splits:
        return Rehearsal(choice.learn(observations), settings.rank or 1, ridge)
    if settings.rank is None:
        choice = yield from between(0.05, 0.3, choosing_transform(splits, settings, executor))
    folds = [split.under(choice) for split in splits]
    if settings.rank is not None:
        return (yield from _at_rank(folds, settings, settings.rank, ridge, executor))
    path = SearchPath(folds, fitter.roughly(3e-3, 10), ridge, executor)
    chosen = yield from between(0.3, 1, path.searching(_RANKS, 2))
    attempts = [Attempt.of(fold, model) for fold, model in zip(folds, chosen.models, strict=True)]
    (rank, ridge), assessment = (chosen.point.rank, chosen.point.ridge), assess(attempts, settings)
    kept = attempts if assessment else ()
    return Rehearsal(folds[0].transform, rank, ridge, path.record(chosen), chosen.models[0], assessment, kept)


def _at_rank(
    folds: Sequence[FittedSplit],
    settings: Settings,
    rank: int,
    ridge: float | None,
    executor: Executor | None,
) -> Task[Rehearsal]:
    fitter, search = Fitter.of(settings, folds[0].split.training), None
    # With few observations for its parameters, a fit from one start often sticks.
    scarce = len(folds[0].problem) < _AMPLE * rank * sum(folds[0].problem.shape)
    tries = min(settings.starts, 3) if scarce else 1
    starts: Sequence[Sequence[CPModel | int]] = [range(min(settings.starts, tries + 1))] * len(folds)
    if ridge is None:
        paths, ends = [SearchPath(folds, fitter.roughly(1e-3, 25), None, executor) for _ in range(tries)], []
        for number, path in enumerate(paths):
            span = np.interp([number, number + 1], [0, tries], [0.05, 0.6])
            ends.append((yield from between(span[0], span[1], path.searching([rank], 1, number))))
        chosen, path = min(zip(ends, paths, strict=True), key=lambda pair: pair[0].point.held_out_error)
        ridge, search, starts = chosen.point.ridge, path.record(chosen), [[model] for model in chosen.models]
    rough = fitter.roughly(1e-4, fitter.max_sweeps)
    jobs = [
        partial(_fitting_quietly, fold, rough, rank, ridge, own)
        for fold, own in zip(folds, starts, strict=True)
    ]
    models = yield from between(0.6, 1, running_together(jobs, executor))
    attempts = [Attempt.of(fold, model) for fold, model in zip(folds, models, strict=True)]
    return Rehearsal(folds[0].transform, rank, ridge, search, models[0], assess(attempts, settings))


def _fitting_quietly(
    fold: FittedSplit, fitter: Fitter, rank: int, ridge: float, starts: Sequence[CPModel | int]
) -> Task[CPModel]:
    """Its descent is not reported: the live curves are those of the fit to all the data."""
    yield Progress("Measuring the error on held-out cells", 0.0)
    return finish(fitter.fitting(fold.problem, rank, ridge, starts, None)).model
