"""One fold made ready for fitting. All that it learns, it learns from its training cells."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tcgui.completion.holdout.folds import Fold, draw_folds, sample_holes
from tcgui.completion.nearby.depth import Depth
from tcgui.completion.nearby.neighbourhood import Neighbourhood
from tcgui.completion.transform import Transform, TransformChoice
from tcgui.completion.units import Units
from tcgui.data.cells import Codes, Floats, Indices, Integers
from tcgui.data.observations import Observations
from tcgui.engine.problem import Problem
from tcgui.progress import check_cancelled


@dataclass(frozen=True, eq=False)
class Held:
    cells: Indices
    values: Floats
    depth: Depth

    def errors(self, predicted: Floats, units: Units) -> Floats:
        """In standard deviations of the data, and small enough to square."""
        return ((predicted - self.values) / units.spread_at(self.cells)).clip(-1e70, 1e70)

    def relative_error(self, predicted: Floats, units: Units) -> float:
        return math.sqrt(np.mean(self.errors(predicted, units) ** 2))


@dataclass(frozen=True, eq=False)
class Split:
    """In the original units."""

    training: Observations
    units: Units
    tuning: Held
    holes: Integers
    """The hole that each tuning cell lies in."""
    test: Held
    problem: Problem
    ordered: tuple[int, ...]
    baselines: dict[str, Floats]
    """What simple methods give for the test cells, by name."""

    @classmethod
    def of(cls, observations: Observations, fold: Fold) -> Split:
        training, tuned = observations.keeping(~fold.held), fold.tuning_holes >= 0
        check_cancelled()
        # It is not kept: its memory is needed for the fit.
        near, units = Neighbourhood(training), Units.of(training)
        tuning, test = (
            Held(cells := observations.indices[entries], observations.values[entries], near.depth(cells))
            for entries in map(np.flatnonzero, (tuned, fold.test))
        )
        problem = Problem.of(training)
        ordered = near.ordered_modes(training.values)
        baselines = _baselines(training, near, units, tuning, test)
        return cls(training, units, tuning, fold.tuning_holes[tuned], test, problem, ordered, baselines)

    @property
    def kinds(self) -> Codes:
        return self.tuning.depth.kinds

    def under(self, choice: TransformChoice) -> FittedSplit:
        return FittedSplit(self, choice.learn(self.training))


def _baselines(
    training: Observations, near: Neighbourhood, units: Units, tuning: Held, test: Held
) -> dict[str, Floats]:
    """The mean, and interpolation along whichever mode does best on the tuning cells."""

    def filled(held: Held, mode: int | None) -> Floats:
        mean = units.mean[units.slice_of(held.cells)]
        lines = mean if mode is None else near.interpolated(training.values, held.cells, mode)
        return np.where(np.isnan(lines), mean, lines)

    mode = min(range(training.ndim), key=lambda mode: tuning.relative_error(filled(tuning, mode), units))
    return {"Mean": filled(test, None), f"Interpolation along {training.axes[mode].name}": filled(test, mode)}


def held_out_splits(observations: Observations, seed: int) -> list[Split]:
    rng = np.random.default_rng(seed)
    folds = draw_folds(observations, sample_holes(observations, rng), rng)
    splits = [Split.of(observations, fold) for fold in folds]
    # The folds' holes are pooled, so each needs a number of its own.
    return [
        replace(split, holes=split.holes + number * (len(observations) + 1))
        for number, split in enumerate(splits)
    ]


@dataclass(frozen=True, eq=False)
class FittedSplit:
    """In the units that are fitted."""

    split: Split
    transform: Transform

    @cached_property
    def values(self) -> Floats:
        return self.transform.forward(self.split.training.values, self.split.training.indices)

    @cached_property
    def problem(self) -> Problem:
        return self.split.problem.with_values(self.values)

    @cached_property
    def targets(self) -> Floats:
        return self.transform.forward(self.split.tuning.values, self.split.tuning.cells)

    @cached_property
    def spread(self) -> float:
        size = float(np.abs(self.values).max()) or 1.0
        return size * (float((self.values / size).std()) or 1.0)
