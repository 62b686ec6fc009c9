"""The plain CP model of a rank that the user chose."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor

from tcgui.completion.assessment import Attempt
from tcgui.completion.fitting import Fitter
from tcgui.completion.intervals import Surroundings
from tcgui.completion.outcome import Outcome, plain_fills
from tcgui.completion.records import Fit
from tcgui.completion.search import Path
from tcgui.completion.settings import Settings
from tcgui.completion.split import FittedSplit, Split
from tcgui.completion.transform import TransformChoice
from tcgui.data.observations import Observations
from tcgui.engine.model import CPModel
from tcgui.engine.problem import Problem
from tcgui.engine.starts import default_ridge
from tcgui.errors import InputError
from tcgui.progress import Progress, Task, between, finish


def fitting_manually(
    observations: Observations,
    settings: Settings,
    rank: int,
    splits: Sequence[Split],
    resume: Fit | None,
    executor: Executor | None,
) -> Task[Outcome]:
    if resume is not None and (resume.model.shape, resume.model.rank) != (observations.shape, rank):
        raise InputError("The fit to continue has another shape or rank.")
    fitter = Fitter.of(settings, observations)
    choice = TransformChoice(
        settings.transform or "none", tuple(map(observations.mode, settings.scale_modes or ()))
    )
    transform, folds = choice.learn(observations), [split.under(choice) for split in splits]
    values = transform.forward(observations.values, observations.indices)
    problem = Problem(observations.indices, values, observations.shape)

    ridge, search = settings.ridge if resume is None else resume.ridge, None
    models: Sequence[CPModel] = ()
    if ridge is None and folds:
        path = Path(folds, fitter.roughly(1e-3, 25), None)
        chosen = yield from between(0, 0.3, path.searching([rank], 1))
        ridge, search, models = chosen.point.ridge, path.record(chosen), chosen.models
    elif ridge is None:
        ridge = default_ridge(problem)

    if resume is None:
        # The end of the ridge path is often the best start of all.
        starts = [0, *models[:1], *range(1, settings.starts)][: settings.starts]
        fit = yield from between(
            0.3 * bool(models), 0.8, fitter.fitting(problem, rank, ridge, starts, executor)
        )
    else:
        fit = yield from between(0, 0.8, fitter.resuming(problem, resume))

    attempts = []
    for number, fold in enumerate(folds):
        yield Progress("Measuring the error on held-out cells", 0.8 + 0.2 * number / len(folds))
        starts = [models[number]] if models else list(range(min(settings.starts, 2)))
        attempts.append(_attempt(fold, fitter, rank, ridge, starts))
    surroundings = Surroundings.of(observations, problem, fit.model)
    return Outcome(transform, fit, search, plain_fills(attempts, surroundings, settings))


def _attempt(
    fold: FittedSplit, fitter: Fitter, rank: int, ridge: float, starts: Sequence[CPModel | int]
) -> Attempt:
    """The same fit without the held-out cells. It may not start from the full one, which has seen them."""
    fit = finish(fitter.roughly(1e-4, fitter.max_sweeps).fitting(fold.problem, rank, ridge, starts, None))
    return Attempt(fold, fit.model)
