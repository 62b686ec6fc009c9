"""One CP fit from several starts, reported as it descends."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tcgui.completion.fitting.jobs import running_all
from tcgui.completion.records import Fit, Trace
from tcgui.completion.settings import Settings
from tcgui.data.cells import Floats
from tcgui.data.observations import Observations
from tcgui.engine.als import sweeps
from tcgui.engine.model import CPModel, Sweep
from tcgui.engine.problem import Problem
from tcgui.engine.robust import winsorised
from tcgui.engine.smoothness import Smoothness
from tcgui.engine.starts import start_factors
from tcgui.progress import Progress, Task, relayed

_SECONDS_BETWEEN_REPORTS = 0.05


@dataclass(frozen=True, eq=False)
class Fitter:
    """The constraints and stopping rule of a fit, with its modes by number."""

    seed: int
    tolerance: float
    max_sweeps: int
    nonnegative: tuple[int, ...]
    smooth: dict[int, Floats]
    """The coordinates of each smooth mode."""
    smoothness: float
    robust: bool
    fixed: tuple[int, ...] = ()

    @classmethod
    def of(cls, settings: Settings, observations: Observations) -> Fitter:
        chosen = settings.nonnegative
        if isinstance(chosen, bool):
            chosen = tuple(range(observations.ndim)) if chosen else ()
        smooth = map(observations.mode, settings.smooth)
        return cls(
            settings.seed,
            settings.tolerance,
            settings.max_sweeps,
            tuple(sorted(set(map(observations.mode, chosen)))),
            {mode: observations.axes[mode].coordinates for mode in smooth},
            settings.smoothness,
            settings.robust,
        )

    def roughly(self, tolerance: float, max_sweeps: int) -> Fitter:
        """For fits that only have to predict: these need fewer digits than one that is shown."""
        return replace(
            self, tolerance=max(self.tolerance, tolerance), max_sweeps=min(self.max_sweeps, max_sweeps)
        )

    def for_starts(self, problem: Problem) -> Problem:
        return winsorised(problem) if self.robust else problem

    def start(self, problem: Problem, rank: int, number: int, ridge: float) -> CPModel:
        return CPModel(
            start_factors(self.for_starts(problem), rank, number, self.seed, ridge, self.nonnegative)
        )

    def sweeps(self, problem: Problem, start: CPModel, ridge: float) -> Iterator[Sweep]:
        smoothness = {
            mode: Smoothness(self.smoothness, coordinates) for mode, coordinates in self.smooth.items()
        }
        return sweeps(
            problem,
            start.factors,
            ridge,
            fixed=self.fixed,
            nonnegative=self.nonnegative,
            smoothness=smoothness,
            robust=self.robust,
            tolerance=self.tolerance,
            max_sweeps=self.max_sweeps,
        )

    def descending(
        self, problem: Problem, start: CPModel, ridge: float, earlier: Trace | None = None
    ) -> Task[Fit]:
        """One descent. `earlier` is the trace that led to `start`, when a fit is continued."""
        rows = (
            []
            if earlier is None
            else list(zip(earlier.data_term, earlier.penalty_term, earlier.rmse, strict=True))
        )
        reported = -np.inf
        for sweep in self.sweeps(problem, start, ridge):
            rows.append((sweep.data_term, sweep.penalty_term, sweep.rmse))
            if sweep.stop_reason or time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                fit = Fit(CPModel(sweep.factors), ridge, (Trace(*np.array(rows).T),), 0, sweep.stop_reason)
                reported = time.monotonic()
                yield Progress(f"Fitting, sweep {len(rows)}", sweep.number / self.max_sweeps, fit)
        return fit

    def _from_start(self, problem: Problem, rank: int, ridge: float, start: CPModel | int) -> Task[Fit]:
        model = self.start(problem, rank, start, ridge) if isinstance(start, int) else start
        return (yield from self.descending(problem, model, ridge))

    def fitting(
        self,
        problem: Problem,
        rank: int,
        ridge: float,
        starts: Sequence[CPModel | int],
        executor: Executor | None,
        keep: int | None = None,
    ) -> Task[Fit]:
        """The best of `starts`: models to continue from, or the numbers of fresh starts (0 is spectral).

        With `keep`, that start gives the model, whatever its objective.
        """
        jobs = [partial(self._from_start, problem, rank, ridge, start) for start in starts]
        ended: list[Fit] = []

        def with_earlier_starts(progress: Progress) -> Progress:
            if not isinstance(progress.detail, Fit):
                return progress
            so_far = _best_of([*ended, progress.detail], keep)
            message = f"{progress.message} of start {len(ended) + 1} of {len(jobs)}"
            if progress.detail.stop_reason:
                ended.append(progress.detail)
            return Progress(message, progress.fraction, replace(so_far, stop_reason=None))

        return _best_of((yield from relayed(running_all(jobs, executor), with_earlier_starts)), keep)

    def resuming(self, problem: Problem, fit: Fit) -> Task[Fit]:
        """Carry the best start on from where it stopped."""
        further = yield from self.descending(problem, fit.model, fit.ridge, fit.traces[fit.best])
        traces = (*fit.traces[: fit.best], *further.traces, *fit.traces[fit.best + 1 :])
        return replace(further, traces=traces, best=fit.best, other_models=fit.other_models)


def _best_of(fits: Sequence[Fit], keep: int | None) -> Fit:
    # The error breaks a tie between objectives too small or too large for a float.
    best = min(range(len(fits)), key=lambda n: (fits[n].traces[0].objective[-1], fits[n].traces[0].rmse[-1]))
    best = best if keep is None else keep
    others = tuple(fit.model for number, fit in enumerate(fits) if number != best)
    return replace(fits[best], traces=tuple(fit.traces[0] for fit in fits), best=best, other_models=others)
