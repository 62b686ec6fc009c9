"""The colours of a result's maps. The scales come from the whole tensor, so they stay from slice to slice."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tcgui.completion.status import Status
from tcgui.data.cells import Flags, Floats, Indices
from tcgui.gui.plots.census import Census, Section
from tcgui.gui.plots.colours import STATUS_COLOURS, Scale, category_pixels, pixel
from tcgui.gui.plots.frame import faded
from tcgui.gui.plots.slicing import Slicing
from tcgui.gui.plots.tiles import Picture, Tiles
from tcgui.gui.views.parts.agreement import sample_of, spans_decades, standardised
from tcgui.gui.views.parts.maps import shown_cells
from tcgui.gui.views.parts.wording import fill_text, place_text
from tcgui.gui.widgets import number_text
from tcgui.workflow.tally import some_holes

if TYPE_CHECKING:
    from tcgui.completion.result import Cells, Result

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
        return values / units.spread[units.slice_of(cells)] if self.mixed else values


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
    scales = replace(scales, values=_spanning(scales.level(cells, measured), title))
    widths = scales.distance(holes, fills.upper - fills.lower)
    return replace(
        scales,
        residuals=Scale.centred(scales.miss(cells, measured), "%" if scales.values.log else title),
        widths=_spanning(widths[widths > 0], title),
    )


def _spanning(values: Floats, title: str) -> Scale:
    scale = Scale.spanning(values, title)
    if spans_decades(values):
        return replace(scale, title=f"{title}, log" if title else "log", log=True)
    return scale


@dataclass(frozen=True, eq=False)
class Sheet:
    """One slice of a result. Its pictures belong off the GUI thread."""

    scales: Scales
    slicing: Slicing

    def observed(self, tiles: Tiles) -> Picture:
        cells, values = self._entries
        return self._averaged(tiles, self.scales.level(cells, values), self.scales.values)

    def residuals(self, tiles: Tiles) -> Picture:
        return self._averaged(tiles, self._residuals, self.scales.residuals)

    def completed(self, tiles: Tiles) -> Picture:
        cells, answer = self._answer(tiles)
        pixels = self.scales.values.pixels(self.scales.level(cells, answer.values), _excluded(answer))
        filled = np.isin(answer.status, (Status.SUPPORTED, Status.WEAK)).reshape(tiles.shape)
        unfilled = (answer.status == Status.UNDETERMINED).all()
        message = "The data determine no cell here" if unfilled else ""
        return Picture(pixels.reshape(tiles.shape), message, hatched=filled)

    def statuses(self, tiles: Tiles) -> Picture:
        return Picture(category_pixels(self._answer(tiles)[1].status, STATUS_COLOURS).reshape(tiles.shape))

    def widths(self, tiles: Tiles) -> Picture:
        cells, answer = self._answer(tiles)
        widths = self.scales.distance(cells, answer.upper - answer.lower)
        pixels = self.scales.widths.pixels(widths, _excluded(answer))
        measured = answer.status == Status.OBSERVED
        pixels[measured] = pixel(faded(0).name())
        message = "No holes here" if measured.all() else ""
        if self.scales.result.validation is None:
            message = "Too few observations for intervals"
        return Picture(pixels.reshape(tiles.shape), message)

    def describe(self, row: int, column: int) -> str:
        result, cell = self.scales.result, self.slicing.cell(row, column)
        cells = np.array([cell])
        answer = result.at(cells)
        text = fill_text(answer, 0)
        if answer.status[0] == Status.OBSERVED:
            text += f"\nresidual {number_text((answer.values - result.fitted(cells))[0], 3)}"
        return f"{place_text(result.observations, self.slicing, row, column)}\n{text}"

    @cached_property
    def _section(self) -> Section:
        return Section(self.scales.census, self.slicing)

    @cached_property
    def _entries(self) -> tuple[Indices, Floats]:
        observations, chosen = self.scales.result.observations, self._section.chosen
        return observations.indices[chosen], observations.values[chosen]

    @cached_property
    def _residuals(self) -> Floats:
        return self.scales.miss(*self._entries)

    def _averaged(self, tiles: Tiles, values: Floats, scale: Scale) -> Picture:
        section = self._section
        counts = section.observed.totals(tiles)
        means = section.weighted(values).totals(tiles) / np.where(counts > 0, counts, np.nan)
        pixels = scale.pixels(means, section.applicable(tiles) == 0)
        return Picture(pixels, "" if len(values) else "No observations")

    def _answer(self, tiles: Tiles) -> tuple[Indices, Cells]:
        cells = shown_cells(self._section, tiles)
        return cells, self.scales.result.at(cells)


def _excluded(answer: Cells) -> Flags:
    return np.asarray(answer.status == Status.EXCLUDED)
