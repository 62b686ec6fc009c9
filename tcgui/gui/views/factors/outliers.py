"""Residual against leverage for each index of a mode, and dropping one that stands apart."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from tcgui.completion.analysis.residuals import residuals_of
from tcgui.data.axis import index_text
from tcgui.data.cells import Floats, Integers
from tcgui.data.edits import DropIndices
from tcgui.diagnostics.concentration import leverage
from tcgui.gui.document import Document
from tcgui.gui.plots.chart import Chart
from tcgui.gui.plots.colours import series_colour
from tcgui.gui.plots.key import Swatch
from tcgui.gui.views.factors.rows import LEVERAGE_HELP
from tcgui.gui.views.parts.agreement import row_of
from tcgui.gui.views.parts.choices import ModeChoice
from tcgui.gui.views.parts.columns import MOST_ROWS, Column, label_column
from tcgui.gui.views.parts.page import Page
from tcgui.gui.views.parts.table import Table
from tcgui.gui.widgets import button, column, explain, row, without_mnemonic
from tcgui.wording import number_text, shortened

if TYPE_CHECKING:
    from tcgui.completion.result import Result

_NAMED = 6
_RESIDUAL_HELP = "The RMSE of the index's slice, as a multiple of the whole tensor's."


@dataclass(frozen=True, eq=False)
class Influence:
    """The indices that have observations, the most outlying first."""

    result: Result
    mode: int
    indices: Integers
    leverages: Floats
    residuals: Floats
    mean_leverage: float


def influence_of(result: Result, mode: int) -> Influence:
    leverages = leverage(result.model.factors[mode])
    residuals = residuals_of(result.fitted_observations(), result.model).by_index(mode)
    indices, mean = np.flatnonzero(np.isfinite(residuals)), float(leverages.mean())
    # Both terms are near 1 for an ordinary index.
    apart = residuals[indices] ** 2 + leverages[indices] / (mean or 1)
    indices = indices[np.argsort(-apart, kind="stable")[:MOST_ROWS]]
    return Influence(result, mode, indices, leverages[indices], residuals[indices], mean)


class OutliersPage(Page[Influence]):
    def __init__(self, document: Document, mode: ModeChoice) -> None:
        super().__init__(document, mode.currentIndexChanged)
        self.mode = mode
        self.chart = Chart(
            "Residual against leverage",
            "One dot an index. High up it fits badly; far right it steers the model. Click one to select it.",
        )
        self.table = Table(
            "Outlying indices", "The indices, the most outlying first. Choose one to select it."
        )
        self.drop = explain(
            button("", self._drop),
            "Drop the selected index",
            "Leave this index out of the data. Complete again to refit; Undo brings it back.",
        )
        layout = row(self.chart, column(self.table, self.drop))
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        self.body.setLayout(layout)
        self.chart.picked.connect(self._pick)
        self.table.picked.connect(self._pick)

    def question(self) -> partial[Influence]:
        return partial(influence_of, self.result, self.mode.follow(self.result.observations))

    def draw(self, answer: Influence) -> None:
        axis, chart = answer.result.observations.axes[answer.mode], self.chart
        x, y = answer.leverages, answer.residuals
        chart.begin("leverage", "RMSE ÷ overall RMSE")
        chart.guide(y=1)
        chart.guide(x=answer.mean_leverage)
        chart.dots(x, y, series_colour(0))
        chart.include(0, 0)
        chart.offer(x, y, lambda number: index_text(axis, answer.indices[number]))
        chart.name({number: axis.label(index) for number, index in enumerate(answer.indices[:_NAMED])})
        shown = f"the {MOST_ROWS:,} most outlying of {axis.name}" if len(x) == MOST_ROWS else axis.name
        chart.set_key(Swatch(shown, series_colour(0), "dot"), Swatch("average", chart.ink.name(), "dash"))
        short = partial(number_text, digits=3)
        self.table.show_columns(
            [
                label_column(axis, answer.indices),
                Column("Residual", _RESIDUAL_HELP, y, short),
                Column("Leverage", LEVERAGE_HELP, x, short),
            ]
        )

    def mark(self, answer: Influence) -> None:
        cell = self.selection(answer.result.observations)
        number = row_of(answer.indices[:, None], cell and (cell[answer.mode],))
        self.chart.mark(number)
        self.table.mark(number)
        edit = self._edit()
        self.drop.setEnabled(edit is not None)
        text = "Pick an index to drop"
        if edit is not None and cell is not None:
            text = f"Drop {index_text(answer.result.observations.axes[answer.mode], cell[answer.mode])}"
        self.drop.setText(without_mnemonic(shortened(text, 36)))

    def wipe(self) -> None:
        super().wipe()
        self.drop.setEnabled(False)

    def _edit(self) -> DropIndices | None:
        """None unless the data, which may have been edited since this run, still have the selected index."""
        answer, current = self.answer, self.document.observations
        if answer is None or current is None or (cell := self.selection(answer.result.observations)) is None:
            return None
        axis = answer.result.observations.axes[answer.mode]
        edit = DropIndices(axis.name, (axis.label(cell[answer.mode]),))
        now = next((each for each in current.axes if each.name == axis.name), None)
        present = now is not None and now.size > 1 and (now is axis or edit.labels[0] in now.texts)
        return edit if present else None

    def _pick(self, number: int) -> None:
        if (answer := self.answer) is not None:
            self.select_index(answer.result.observations, answer.mode, int(answer.indices[number]))

    def _drop(self) -> None:
        if (edit := self._edit()) is not None:
            self.document.request_edit(edit)
