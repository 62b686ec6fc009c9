"""Calibrate intervals on the tuning cells, then judge fills and intervals on the test cells."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tcgui.completion.fills import CP_PART, Estimates, Fills, Refinement
from tcgui.completion.intervals import Calibration, Surroundings
from tcgui.completion.records import Part, Validation
from tcgui.completion.settings import Settings
from tcgui.completion.split import FittedSplit, Held
from tcgui.completion.verdict import TestedDepth
from tcgui.data.observations import Observations
from tcgui.engine.model import CPModel
from tcgui.engine.problem import Problem


@dataclass(frozen=True, eq=False)
class Attempt:
    """A fit to one fold's training cells."""

    fitted: FittedSplit
    model: CPModel
    refinement: Refinement | None = None

    @cached_property
    def _surroundings(self) -> Surroundings:
        return Surroundings.of(self.fitted.split.training, self.fitted.problem, self.model)

    def estimates(self, held: Held) -> Estimates:
        training = self.fitted.split.training
        return Estimates.of(held.cells, held.depth, training, self.model, self._surroundings, self.refinement)


@dataclass(frozen=True, eq=False)
class Assessment:
    calibration: Calibration
    validation: Validation
    tested_depth: TestedDepth


def assess(attempts: Sequence[Attempt], settings: Settings) -> Assessment | None:
    """None where the data are too few to spare test cells."""
    if not attempts or len(attempts[0].fitted.split.test.values) == 0:
        return None
    folds = [attempt.fitted for attempt in attempts]
    tuning = [attempt.estimates(attempt.fitted.split.tuning) for attempt in attempts]
    calibration = Calibration.fit(
        np.concatenate([estimates.features for estimates in tuning]),
        np.concatenate([own.centre - fold.targets for own, fold in zip(tuning, folds, strict=True)]),
        np.concatenate([fold.split.holes for fold in folds]),
        np.concatenate([fold.split.kinds for fold in folds]),
    )
    split, test = folds[0].split, folds[0].split.test
    predicted, lower, upper = (
        attempts[0].estimates(test).restored(folds[0].transform, calibration, settings, split.units)
    )
    size = float(split.units.spread.max())
    validation = Validation(
        test.cells,
        test.values,
        predicted,
        lower,
        upper,
        error=size * math.sqrt(np.mean(((predicted - test.values) / size) ** 2)),
        relative_error=test.relative_error(predicted, split.units),
        coverage=float(np.mean((lower <= test.values) & (test.values <= upper))),
        baselines=split.baselines,
    )
    depths = [test.depth, *(fold.split.tuning.depth for fold in folds)]
    return Assessment(calibration, validation, TestedDepth.of(depths, split.ordered))


def plain_fills(
    assessment: Assessment | None, observations: Observations, fitted: Problem, model: CPModel
) -> Fills:
    surroundings = Surroundings.of(observations, fitted, model)
    if assessment is None:
        return Fills((Part(CP_PART, 1.0, None),), surroundings, None, None)
    part = Part(CP_PART, 1.0, assessment.validation.relative_error)
    return Fills((part,), surroundings, assessment.calibration, assessment.validation)
