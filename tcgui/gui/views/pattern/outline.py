"""The cells inside an outline on a map."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tcgui.data.areas import Band, Box
from tcgui.data.axis import index_text
from tcgui.data.cells import Integers
from tcgui.data.naming import named
from tcgui.data.region import Region
from tcgui.gui.maps.dragging import Rectangle, Stripe
from tcgui.gui.maps.shading import Shading
from tcgui.gui.maps.tiles import Tiles


@dataclass(frozen=True)
class Outlined:
    """A region lies in the slice on view, and a band runs through every slice. Use it off the GUI thread."""

    outline: Rectangle | Stripe
    shading: Shading

    def area(self) -> Box | Band:
        observations, slicing = self.shading.survey.observations, self.shading.slicing
        if isinstance(self.outline, Rectangle):
            return Box.of(observations, self._sides(self.outline))
        x, y = observations.axes[slicing.columns].name, observations.axes[slicing.rows].name
        return Band(x, y, *self.outline.limits, self.outline.slope)

    def region(self) -> Region:
        return self.area().region(self.shading.survey.observations)

    def summary(self) -> tuple[int, str]:
        """How many observations it holds, and where it is. Naming every index, as `area` does, is slower."""
        survey = self.shading.survey
        if isinstance(self.outline, Stripe):
            band = self.area()
            return int(
                np.count_nonzero(band.entries(survey.observations))
            ), f"{band.description}, in every slice"
        tile = Tiles(*(np.array([side.start, side.stop]) for side in self.outline.sides))
        places = []
        for mode, indices in sorted(self._sides(self.outline).items()):
            axis = survey.observations.axes[mode]
            if survey.orders[mode] is None and len(indices) > 1:
                places.append(f"{index_text(axis, indices[0])} to {axis.label(indices[-1])}")
            else:
                places.append(named(axis, indices))
        return int(self.shading.section.observed.totals(tile)[0, 0]), "; ".join(places) or "all"

    def _sides(self, rectangle: Rectangle) -> dict[int, Integers]:
        """The indices of each mode that is not taken whole."""
        survey, slicing = self.shading.survey, self.shading.slicing
        sides = {mode: np.array([index]) for mode, index in enumerate(slicing.fixed) if index is not None}
        for mode, side in zip((slicing.rows, slicing.columns), rectangle.sides, strict=True):
            positions, order = np.arange(side.start, side.stop), survey.orders[mode]
            sides[mode] = positions if order is None else order[positions]
        return {mode: side for mode, side in sides.items() if len(side) < survey.observations.shape[mode]}
