"""The difference between the fills of two runs, as maps."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tcgui.completion.analysis.comparing import Alignment, align, fill_difference
from tcgui.data.cells import Floats, Indices
from tcgui.gui.maps.census import Census, Section
from tcgui.gui.maps.plane import Plane
from tcgui.gui.maps.slicing import Slicing
from tcgui.gui.maps.tiles import Picture, Tiles
from tcgui.gui.plots.colours import Scale
from tcgui.gui.views.parts.maps import shown_cells
from tcgui.gui.views.parts.wording import place_text
from tcgui.wording import number_text
from tcgui.workflow.thinning import some_holes

if TYPE_CHECKING:
    from tcgui.completion.result import Result


@dataclass(frozen=True, eq=False)
class Comparison:
    first: Result
    second: Result
    alignment: Alignment | None
    census: Census

    @property
    def measure(self) -> str:
        units = self.first.observations.attributes.get("units", "")
        return str(units) if self.first.units.mode is None else "standard deviations"

    def at(self, cells: Indices) -> Floats:
        if self.alignment is None:
            return np.full(len(cells), np.nan)
        difference, units = fill_difference(self.first, self.second, self.alignment, cells), self.first.units
        return difference if units.mode is None else difference / units.spread_at(cells)


@dataclass(frozen=True, eq=False)
class Differences:
    """At the holes that both runs filled, or a random sample of them."""

    comparison: Comparison
    holes: Indices
    values: Floats
    scale: Scale
    mean: float
    """Of their sizes."""


def differences_of(results: tuple[Result, Result]) -> Differences:
    observations = results[0].observations
    comparison = Comparison(*results, align(observations, results[1].observations), Census(observations))
    holes = some_holes(observations)
    values = comparison.at(holes)
    both = ~np.isnan(values)
    mean = float(np.abs(values[both]).mean()) if both.any() else np.nan
    return Differences(comparison, holes[both], values[both], Scale.centred(values, comparison.measure), mean)


@dataclass(frozen=True, eq=False)
class DifferenceSheet:
    """Its pictures belong off the GUI thread."""

    differences: Differences
    slicing: Slicing

    def in_slice(self, tiles: Tiles) -> Picture:
        values = self.differences.comparison.at(shown_cells(self._section, tiles)).reshape(tiles.shape)
        message = "No cell here was filled by both" if np.isnan(values).all() else ""
        return Picture(self.differences.scale.pixels(values), message)

    def pooled(self, tiles: Tiles) -> Picture:
        differences, slicing = self.differences, self.slicing
        shape = differences.comparison.first.observations.shape
        places = differences.holes[:, slicing.rows], differences.holes[:, slicing.columns]
        lengths = shape[slicing.rows], shape[slicing.columns]
        counts = Plane(*places, lengths).totals(tiles)
        totals = Plane(*places, lengths, np.abs(differences.values)).totals(tiles)
        return Picture(self.size_scale.pixels(totals / np.where(counts > 0, counts, np.nan)))

    @property
    def size_scale(self) -> Scale:
        return Scale(0, self.differences.scale.high, self.differences.scale.title)

    def describe(self, row: int, column: int) -> str:
        comparison = self.differences.comparison
        (difference,) = comparison.at(np.array([self.slicing.cell(row, column)]))
        text = (
            "not filled by both"
            if np.isnan(difference)
            else f"{number_text(difference)} {comparison.measure}"
        )
        return (
            f"{place_text(comparison.first.observations, self.slicing, row, column)}\nin this slice: {text}"
        )

    @cached_property
    def _section(self) -> Section:
        return Section(self.differences.comparison.census, self.slicing)
