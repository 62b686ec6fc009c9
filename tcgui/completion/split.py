"""One fold made ready for fitting. All that it learns, it learns from its training cells."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tcgui.completion.depth import Depth, ordered_modes
from tcgui.completion.holdout import Fold, draw_folds, sample_holes
from tcgui.completion.transform import Transform, TransformChoice
from tcgui.completion.units import Units
from tcgui.data.cells import Codes, Floats, Indices, Integers
from tcgui.data.observations import Observations
from tcgui.engine.problem import Problem


@dataclass(frozen=True, eq=False)
class Held:
    cells: Indices
    values: Floats
    depth: Depth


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

    @classmethod
    def of(cls, observations: Observations, fold: Fold) -> Split:
        training = observations.keeping(~fold.held)
        tuning, test = (
            Held(cells := observations.indices[flags], observations.values[flags], Depth.of(cells, training))
            for flags in (fold.tuning_holes >= 0, fold.test)
        )
        problem = Problem(training.indices, training.values, training.shape)
        return cls(
            training, Units.of(training), tuning, fold.tuning_holes[fold.tuning_holes >= 0], test, problem
        )

    @property
    def kinds(self) -> Codes:
        return self.tuning.depth.kinds

    @cached_property
    def ordered(self) -> tuple[int, ...]:
        return ordered_modes(self.training)

    def under(self, choice: TransformChoice) -> FittedSplit:
        return FittedSplit(self, choice.learn(self.training))


def held_out_splits(observations: Observations, seed: int) -> list[Split]:
    rng = np.random.default_rng(seed)
    folds = draw_folds(observations, sample_holes(observations, rng), rng)
    return [Split.of(observations, fold) for fold in folds]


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
