"""The estimates for missing cells, and their intervals."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tcgui.completion.nearby.depth import Depth
from tcgui.completion.records import Part, Validation
from tcgui.completion.settings import Settings
from tcgui.completion.transform import Transform
from tcgui.completion.trust.intervals import Calibration, Surroundings
from tcgui.completion.units import Units
from tcgui.data.cells import Codes, Flags, Floats, Indices
from tcgui.data.observations import Observations
from tcgui.engine.model import CPModel

CP_PART = "CP model"


def is_far_out(values: Floats, least: Floats, most: Floats) -> Flags:
    """More than two ranges outside the range."""
    return np.asarray((np.abs(values - np.clip(values, least, most)) > 2 * (most - least)) & (most > least))


@dataclass(frozen=True, eq=False)
class Refinement:
    """A blend of estimates, in the units that were fitted: whole tensors, or a model of a huge shape."""

    estimates: Floats | None = None
    disagreement: Floats | None = None
    """How far apart the parts are."""
    far_out: Flags | None = None
    """The estimates that lie far outside all the observations of a well-observed fibre through them."""
    model: CPModel | None = None

    def at(self, cells: Indices) -> tuple[Floats, Floats | None]:
        if self.model is not None:
            return self.model.at(cells), None
        assert self.estimates is not None and self.disagreement is not None
        return self.estimates[*cells.T], self.disagreement[*cells.T]


@dataclass(frozen=True, eq=False)
class Fills:
    parts: tuple[Part, ...]
    surroundings: Surroundings
    calibration: Calibration | None
    validation: Validation | None
    refinement: Refinement | None = None
    """Without one, the fills are the CP model's."""


@dataclass(frozen=True, eq=False)
class Estimates:
    """Unobserved cells as one fit sees them, in the units that were fitted."""

    cells: Indices
    centre: Floats
    features: Floats
    kinds: Codes
    is_refined: bool

    @classmethod
    def of(
        cls,
        cells: Indices,
        depth: Depth,
        observations: Observations,
        model: CPModel,
        surroundings: Surroundings,
        refinement: Refinement | None,
    ) -> Estimates:
        centre, disagreement = (model.at(cells), None) if refinement is None else refinement.at(cells)
        return cls(
            cells,
            centre,
            surroundings.features(observations, cells, centre, depth, disagreement),
            depth.kinds,
            refinement is not None,
        )

    def restored(
        self, transform: Transform, calibration: Calibration | None, settings: Settings, units: Units
    ) -> tuple[Floats, Floats, Floats]:
        """Fills, lower bounds and upper bounds, in the original units and inside the valid range."""
        cells, least = self.cells, _least(self.cells, settings, units)
        half_width = np.nan if calibration is None else calibration.half_width(self.features, self.kinds)
        values = transform.inverse(self.centre, cells)
        if self.is_refined:
            # A fill passes the range of the observations only by as much as is fairly sure.
            low, high = (transform.inverse(self.centre + side * half_width, cells) for side in (-0.6, 0.6))
            own = units.slice_of(cells)
            values = np.clip(values, np.minimum(units.least[own], high), np.maximum(units.most[own], low))
        bounded = np.clip(values, least, settings.maximum)
        # An estimate far outside the valid range would leave an interval of no width at its edge.
        centre = np.where(bounded == values, self.centre, transform.forward(bounded, cells))
        lower, upper = (transform.inverse(centre + side * half_width, cells) for side in (-1, 1))
        return bounded, np.clip(lower, least, bounded), np.clip(upper, bounded, settings.maximum)


def _least(cells: Indices, settings: Settings, units: Units) -> Floats | float | None:
    if settings.minimum is None and (settings.automatic or settings.nonnegative is True):
        return np.where(units.least[units.slice_of(cells)] >= 0, min(0.0, settings.maximum or 0.0), -np.inf)
    return settings.minimum
