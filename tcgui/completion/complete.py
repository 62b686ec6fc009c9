"""Complete a tensor: the call behind the window, the command line and `tcgui.complete`."""

from __future__ import annotations

from collections.abc import Iterable
from concurrent.futures import Executor
from typing import Any

import msgspec
import numpy as np

from tcgui.completion.automatic import fitting_automatically
from tcgui.completion.holdout import draw_folds, sample_holes
from tcgui.completion.judging import judge
from tcgui.completion.manual import fitting_manually
from tcgui.completion.records import Fit
from tcgui.completion.result import Result
from tcgui.completion.settings import Mode, Settings
from tcgui.completion.split import Split
from tcgui.data.observations import Observations
from tcgui.errors import InputError
from tcgui.progress import Progress, Task, between, finish


def complete(
    data: Any,
    rank: int | None = None,
    ridge: float | None = None,
    nonnegative: bool | Iterable[Mode] = False,
    seed: int = 0,
    settings: Settings | None = None,
    executor: Executor | None = None,
) -> Result:
    """Fill the missing cells of an array, an xarray DataArray or Observations.

    With a rank, the fills are the plain CP model's. Without one, everything is chosen on held-out cells.
    The keywords that are given take the place of the same fields of `settings`.
    """
    observations = data if isinstance(data, Observations) else Observations.from_array(data)
    modes = tuple(nonnegative) if isinstance(nonnegative, Iterable) else bool(nonnegative)
    keywords = {"rank": rank, "ridge": ridge, "nonnegative": modes or None, "seed": seed or None}
    given = {name: value for name, value in keywords.items() if value is not None}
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
    if len(observations) == 0:
        raise InputError("There are no observations to fit: every cell is missing.")
    yield Progress("Holding out cells", 0.0)
    splits = held_out_splits(observations, settings.seed)
    if settings.rank is None:
        task = fitting_automatically(observations, settings, splits, executor)
    else:
        task = fitting_manually(observations, settings, settings.rank, splits, resume, executor)
    outcome = yield from between(0.02, 0.95, task)
    yield Progress("Checking which cells the data determine", 0.95)
    return judge(observations, settings, splits, outcome)


def held_out_splits(observations: Observations, seed: int) -> list[Split]:
    rng = np.random.default_rng(seed)
    folds = draw_folds(observations, sample_holes(observations, rng), rng)
    return [Split.of(observations, fold) for fold in folds]
