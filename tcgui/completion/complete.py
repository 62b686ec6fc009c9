"""Complete a tensor: the call behind the window, the command line and `tcgui.complete`."""

from __future__ import annotations

from collections.abc import Iterable
from concurrent.futures import Executor
from typing import Any

import msgspec

from tcgui.completion.checks import require_fittable
from tcgui.completion.fills import Fills
from tcgui.completion.fitting.fitter import Fitter
from tcgui.completion.fitting.rehearsal import Rehearsal, rehearsing
from tcgui.completion.records import Fit
from tcgui.completion.refinement.refining import refining
from tcgui.completion.result import Result
from tcgui.completion.settings import Mode, Settings
from tcgui.completion.trust.assessment import plain_fills
from tcgui.completion.trust.judging import judge
from tcgui.data.observations import Observations, as_observations
from tcgui.engine.model import CPModel
from tcgui.engine.parallel import one_blas_thread
from tcgui.engine.problem import Problem
from tcgui.engine.starts import default_ridge
from tcgui.errors import InputError
from tcgui.progress import Progress, Task, between, finish

_LEAST_RIDGE = 1e-6


def complete(
    data: Any,
    rank: int | None = None,
    ridge: float | None = None,
    nonnegative: bool | Mode | Iterable[Mode] = False,
    seed: int = 0,
    settings: Settings | None = None,
    executor: Executor | None = None,
) -> Result:
    """Fill the missing cells of an array, an xarray DataArray or Observations.

    With a rank, the fills are the plain CP model's. Without one, everything is chosen on held-out cells.
    The keywords that are given take the place of the same fields of `settings`.
    """
    observations = as_observations(data)
    if not isinstance(settings, Settings | None):
        raise InputError(f"The settings must be a tcgui.Settings, not {type(settings).__name__}.")
    keywords = {
        "rank": rank,
        "ridge": ridge,
        "nonnegative": None if nonnegative is False else nonnegative,
        "seed": seed or None,
    }
    given: dict[str, Any] = {name: value for name, value in keywords.items() if value is not None}
    settings = Settings(**msgspec.structs.asdict(settings or Settings()) | given)
    return finish(completing(observations, settings, executor=executor))


def completing(
    observations: Observations,
    settings: Settings,
    *,
    resume: Fit | None = None,
    executor: Executor | None = None,
) -> Task[Result]:
    """Progress details are the Search or the Fit so far, or a provisional Result."""
    require_fittable(observations, settings)
    if resume is not None and (resume.model.shape, resume.model.rank) != (observations.shape, settings.rank):
        raise InputError("The fit to continue has another shape or rank.")
    # BLAS rounds differently on other numbers of threads, and the refinement would magnify that.
    with one_blas_thread():
        ridge = settings.ridge if resume is None else resume.ridge
        end = 0.4 if settings.automatic else 0.95
        rehearsal = yield from between(0, 0.6 * end, rehearsing(observations, settings, ridge, executor))
        fit, fills = yield from between(
            0.6 * end, end, _fitting(observations, settings, rehearsal, resume, executor)
        )
        yield Progress("Checking which cells the data determine", end)
        result = judge(observations, settings, rehearsal, fit, fills)
        if not rehearsal.attempts:
            return result
        yield Progress("Refining the fills", end, result)
        return (yield from between(end, 1, refining(result, rehearsal.attempts, executor)))


def _fitting(
    observations: Observations,
    settings: Settings,
    rehearsal: Rehearsal,
    resume: Fit | None,
    executor: Executor | None,
) -> Task[tuple[Fit, Fills]]:
    fitter = Fitter.of(settings, observations)
    values = rehearsal.transform.forward(observations.values, observations.indices)
    problem = Problem(observations.indices, values, observations.shape)
    ridge = _ridge_for_noise(fitter, problem, rehearsal.rank) if rehearsal.ridge is None else rehearsal.ridge
    # The end of the rehearsal is often the best start of all.
    warm: list[CPModel | int] = [] if rehearsal.warm_start is None else [rehearsal.warm_start]
    starts: list[CPModel | int] = [0, *warm, *range(1, settings.starts)]
    if rehearsal.attempts:
        # Automatic's model is the one that was validated. A fresh start only shows where others differ.
        fit = yield from fitter.roughly(3e-4, 100).fitting(
            problem, rehearsal.rank, ridge, [*warm, 0], executor, keep=0
        )
    elif resume is None:
        fit = yield from fitter.fitting(problem, rehearsal.rank, ridge, starts[: settings.starts], executor)
    else:
        fit = yield from fitter.resuming(problem, resume)
    return fit, plain_fills(rehearsal.assessment, observations, problem, fit.model)


def _ridge_for_noise(fitter: Fitter, problem: Problem, rank: int) -> float:
    """With no cell to hold out, the residual of a fit with almost no ridge stands for the noise."""
    least = _LEAST_RIDGE * default_ridge(problem)
    noise = finish(fitter.fitting(problem, rank, least, [0], None)).traces[0].rmse[-1]
    return max(least, float(default_ridge(problem) * (10 * noise / (problem.typical_value or 1)) ** 2))
