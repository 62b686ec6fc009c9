"""Calibrate intervals on the tuning cells, then judge fills and intervals on the test cells."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tcgui.completion.fills import CP_PART, Estimates, Fills, Refinement
from tcgui.completion.holdout.split import FittedSplit, Held, Split
from tcgui.completion.records import Part, Validation
from tcgui.completion.settings import Settings
from tcgui.completion.trust.intervals import Calibration, Surroundings
from tcgui.completion.trust.verdict import TestedDepth
from tcgui.data.cells import Floats
from tcgui.data.observations import Observations
from tcgui.engine.model import CPModel
from tcgui.engine.problem import Problem

_CLEAR_GAIN = 0.1


@dataclass(frozen=True, eq=False)
class Attempt:
    """A fit to one fold's training cells."""

    fitted: FittedSplit
    model: CPModel
    surroundings: Surroundings
    refinement: Refinement | None = None

    @classmethod
    def of(cls, fitted: FittedSplit, model: CPModel) -> Attempt:
        return cls(fitted, model, Surroundings.of(fitted.split.training, fitted.problem, model))

    def estimates(self, held: Held) -> Estimates:
        training = self.fitted.split.training
        return Estimates.of(held.cells, held.depth, training, self.model, self.surroundings, self.refinement)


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
    transform, tested = folds[0].transform, attempts[0].estimates(test)
    predicted, lower, upper = tested.restored(transform, calibration, settings, split.units)
    baselines = {
        name: Part(name, 0.0, test.relative_error(rival, split.units))
        for name, rival in split.baselines.items()
    }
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
        baselines=tuple(baselines.values()),
        beaten_by=next(
            (baselines[name] for name, rival in split.baselines.items() if _beats(split, rival, predicted)),
            None,
        ),
    )
    if validation.too_narrow:
        calibration = calibration.widened_for(
            tested.features, tested.kinds, tested.centre - transform.forward(test.values, test.cells)
        )
    # Only the tuning cells set the intervals, so only their depth counts as tested.
    depth = TestedDepth.of([fold.split.tuning.depth for fold in folds], split.ordered)
    return Assessment(calibration, validation, depth)


def _beats(split: Split, rival: Floats, predicted: Floats) -> bool:
    """Whether the rival's squared errors are clearly smaller, and by two standard errors."""
    theirs, ours = (split.test.errors(values, split.units) ** 2 for values in (rival, predicted))
    gains = ours - theirs
    return bool(gains.mean() > max(2 * gains.std() / math.sqrt(len(gains)), _CLEAR_GAIN * ours.mean(), 1e-10))


def plain_fills(
    assessment: Assessment | None, observations: Observations, fitted: Problem, model: CPModel
) -> Fills:
    surroundings = Surroundings.of(observations, fitted, model)
    if assessment is None:
        return Fills((Part(CP_PART, 1.0, None),), surroundings, None, None)
    part = Part(CP_PART, 1.0, assessment.validation.relative_error)
    return Fills((part,), surroundings, assessment.calibration, assessment.validation)
