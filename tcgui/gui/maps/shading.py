"""The colour of each tile of a map of the observations."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from tcgui.data.cells import Floats, Integers, block_cells
from tcgui.diagnostics.pattern.connectivity import Blocks
from tcgui.gui.maps.census import Census, Section
from tcgui.gui.maps.plane import Plane
from tcgui.gui.maps.slicing import Slicing
from tcgui.gui.maps.survey import Survey
from tcgui.gui.maps.tiles import Picture, Tiles
from tcgui.gui.plots.colours import (
    MISSING,
    NOT_APPLICABLE,
    OBSERVED,
    RING,
    SERIES,
    Pixels,
    Scale,
    category_pixels,
    pixel,
)
from tcgui.gui.plots.key import MISSING_SWATCH, NOT_APPLICABLE_SWATCH, Swatch

_SPARSE = 0.01
_TILES_FOR_SCALE = 512
_UNTESTED = "#8795a8"

Entries = tuple[Swatch | Scale, ...]


class Colouring(StrEnum):
    PATTERN = "Holes"
    VALUES = "Values"
    SLICE_VALUES = "Slice values"
    BLOCKS = "Blocks"
    ERRORS = "Test errors"


@dataclass(frozen=True, eq=False, kw_only=True)
class Counted(Picture):
    observed: Integers
    applicable: Floats
    means: Floats | None
    """What the colours stand for, if they stand for values."""
    lone_holes: bool
    """Any rings are round holes, not observations."""


@dataclass(frozen=True)
class Shading:
    """A source of pictures for a map. Making one costs nothing; `picture` belongs off the GUI thread."""

    survey: Survey
    slicing: Slicing
    colouring: Colouring = Colouring.PATTERN
    blocks: Blocks | None = None
    errors: Census | None = None
    """Fill minus measurement, at the cells of a trial."""
    alone: bool = True
    """False for one of several maps under one key."""

    def picture(self, tiles: Tiles) -> Counted:
        section = self.section
        observed, applicable = section.observed.totals(tiles), section.applicable(tiles)
        seen, means = observed > 0, None
        if self.colouring is Colouring.PATTERN:
            pixels, key = self._shares(tiles, observed, applicable)
        elif self.colouring is Colouring.BLOCKS:
            pixels, key = category_pixels(self._block_numbers.totals(tiles), SERIES), self._block_key()
        elif self.colouring is Colouring.ERRORS:
            tested = self._error_section.observed.totals(tiles)
            means = self._error_section.means(tiles, tested)
            pixels = np.where(np.isnan(means), pixel(_UNTESTED), self._scale.pixels(means))
            key = self._scale, Swatch("not tested", _UNTESTED)
        else:
            means = section.means(tiles, observed)
            pixels, key = self._scale.pixels(means), (self._scale if self.alone else self._shared_scale,)
        pixels[~seen] = pixel(MISSING)
        key = (*key, MISSING_SWATCH)
        if self.survey.observations.excluded:
            pixels[~seen & (applicable == 0)] = pixel(NOT_APPLICABLE)
            key = (*key, NOT_APPLICABLE_SWATCH)
        holes = tiles.lone(observed < applicable)
        lone_holes = holes is not None
        ringed = holes if lone_holes else tiles.lone(seen)
        if ringed is not None:
            key = (*key, Swatch("lone hole" if lone_holes else "lone observation", RING, "ring"))
        message = "" if len(section.observed.rows) else "No observations"
        return Counted(
            pixels,
            message,
            ringed,
            key=key,
            observed=observed,
            applicable=applicable,
            means=means,
            lone_holes=lone_holes,
        )

    def lone_cell(self, tiles: Tiles, tile: tuple[int, int], hole: bool) -> tuple[int, ...] | None:
        """A hole, or else an observation, in a tile."""
        section, observations = self.section, self.survey.observations
        spans = [edges[at : at + 2].tolist() for edges, at in zip(tiles.edges, tile, strict=True)]
        if hole:
            parts: list[int | slice | Integers] = [
                slice(None) if at is None else at for at in self.slicing.fixed
            ]
            for mode, (first, end) in zip((self.slicing.rows, self.slicing.columns), spans, strict=True):
                order = self.survey.orders[mode]
                parts[mode] = slice(first, end) if order is None else order[first:end]
            cells = block_cells(parts, observations.shape)[0]
            cells = cells[(observations.find(cells) < 0) & ~observations.is_excluded(cells)]
        else:
            (top, bottom), (left, right) = spans
            rows, columns = section.observed.rows, section.observed.columns
            inside = (top <= rows) & (rows < bottom) & (left <= columns) & (columns < right)
            cells = observations.indices[section.chosen][inside]
        return tuple(cells[0].tolist()) if len(cells) else None

    def _shares(self, tiles: Tiles, observed: Integers, applicable: Floats) -> tuple[Pixels, Entries]:
        if not self.slicing.pooled and tiles.steps == (1, 1):
            return np.full(tiles.shape, pixel(OBSERVED)), (Swatch("observed", OBSERVED),)
        observations = self.survey.observations
        if len(observations) < _SPARSE * observations.size:
            most = 10.0 ** max(1, round(np.log10(len(observations) + 1)) - 3)
            scale = Scale(1, most, "observations per dot", "sparse", log=True)
            return scale.pixels(observed.astype(np.float64)), (scale,)
        scale = Scale(0, 100, "% observed", "share")
        pixels = scale.pixels(100.0 * observed / np.maximum(applicable, 1))
        # However nearly full a tile is, it must not look full.
        pixels[observed >= applicable] = pixel(OBSERVED)
        return pixels, (scale, Swatch("no holes", OBSERVED))

    @cached_property
    def section(self) -> Section:
        return self.survey.section(self.slicing)

    @cached_property
    def _error_section(self) -> Section:
        assert self.errors is not None
        return Section(self.errors, self.slicing, self.survey.positions)

    @cached_property
    def _scale(self) -> Scale:
        if self.errors is not None and self.colouring is Colouring.ERRORS:
            return Scale.centred(self.errors.observations.values, "fill − measured")
        section = self.section
        if self.colouring is Colouring.VALUES or len(section.observed.rows) == 0:
            return self.survey.scale
        if not self.slicing.pooled:
            return Scale.spanning(self.survey.observations.values[section.chosen], self.survey.value_title)
        whole = Tiles.covering(section.observed.shape, _TILES_FOR_SCALE, _TILES_FOR_SCALE)
        return Scale.spanning(
            section.means(whole, section.observed.totals(whole)), f"mean {self.survey.value_title}"
        )

    @property
    def _shared_scale(self) -> Scale:
        return self._scale if self.colouring is Colouring.VALUES else Scale(0, 100, "% of each map's range")

    @cached_property
    def _block_numbers(self) -> Plane:
        """Where blocks share a tile the smallest shows, since the others have more tiles to show in."""
        assert self.blocks is not None
        mode, numbers = max(enumerate(self.blocks.numbers), key=lambda each: int(each[1].max()))
        indices = self.survey.census.entries.by_mode[mode][self.section.chosen]
        return self.section.weighted(numbers.clip(0, len(SERIES) - 1).astype(np.uint8)[indices], np.maximum)

    def _block_key(self) -> Entries:
        assert self.blocks is not None
        names = [f"block {number}" for number in range(1, min(len(self.blocks), len(SERIES)) + 1)]
        if len(self.blocks) > len(SERIES):
            names[-1] = f"blocks {len(SERIES)} to {len(self.blocks):,}"
        return tuple(map(Swatch, names, SERIES))
