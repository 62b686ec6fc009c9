"""Cells in a line: measured points, fills and their band."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import SignalInstance

from tcgui.completion.status import Reason, Status
from tcgui.data.axis import Axis, index_text
from tcgui.data.cells import Floats, Indices, block_cells
from tcgui.gui.document import Cell, Document
from tcgui.gui.plots.chart import Chart
from tcgui.gui.plots.colours import MISSING, STATUS_COLOURS, series_colour, tint
from tcgui.gui.plots.frame import faded
from tcgui.gui.plots.key import Swatch
from tcgui.gui.plots.ruler import Ruler
from tcgui.gui.views.parts.agreement import row_of, standardised
from tcgui.gui.views.parts.page import Page
from tcgui.gui.views.parts.wording import fill_text
from tcgui.gui.widgets import row
from tcgui.wording import with_units

if TYPE_CHECKING:
    from tcgui.completion.result import Cells, Result

MOST_CELLS = 3000
_MOST_DIVIDERS = 40
_BAND = "#a5dcca"
_DOTS = {
    Status.OBSERVED: ("measured", series_colour(0)),
    Status.SUPPORTED: ("fill", STATUS_COLOURS[Status.SUPPORTED]),
    Status.WEAK: ("weak fill", STATUS_COLOURS[Status.WEAK]),
}


@dataclass(frozen=True)
class Stretch:
    """The fibre through `cell`, or `count` of them end to end, for successive indices of `over`."""

    cell: Cell
    along: int
    over: int | None = None
    count: int = 1

    def anchored(self) -> Stretch:
        """The same cells, from the first of them. A very long fibre is shown a piece at a time."""
        cell = list(self.cell)
        cell[self.along] -= cell[self.along] % MOST_CELLS
        return replace(self, cell=tuple(cell))


@dataclass(frozen=True, eq=False)
class Fibre:
    result: Result
    stretch: Stretch
    cells: Indices
    places: Floats
    """Along the ruler, which is that of the outer mode if there is one."""
    step: float
    answer: Cells


def fibre_of(result: Result, stretch: Stretch) -> Fibre:
    along, over, first = stretch.along, stretch.over, stretch.cell
    selection: list[int | slice] = list(first)
    selection[along] = slice(first[along], first[along] + MOST_CELLS)
    if over is not None:
        selection[over] = slice(first[over], first[over] + stretch.count)
    cells = block_cells(selection, result.observations.shape)[0]
    places, step = cells[:, along].astype(float), 1.0
    if over is not None:
        step = 1 / (np.ptp(places) + 1)
        places = cells[:, over] + (places - first[along] + 0.5) * step - 0.5
    order = np.argsort(places)
    return Fibre(result, stretch, cells[order], places[order], step, result.at(cells[order]))


class FibrePanel(Page[Fibre]):
    def __init__(
        self, document: Document, stretch: Callable[[], Stretch], *redraw_on: SignalInstance
    ) -> None:
        super().__init__(document, *redraw_on)
        self._stretch = stretch
        self.chart = Chart(
            "Series", "Measured points, and fills with their 90% interval. Click a point to select its cell."
        )
        self.chart.setMinimumHeight(110)
        self.body.setLayout(row(self.chart))
        self.chart.picked.connect(self._pick)

    def question(self) -> partial[Fibre]:
        return partial(fibre_of, self.result, self._stretch().anchored())

    def draw(self, answer: Fibre) -> None:
        result, stretch, chart, x = answer.result, answer.stretch, self.chart, answer.places
        axes, status = result.observations.axes, answer.answer.status
        moving = [mode for mode in (stretch.over, stretch.along) if mode is not None]
        values, lower, upper = answer.answer.values, answer.answer.lower, answer.answer.upper
        measure = with_units(result.observations.name, result.observations.attributes)
        if result.units.mode in moving:
            values, lower, upper = (
                standardised(result, answer.cells, each) for each in (values, lower, upper)
            )
            measure = "standardised"
        elif result.units.mode is not None:
            measure = _quantity_name(axes[result.units.mode], stretch.cell[result.units.mode])
        ruler = Ruler.of(axes[moving[0]])
        if stretch.over is not None:
            ruler = replace(ruler, title=f"{ruler.title}, each along {axes[stretch.along].name}")
        chart.begin(ruler, measure)
        fixed = [index_text(axes[mode], at) for mode, at in enumerate(stretch.cell) if mode not in moving]
        chart.set_title(", ".join(fixed) or "Series")
        chart.offer(x, values, partial(_describe, answer, moving))
        chart.include((x[0] - answer.step / 2, x[-1] + answer.step / 2), np.nan)
        if np.isnan(values).all():
            reason = Reason(answer.answer.reason[0]).explanation
            chart.set_message(f"No cell here is observed or filled.\n{reason}")
            return
        key = []
        if stretch.over is not None and stretch.count <= _MOST_DIVIDERS:
            for index in np.unique(answer.cells[:, stretch.over])[1:]:
                chart.guide(x=index - 0.5)
        if (lost := status == Status.UNDETERMINED).any():
            chart.shade(x[lost], tint(MISSING, 0.45), answer.step)
            key.append(Swatch("undetermined", MISSING))
        for kind in (Status.SUPPORTED, Status.WEAK):
            these = status == kind
            chart.spans(x[these], lower[these], upper[these], tint(_DOTS[kind][1], 0.3), answer.step)
        if np.isfinite(lower[status != Status.OBSERVED]).any():
            key.insert(0, Swatch("90% interval", _BAND))
        chart.line(x, values, faded(0.5), 1)
        for kind, (name, colour) in reversed(_DOTS.items()):
            if (these := status == kind).any():
                chart.dots(x[these], values[these], colour, 6 if len(x) <= 200 else 3.5)
                key.insert(0, Swatch(name, colour, "dot"))
        chart.set_key(*key)

    def mark(self, answer: Fibre) -> None:
        self.chart.mark(row_of(answer.cells, self.selection(answer.result.observations)))

    def _pick(self, number: int) -> None:
        if self.answer is not None:
            self.select(self.answer.result.observations, self.answer.cells[number].tolist())


def _quantity_name(axis: Axis, index: int) -> str:
    return index_text(axis, index) if axis.labels is None else axis.label(index)


def _describe(fibre: Fibre, modes: list[int], number: int) -> str:
    axes = fibre.result.observations.axes
    place = ", ".join(index_text(axes[mode], fibre.cells[number, mode]) for mode in modes)
    return f"{place}\n{fill_text(fibre.answer, number)}"
