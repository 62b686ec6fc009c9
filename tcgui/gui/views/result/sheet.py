"""The pictures of one slice of a result."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tcgui.completion.status import Status
from tcgui.data.cells import Flags, Floats, Indices
from tcgui.gui.maps.census import Section
from tcgui.gui.maps.plane import Plane
from tcgui.gui.maps.slicing import Slicing
from tcgui.gui.maps.tiles import Picture, Tiles
from tcgui.gui.plots.colours import STATUS_COLOURS, Scale, category_pixels, pixel
from tcgui.gui.plots.frame import faded
from tcgui.gui.views.parts.maps import shown_cells
from tcgui.gui.views.parts.wording import fill_text, place_text
from tcgui.gui.views.result.scales import Scales
from tcgui.progress import checked_spans
from tcgui.wording import number_text

if TYPE_CHECKING:
    from tcgui.completion.result import Cells

_ENTRIES_AT_ONCE = 1 << 17
_CELLS_AVERAGED = 1 << 14


@dataclass(frozen=True, eq=False)
class Sheet:
    """One slice of a result. Its pictures belong off the GUI thread."""

    scales: Scales
    slicing: Slicing

    def observed(self, tiles: Tiles) -> Picture:
        return self._averaged(tiles, self._levels, self.scales.values)

    def residuals(self, tiles: Tiles) -> Picture:
        return self._averaged(tiles, self._misses, self.scales.residuals)

    def completed(self, tiles: Tiles) -> Picture:
        cells, answer = self._answer(tiles)
        values = self.scales.level(cells, answer.values).reshape(tiles.shape)
        if values.size < math.prod(int(edges[-1] - edges[0]) for edges in tiles.edges) <= _CELLS_AVERAGED:
            values = np.where(np.isnan(values), np.nan, self._means(tiles))
        elif tiles.steps != (1, 1):
            # A tile is the mean of its cells, as in the observed map. One fill stands for all its holes.
            applicable = self._section.applicable(tiles).clip(1)
            holes = applicable - self._section.observed.totals(tiles)
            values = (self._levels.totals(tiles) + holes * values) / applicable
        pixels = self.scales.values.pixels(values, _excluded(answer).reshape(tiles.shape))
        filled = np.isin(answer.status, (Status.SUPPORTED, Status.WEAK)).reshape(tiles.shape)
        unfilled = (answer.status == Status.UNDETERMINED).all()
        message = "The data determine no cell here" if unfilled else ""
        return Picture(pixels, message, tiles.lone(filled), filled)

    def statuses(self, tiles: Tiles) -> Picture:
        return Picture(category_pixels(self._answer(tiles)[1].status, STATUS_COLOURS).reshape(tiles.shape))

    def widths(self, tiles: Tiles) -> Picture:
        cells, answer = self._answer(tiles)
        widths = self.scales.distance(cells, answer.upper - answer.lower)
        pixels = self.scales.widths.pixels(widths, _excluded(answer))
        measured = answer.status == Status.OBSERVED
        pixels[measured] = pixel(faded(0).name())
        message = "No holes here" if measured.all() else ""
        if not message and self.scales.result.validation is None:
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
    def _levels(self) -> Plane:
        return self._weighted(self.scales.level)

    @cached_property
    def _misses(self) -> Plane:
        return self._weighted(self.scales.miss)

    def _weighted(self, measure: Callable[[Indices, Floats], Floats]) -> Plane:
        observations, chosen = self.scales.result.observations, self._section.chosen
        cells, values = observations.indices[chosen], observations.values[chosen]
        weights = np.empty(len(values))
        for some in checked_spans(len(values), _ENTRIES_AT_ONCE):
            weights[some] = measure(cells[some], values[some])
        return self._section.weighted(weights)

    def _averaged(self, tiles: Tiles, plane: Plane, scale: Scale) -> Picture:
        counts = self._section.observed.totals(tiles)
        means = plane.totals(tiles) / np.where(counts > 0, counts, np.nan)
        pixels = scale.pixels(means, self._section.applicable(tiles) == 0)
        return Picture(pixels, "" if len(plane.rows) else "No observations", tiles.lone(counts > 0))

    def _means(self, tiles: Tiles) -> Floats:
        """Of all the cells of each tile, so that a row of large fills is not hidden by its neighbour."""
        rows, columns = (np.arange(edges[0], edges[-1]) for edges in tiles.edges)
        cells = self.slicing.cells(rows, columns)
        levels = self.scales.level(cells, self.scales.result.at(cells).values).reshape(len(rows), -1)
        sums = np.array([np.nan_to_num(levels), ~np.isnan(levels)])
        for axis, edges in enumerate(tiles.edges, 1):
            sums = np.add.reduceat(sums, edges[:-1] - edges[0], axis)
        return np.asarray(sums[0] / sums[1].clip(1))

    def _answer(self, tiles: Tiles) -> tuple[Indices, Cells]:
        cells = shown_cells(self._section, tiles)
        return cells, self.scales.result.at(cells)


def _excluded(answer: Cells) -> Flags:
    return np.asarray(answer.status == Status.EXCLUDED)
