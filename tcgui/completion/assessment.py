"""Calibrate intervals on the tuning cells, then judge fills and intervals on the test cells."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tcgui.completion.depth import fibres_of
from tcgui.completion.fills import Estimates, Refinement
from tcgui.completion.intervals import Calibration, Surroundings
from tcgui.completion.records import Part, Validation
from tcgui.completion.settings import Settings
from tcgui.completion.split import FittedSplit, Held, Split
from tcgui.data.cells import Floats
from tcgui.engine.model import CPModel

MEAN_BASELINE = "Mean"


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


def assess(attempts: Sequence[Attempt], settings: Settings) -> tuple[Calibration, Validation]:
    tuning = [attempt.estimates(attempt.fitted.split.tuning) for attempt in attempts]
    calibration = Calibration.fit(
        np.concatenate([estimates.features for estimates in tuning]),
        np.concatenate(
            [own.centre - attempt.fitted.targets for own, attempt in zip(tuning, attempts, strict=True)]
        ),
        np.concatenate([attempt.fitted.split.holes for attempt in attempts]),
    )
    fitted = attempts[0].fitted
    split, test = fitted.split, fitted.split.test
    predicted, lower, upper = (
        attempts[0].estimates(test).restored(fitted.transform, calibration, settings, split.units)
    )
    size = float(split.units.spread.max())
    return calibration, Validation(
        test.cells,
        test.values,
        predicted,
        lower,
        upper,
        error=size * math.sqrt(np.mean(((predicted - test.values) / size) ** 2)),
        relative_error=relative_error(split, test, predicted),
        coverage=float(np.mean((lower <= test.values) & (test.values <= upper))),
        baselines=_baselines(split),
    )


def relative_error(split: Split, held: Held, predicted: Floats) -> float:
    spread = split.units.spread[split.units.slice_of(held.cells)]
    return math.sqrt(np.mean(((predicted - held.values) / spread) ** 2))


def _baselines(split: Split) -> tuple[Part, ...]:
    """The mean, and interpolation along whichever mode does best on the tuning cells."""

    def mean(held: Held) -> Floats:
        return split.units.mean[split.units.slice_of(held.cells)]

    def interpolated(held: Held, mode: int) -> Floats:
        coordinates = training.axes[mode].coordinates
        lines = fibres_of(training)[mode].interpolate(training.values, held.cells, coordinates)
        return np.where(np.isnan(lines), mean(held), lines)

    training, tuning, test = split.training, split.tuning, split.test
    mode = min(
        range(training.ndim), key=lambda mode: relative_error(split, tuning, interpolated(tuning, mode))
    )
    return (
        Part(MEAN_BASELINE, 0.0, relative_error(split, test, mean(test))),
        Part(
            f"Interpolation along {training.axes[mode].name}",
            0.0,
            relative_error(split, test, interpolated(test, mode)),
        ),
    )
