"""Estimates against measurements, in units in which all of them can be seen."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tcgui.data.cells import Floats, Indices, Integers
from tcgui.gui.document import Document
from tcgui.gui.plots.canvas import dot_style
from tcgui.gui.plots.chart import Chart
from tcgui.gui.plots.colours import series_colour, spans_decades, tint
from tcgui.gui.plots.key import Swatch
from tcgui.gui.plots.ruler import Ruler
from tcgui.wording import number_text, with_units

if TYPE_CHECKING:
    from tcgui.completion.result import Result

MOST_DOTS = 2500
_USUAL, _OUTSIDE = series_colour(0), series_colour(3)


def standardised(result: Result, cells: Indices, values: Floats) -> Floats:
    """In standard deviations from the mean of each cell's own quantity."""
    slices = result.units.slice_of(cells)
    return np.asarray((values - result.units.mean[slices]) / result.units.spread[slices])


def row_of(cells: Indices, cell: tuple[int, ...] | None) -> int | None:
    rows = np.arange(0) if cell is None else np.flatnonzero((cells == cell).all(axis=1))
    return int(rows[0]) if len(rows) else None


@dataclass(frozen=True, eq=False)
class Pairs:
    """Few enough cells to draw, from `total`."""

    result: Result
    cells: Indices
    measured: Floats
    estimated: Floats
    total: int
    outside: Integers | None = None
    """Those whose measurement lies outside their interval, where there are intervals."""


class AgreementChart(Chart):
    """A click selects the cell."""

    def __init__(self, document: Document, title: str, help_text: str, estimate: str) -> None:
        self._pairs: Pairs | None = None
        super().__init__(title, f"{help_text} Dots on the dashed line agree exactly. Click one to select it.")
        self._document, self._estimate = document, estimate
        self.picked.connect(self._select)

    def clear(self) -> None:
        self._pairs = None
        super().clear()

    def show_pairs(self, pairs: Pairs) -> None:
        result, x, y = pairs.result, pairs.measured, pairs.estimated
        titles = [with_units(name, result.observations.attributes) for name in ("measured", self._estimate)]
        if len(x) == 0:
            self.clear()
            self.set_message("No cell was filled")
            return
        floored = False
        if log := spans_decades(x):
            floored, y = (y < x.min() / 10).any(), np.maximum(y, x.min() / 10)
        elif result.units.mode is not None:
            x, y = (standardised(result, pairs.cells, values) for values in (x, y))
            titles = [f"{name} (standardised)" for name in ("measured", self._estimate)]
        self.begin(*(Ruler(title, log=log) for title in titles))
        self._pairs = pairs
        self.guide()
        (size, opacity), inside = dot_style(len(x)), np.ones(len(x), np.bool_)
        if pairs.outside is not None:
            inside[pairs.outside] = False
        for these, colour in ((inside, _USUAL), (~inside, _OUTSIDE)):
            self.dots(x[these], y[these], tint(colour, opacity), size)
        shown = f"{len(x):,} of {pairs.total:,} cells" if len(x) < pairs.total else f"{len(x):,} cells"
        key = [Swatch(shown, _USUAL, "dot")]
        if pairs.outside is not None:
            key.append(Swatch("outside the interval", _OUTSIDE, "dot"))
        if floored:
            self.guide(y=y.min())
            key.append(Swatch("this low or lower", self.ink.name(), "dash"))
        self.set_key(*key)
        self.offer(x, y, self._describe_pair)

    def follow_selection(self) -> None:
        if (pairs := self._pairs) is not None:
            self.mark(row_of(pairs.cells, self._document.selection_in(pairs.result.observations)))

    def _describe_pair(self, number: int) -> str:
        pairs = self._pairs
        assert pairs is not None
        measured, estimated = number_text(pairs.measured[number]), number_text(pairs.estimated[number])
        place = pairs.result.observations.describe(pairs.cells[number])
        return f"{place}\nmeasured {measured}, {self._estimate} {estimated}"

    def _select(self, number: int) -> None:
        if (pairs := self._pairs) is not None:
            self._document.select(pairs.cells[number].tolist(), pairs.result.observations)
