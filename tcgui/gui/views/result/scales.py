"""The colour scales of a result's maps. They come from the whole tensor, so they stay from slice to slice."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from tcgui.data.cells import Floats, Indices
from tcgui.gui.maps.census import Census
from tcgui.gui.maps.slicing import Slicing
from tcgui.gui.plots.colours import Scale
from tcgui.gui.views.parts.agreement import standardised
from tcgui.workflow.thinning import sample_of, some_holes

if TYPE_CHECKING:
    from tcgui.completion.result import Result

_ENTRIES_FOR_SCALE = 50_000
_HOLES_FOR_SCALE = 3000


def quantity_of(result: Result, slicing: Slicing) -> int | None:
    """Which of several quantities in different units a slice holds. None if it holds all that there are."""
    return None if result.units.mode is None else slicing.fixed[result.units.mode]


@dataclass(frozen=True, eq=False)
class Scales:
    result: Result
    census: Census
    mixed: bool
    """Several units share the map, so everything is shown in standard deviations."""
    values: Scale
    residuals: Scale
    widths: Scale

    def level(self, cells: Indices, values: Floats) -> Floats:
        return standardised(self.result, cells, values) if self.mixed else values

    def miss(self, cells: Indices, measured: Floats) -> Floats:
        """Where sizes span decades it is a percentage, or the small cells would all look exact."""
        residuals = measured - self.result.fitted(cells)
        if self.values.log:
            return 100 * residuals / np.maximum(measured, self.values.low)
        return self.distance(cells, residuals)

    def distance(self, cells: Indices, values: Floats) -> Floats:
        units = self.result.units
        return values / units.spread_at(cells) if self.mixed else values


def scales_of(result: Result, quantity: int | None) -> Scales:
    observations, units = result.observations, result.units
    mixed = units.mode is not None and quantity is None
    title = "standardised" if mixed else str(observations.attributes.get("units", ""))
    blank = Scale(0, 1)
    scales = Scales(result, Census(observations), mixed, blank, blank, blank)

    def of_quantity(cells: Indices, most: int) -> Indices:
        cells = cells if quantity is None else cells[units.slice_of(cells) == quantity]
        return cells[sample_of(len(cells), most)]

    cells = of_quantity(observations.indices, _ENTRIES_FOR_SCALE)
    holes = of_quantity(some_holes(observations), _HOLES_FOR_SCALE)
    measured, fills = observations.at(cells), result.at(holes)
    scales = replace(scales, values=Scale.spanning(scales.level(cells, measured), title))
    widths = scales.distance(holes, fills.upper - fills.lower)
    return replace(
        scales,
        residuals=Scale.centred(scales.miss(cells, measured), "%" if scales.values.log else title),
        widths=Scale.spanning(widths[widths > 0], title),
    )
