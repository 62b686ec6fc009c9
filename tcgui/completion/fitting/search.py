"""Choose rank and ridge on held-out cells, along one warm-started path."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tcgui.completion.fitting.fitter import Fitter
from tcgui.completion.fitting.jobs import running_together
from tcgui.completion.holdout.scoring import balanced_error
from tcgui.completion.holdout.split import FittedSplit
from tcgui.completion.records import PathPoint, Search
from tcgui.diagnostics.findings.scaled_fit import effective_rank
from tcgui.engine.model import CPModel, Sweep
from tcgui.engine.problem import Problem
from tcgui.engine.starts import grown
from tcgui.progress import Progress, Task, between

_RIDGE_STEP = 3.0
_MOST_RIDGE_STEPS = 30
_WORTHWHILE = 0.99
_EXACT = 1e-7
"""An error this small is rounding."""


@dataclass(frozen=True, eq=False)
class Candidate:
    point: PathPoint
    models: tuple[CPModel, ...]
    """One for each fold."""

    def beats(self, other: Candidate) -> bool:
        return max(self.point.held_out_error, _EXACT) < _WORTHWHILE * other.point.held_out_error


def strong_ridge(problem: Problem) -> float:
    """A ridge that leaves only the leading components: a tenth of what would remove the largest."""
    order, log_size = problem.ndim, sum(map(math.log, problem.shape))
    reach = len(problem) * math.exp(-log_size / order)
    return float(0.1 * reach / order * (problem.typical_value or 1.0) ** (2 - 2 / order))


class SearchPath:
    def __init__(
        self, splits: Sequence[FittedSplit], fitter: Fitter, ridge: float | None, executor: Executor | None
    ) -> None:
        """With a `ridge`, only the rank is chosen."""
        self._splits, self._fitter, self._given_ridge = splits, fitter, ridge
        self._executor = executor
        self._points: list[PathPoint] = []

    def searching(self, ranks: Sequence[int], patience: int, start: int = 0) -> Task[Candidate]:
        """Grow the model until `patience` ranks in a row bring nothing, and keep the last that did."""
        ridge = (
            strong_ridge(self._fitter.for_starts(self._splits[0].problem))
            if self._given_ridge is None
            else self._given_ridge
        )
        models = [self._fitter.start(split.problem, ranks[0], start, ridge) for split in self._splits]
        best, idle = None, 0
        for number, rank in enumerate(ranks):
            here = yield from self._lowering(models, rank, ridge, number / len(ranks), 1 if number else 3)
            models, ridge = list(here.models), here.point.ridge
            best, idle = (here, 0) if best is None or here.beats(best) else (best, idle + 1)
            if idle == patience or best.point.held_out_error < _EXACT:
                break
        assert best is not None
        return best if len(ranks) == 1 else self._pruned(best)

    def record(self, chosen: Candidate | None = None) -> Search:
        return Search(tuple(self._points), None if chosen is None else self._points.index(chosen.point))

    def _pruned(self, candidate: Candidate) -> Candidate:
        """Without the components that the ridge has removed in every fold."""
        rank = max(map(effective_rank, candidate.models))
        if rank == candidate.point.rank:
            return candidate
        self._points.append(replace(candidate.point, rank=rank))
        strongest = [np.argsort(-model.weights)[:rank] for model in candidate.models]
        models = (
            CPModel(tuple(factor.take(kept, axis=1) for factor in model.factors))
            for model, kept in zip(candidate.models, strongest, strict=True)
        )
        return Candidate(self._points[-1], tuple(models))

    def _lowering(
        self, models: Sequence[CPModel], rank: int, ridge: float, fraction: float, patience: int
    ) -> Task[Candidate]:
        best, idle = None, 0
        for _ in range(_MOST_RIDGE_STEPS if self._given_ridge is None else 1):
            here = yield from between(fraction, fraction, self._visiting(models, rank, ridge))
            yield Progress(f"Trying rank {rank} with ridge {ridge:.3g}", fraction, self.record())
            best, idle = (here, 0) if best is None or here.beats(best) else (best, idle + 1)
            if idle == patience:
                break
            models, ridge = here.models, ridge / _RIDGE_STEP
        assert best is not None
        return best

    def _visiting(self, starts: Sequence[CPModel], rank: int, ridge: float) -> Task[Candidate]:
        folds = self._splits
        jobs = [
            partial(_stepping, fold.problem, self._fitter, start, rank, ridge)
            for fold, start in zip(folds, starts, strict=True)
        ]
        models, training, errors = [], [], []
        for fold, last in zip(folds, (yield from running_together(jobs, self._executor)), strict=True):
            models.append(CPModel(last.factors))
            training.append(last.rmse / fold.spread)
            errors.append((models[-1].at(fold.split.tuning.cells) - fold.targets) / fold.spread)
        error = balanced_error(
            np.concatenate(errors), np.concatenate([fold.split.kinds for fold in folds]), self._fitter.robust
        )
        self._points.append(PathPoint(rank, ridge, float(np.mean(training)), error))
        return Candidate(self._points[-1], tuple(models))


def _stepping(problem: Problem, fitter: Fitter, start: CPModel, rank: int, ridge: float) -> Task[Sweep]:
    yield Progress(f"Trying rank {rank} with ridge {ridge:.3g}")
    start = CPModel(grown(fitter.for_starts(problem), start.factors, rank, fitter.seed, fitter.nonnegative))
    return deque(fitter.sweeps(problem, start, ridge), maxlen=1)[0]
