"""The components along every mode, their sizes, and each mode's coherence."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QGridLayout

from tcgui.completion.analysis.comparing import in_order
from tcgui.data.axis import index_text
from tcgui.data.cells import Floats, Integers
from tcgui.diagnostics.concentration import leverage
from tcgui.gui.document import Document
from tcgui.gui.plots.bars import Bar, Bars
from tcgui.gui.plots.chart import Chart
from tcgui.gui.plots.colours import series_colour
from tcgui.gui.plots.frame import faded
from tcgui.gui.plots.key import Swatch
from tcgui.gui.plots.ruler import Ruler
from tcgui.gui.views.parts.choices import NamedChoice
from tcgui.gui.views.parts.page import Page
from tcgui.gui.widgets import column, row
from tcgui.progress import check_cancelled
from tcgui.wording import number_text, share_text
from tcgui.workflow.thinning import extremes

if TYPE_CHECKING:
    from tcgui.completion.result import Result

_ALL_AT_ONCE = 8
_GROUP = 4
_MOST_DOTTED = 40
_LOADINGS_HELP = "Each component along this mode, scaled to length 1. Click a point to select its index."


@dataclass(frozen=True, eq=False)
class Components:
    result: Result
    numbers: range
    """Those shown, counted from 0 in order of size."""
    shares: Floats
    """Each component's part of the summed sizes, largest first."""
    curves: list[list[tuple[Integers, Floats]]]
    """For each mode and each shown component, indices and their loadings."""
    leverages: list[tuple[float, float]]
    """For each mode, the highest and the mean."""


def components_of(result: Result, numbers: range) -> Components:
    model = in_order(result.model)
    factors, weights, curves = model.factors, model.weights, []
    for factor, counts in zip(factors, result.observations.counts, strict=True):
        check_cancelled()
        units = (factor[:, number] / (np.linalg.norm(factor[:, number]) or 1) for number in numbers)
        known = (np.where(counts > 0, loadings, np.nan) for loadings in units)
        curves.append(list(map(_outline, known)))
    leverages = [(float(each.max()), float(each.mean())) for each in map(leverage, factors)]
    return Components(result, numbers, weights / (weights.sum() or 1), curves, leverages)


def _outline(loadings: Floats) -> tuple[Integers, Floats]:
    kept = extremes(loadings)
    return kept, loadings[kept]


def _groups(rank: int) -> list[range]:
    size = rank if rank <= _ALL_AT_ONCE else _GROUP
    groups = [range(first, min(first + size, rank)) for first in range(0, rank, size)]
    return [group for group in groups if len(group) > 1] + [range(one, one + 1) for one in range(rank)]


class ComponentsPage(Page[Components]):
    def __init__(self, document: Document) -> None:
        self.shown = NamedChoice("Components", "Which components are drawn. The largest is 1.")
        super().__init__(document, self.shown.currentIndexChanged)
        self.charts: list[Chart] = []
        self.sizes = Bars("Component sizes", "Each component's norm, as a share of the sum of all of them.")
        self.coherence = Bars(
            "Coherence",
            "How far a mode's components rest on a few indices. At 1 they are spread evenly; at the top of "
            "the range, indices ÷ rank, one index alone carries a component, and its holes are hard to fill.",
        )
        self._grid = QGridLayout()
        layout = row(self._grid, column(self.sizes, self.coherence))
        layout.setStretch(0, 9)
        layout.setStretch(1, 5)
        self.body.setLayout(layout)

    def question(self) -> partial[Components]:
        groups = _groups(self.result.model.rank)
        chosen = self.shown.offer(
            [f"{g[0] + 1} to {g[-1] + 1}" if len(g) > 1 else str(g[0] + 1) for g in groups]
        )
        self._lay_out(self.result.observations.ndim)
        return partial(components_of, self.result, groups[chosen])

    def draw(self, answer: Components) -> None:
        axes = answer.result.observations.axes
        for chart, axis, curves in zip(self.charts, axes, answer.curves, strict=False):
            chart.begin(Ruler(axis=axis), "loading")
            chart.set_title(Ruler.of(axis).title)
            chart.guide(y=0)
            chart.include((-0.5, axis.size - 0.5), 0)
            for number, (indices, loadings) in reversed(list(zip(answer.numbers, curves, strict=True))):
                chart.line(indices, loadings, series_colour(number))
                unknown = np.pad(np.isnan(loadings), 1, constant_values=True)
                dotted = (unknown[:-2] & unknown[2:]) | (axis.size <= _MOST_DOTTED)
                chart.dots(indices[dotted], loadings[dotted], series_colour(number), 5)
            indices, loadings = map(np.concatenate, zip(*curves, strict=True))
            chart.offer(indices, loadings, partial(index_text, axis), indices)
        self._draw_sizes(answer)
        bars = []
        for axis, (highest, mean) in zip(axes, answer.leverages, strict=True):
            value, most = (max(highest / mean, 1), 1 / mean) if mean else (1, 1)
            place = (value - 1) / (most - 1) if most > 1 + 1e-9 else 0
            text = f"{number_text(value, 3)} of {number_text(most, 3)}"
            bars.append(Bar(axis.name, 100 * place, text, series_colour(0)))
        self.coherence.show_bars(bars, "% of its range", 100)

    def mark(self, answer: Components) -> None:
        cell = self.selection(answer.result.observations)
        for mode, chart in enumerate(self.charts[: len(answer.curves)]):
            chart.mark(None if cell is None else cell[mode])

    def _draw_sizes(self, answer: Components) -> None:
        shares, numbers = answer.shares, answer.numbers
        listed = range(len(shares)) if len(shares) <= _ALL_AT_ONCE else numbers
        bars = [
            Bar(
                str(number + 1),
                100 * shares[number],
                share_text(shares[number]),
                series_colour(number) if number in numbers else faded(0.5).name(),
            )
            for number in listed
        ]
        if others := len(shares) - len(listed):
            rest = float(np.delete(shares, listed).sum())
            bars.append(Bar(f"{others} more", 100 * rest, share_text(rest), faded(0.5).name()))
        self.sizes.show_bars(bars, "share (%)")
        last = self.charts[len(answer.curves) - 1]
        last.set_key(*(Swatch(str(number + 1), series_colour(number), "line") for number in numbers))

    def _lay_out(self, modes: int) -> None:
        while len(self.charts) < modes:
            self.charts.append(chart := Chart("Components", _LOADINGS_HELP))
            chart.setMinimumSize(120, 90)
            chart.picked.connect(partial(self._pick, len(self.charts) - 1))
        for mode, chart in enumerate(self.charts):
            self._grid.addWidget(chart, *divmod(mode, 1 if modes <= 3 else 2))
            chart.setVisible(mode < modes)

    def _pick(self, mode: int, index: int) -> None:
        self.select_index(self.result.observations, mode, index)
