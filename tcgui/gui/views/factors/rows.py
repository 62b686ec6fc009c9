"""Each index of one mode: the size of its factor row, its leverage, conditioning and observations."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QGridLayout

from tcgui.data.axis import Axis, index_text
from tcgui.data.cells import Floats, Integers
from tcgui.diagnostics.concentration import leverage
from tcgui.gui.document import Document
from tcgui.gui.plots.chart import Chart
from tcgui.gui.plots.colours import series_colour
from tcgui.gui.plots.key import Swatch
from tcgui.gui.plots.ruler import Ruler
from tcgui.gui.views.parts.choices import ModeChoice
from tcgui.gui.views.parts.page import Page
from tcgui.wording import number_text
from tcgui.workflow.thinning import extremes

if TYPE_CHECKING:
    from tcgui.completion.result import Result

LEVERAGE_HELP = "How much of the model's shape this index decides alone, from 0 to 1."
_MEASURES = (
    ("Row magnitudes", "norm", "The length of each index's factor row. One far above the rest dominates."),
    ("Leverage", "leverage", f"{LEVERAGE_HELP} Coherence is the highest over the mean."),
    (
        "Condition numbers",
        "condition number",
        "How much each row's least-squares problem magnifies noise. A singular row is not pinned down.",
    ),
    ("Observations", "cells", "The observed cells in each slice. A row needs at least as many as the rank."),
)
_USUAL, _ALARM = series_colour(0), series_colour(3)


@dataclass(frozen=True, eq=False)
class Rows:
    result: Result
    mode: int
    values: tuple[Floats, ...]
    """One array for each measure."""
    drawn: tuple[Integers, ...]
    mean_leverage: float
    singular: int


def rows_of(result: Result, mode: int) -> Rows:
    factor, counts = result.model.factors[mode], result.observations.counts[mode]
    leverages, conditions = leverage(factor), result.conditions[mode]
    values = np.linalg.norm(factor, axis=1), leverages, conditions, counts.astype(float)
    singular = int(np.isinf(conditions).sum())
    return Rows(result, mode, values, tuple(map(extremes, values)), float(leverages.mean()), singular)


class RowsPage(Page[Rows]):
    def __init__(self, document: Document, mode: ModeChoice) -> None:
        super().__init__(document, mode.currentIndexChanged)
        self.mode = mode
        self.charts = [Chart(title, sentence) for title, _, sentence in _MEASURES]
        self.leverage, self.conditions, self.counts = self.charts[1:]
        grid = QGridLayout(self.body)
        grid.setContentsMargins(0, 0, 0, 0)
        for number, chart in enumerate(self.charts):
            grid.addWidget(chart, *divmod(number, 2))
            chart.picked.connect(self._pick)

    def question(self) -> partial[Rows]:
        return partial(rows_of, self.result, self.mode.follow(self.result.observations))

    def draw(self, answer: Rows) -> None:
        axis, rank = answer.result.observations.axes[answer.mode], answer.result.model.rank
        for number, (chart, (_, measure, _)) in enumerate(zip(self.charts, _MEASURES, strict=True)):
            indices, heights = answer.drawn[number], self._heights(answer, number, answer.drawn[number])
            values, log = answer.values[number], chart is self.conditions
            chart.begin(Ruler.of(axis), Ruler(measure, log=log, whole=chart is self.counts))
            alarming = np.isinf(values[indices]) | (chart is self.counts and heights < rank)
            chart.dots(indices[~alarming], heights[~alarming], _USUAL)
            chart.dots(indices[alarming], heights[alarming], _ALARM, 7)
            chart.include((-0.5, axis.size - 0.5), (1, 10) if log else 0)
            chart.offer(indices, heights, partial(_describe, axis, measure, values), indices)
            key = [Swatch("highs and lows only", _USUAL, "dot")] if len(indices) < axis.size else []
            if alarming.any():
                name = (
                    f"{answer.singular:,} singular, off the scale" if log else f"fewer than the rank, {rank}"
                )
                key.append(Swatch(name, _ALARM, "dot"))
            chart.set_key(*key)
        if mean := answer.mean_leverage:
            top = int(answer.drawn[1][answer.values[1][answer.drawn[1]].argmax()])
            coherence = number_text(max(1, answer.values[1][top] / mean), 3)
            self.leverage.name({top: axis.label(top)} if answer.values[1][top] > 2 * mean else {})
            self.leverage.guide(y=mean)
            text = f"mean; coherence {coherence} (range 1 to {number_text(1 / mean, 3)})"
            self.leverage.set_key(
                Swatch(text, self.leverage.ink.name(), "dash"), *self.leverage.frame.key.entries
            )

    def mark(self, answer: Rows) -> None:
        cell = self.selection(answer.result.observations)
        for number, chart in enumerate(self.charts):
            if cell is None:
                chart.mark(None)
            else:
                chart.mark_at(
                    cell[answer.mode], self._heights(answer, number, np.array([cell[answer.mode]]))[0]
                )

    @staticmethod
    def _heights(answer: Rows, number: int, indices: Integers) -> Floats:
        """Singular rows are drawn above all the others."""
        drawn, values = answer.values[number][answer.drawn[number]], answer.values[number][indices]
        return np.where(np.isinf(values), 10 * drawn[np.isfinite(drawn)].max(initial=1), values)

    def _pick(self, index: int) -> None:
        if self.answer is not None:
            self.select_index(self.answer.result.observations, self.answer.mode, index)


def _describe(axis: Axis, measure: str, values: Floats, index: int) -> str:
    value = "singular" if np.isinf(values[index]) else f"{measure} {number_text(values[index])}"
    return f"{index_text(axis, index)}: {value}"
