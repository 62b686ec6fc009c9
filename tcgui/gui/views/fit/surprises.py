"""The observations that the model finds hardest to believe."""

from __future__ import annotations

from functools import partial

import numpy as np

from tcgui.gui.document import Document
from tcgui.gui.views.fit.misfit import Misfit, misfit_of
from tcgui.gui.views.fit.overview import fitted_chart
from tcgui.gui.views.parts.agreement import row_of
from tcgui.gui.views.parts.columns import Column, cell_columns
from tcgui.gui.views.parts.page import Page
from tcgui.gui.views.parts.table import Table
from tcgui.gui.widgets import column, label, row
from tcgui.wording import number_text

_SURPRISE_HELP = "The distance from the model as a multiple of its RMSE, in the units that were fitted."


class SurprisesPage(Page[Misfit]):
    gain = "the observations furthest from the model"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.table = Table("Most surprising observations", "Choose a row to select its cell in every view.")
        self.caption = label(role="heading")
        self.agreement = fitted_chart(document)
        layout = row(column(self.caption, self.table), self.agreement)
        layout.setStretch(0, 2)
        layout.setStretch(1, 1)
        self.body.setLayout(layout)
        self.table.picked.connect(self._pick)

    def question(self) -> partial[Misfit]:
        return partial(misfit_of, self.result)

    def draw(self, answer: Misfit) -> None:
        pairs, count = answer.pairs, len(answer.surprises)
        self.caption.setText(
            f"The {count:,} most surprising observations" if count else "The model fits every cell exactly"
        )
        self.table.show_columns(
            [
                *cell_columns(pairs.result.observations, pairs.cells[:count]),
                Column("Measured", "The observed value.", pairs.measured[:count]),
                Column("Fitted", "What the CP model gives for this cell.", pairs.estimated[:count]),
                Column("Surprise", _SURPRISE_HELP, np.abs(answer.surprises), partial(number_text, digits=3)),
            ]
        )
        self.agreement.show_pairs(pairs)

    def mark(self, answer: Misfit) -> None:
        self.table.mark(row_of(answer.pairs.cells, self.selection(answer.pairs.result.observations)))
        self.agreement.follow_selection()

    def _pick(self, number: int) -> None:
        if self.answer is not None:
            self.select(self.answer.pairs.result.observations, self.answer.pairs.cells[number].tolist())
