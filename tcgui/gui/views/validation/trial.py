"""The outcome of Test me."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from tcgui.data.cells import Integers
from tcgui.gui.document import Document
from tcgui.gui.views.parts.agreement import AgreementChart, row_of
from tcgui.gui.views.parts.columns import MOST_ROWS, Column, cell_columns
from tcgui.gui.views.parts.page import Page
from tcgui.gui.views.parts.table import Table
from tcgui.gui.views.validation.holding import CoverageBars, Holding, holding_of
from tcgui.gui.widgets import column, label, row
from tcgui.workflow.trial import Trial


@dataclass(frozen=True, eq=False)
class Outcome:
    trial: Trial
    holding: Holding
    listed: Integers
    """The hidden cells that were missed by most."""


def _outcome_of(trial: Trial) -> Outcome:
    fills, units = trial.refilled, trial.result.units
    holding = holding_of(trial.result, trial.indices, trial.measured, fills.values, fills.lower, fills.upper)
    misses = np.abs(fills.values - trial.measured) / units.spread_at(trial.indices)
    return Outcome(trial, holding, np.argsort(-misses)[:MOST_ROWS])


class TrialPage(Page[Outcome]):
    def __init__(self, document: Document) -> None:
        super().__init__(document, document.trial_finished)
        self.caption = label(role="heading")
        sentence = "The cells of the region that you hid, as a fit without them filled them."
        self.agreement = AgreementChart(document, "Refilled against hidden", sentence, "refilled")
        self.coverage = CoverageBars()
        self.table = Table("Hidden cells", "The largest misses first. Choose a row to select its cell.")
        layout = column(self.caption, row(self.agreement, self.coverage), self.table)
        layout.setStretch(1, 3)
        layout.setStretch(2, 2)
        self.body.setLayout(layout)
        self.table.picked.connect(self._pick)

    def empty_text(self) -> str:
        if self.document.trial is not None:
            return ""
        return (
            "In Pattern, choose Test me and drag over observed cells. They are hidden, refilled and scored."
        )

    def question(self) -> partial[Outcome]:
        assert self.document.trial is not None
        return partial(_outcome_of, self.document.trial)

    def draw(self, answer: Outcome) -> None:
        trial, listed, fills = answer.trial, answer.listed, answer.trial.refilled
        self.caption.setText(trial.description)
        self.agreement.show_pairs(answer.holding.pairs)
        self.coverage.show_coverage(answer.holding)
        self.table.show_columns(
            [
                *cell_columns(trial.result.observations, trial.indices[listed]),
                Column("Measured", "The value that was hidden.", trial.measured[listed]),
                Column("Refilled", "The fill, made without it.", fills.values[listed]),
                Column("Lower", "The lower end of the 90% interval.", fills.lower[listed]),
                Column("Upper", "The upper end of the 90% interval.", fills.upper[listed]),
            ]
        )

    def mark(self, answer: Outcome) -> None:
        cell = self.selection(answer.trial.result.observations)
        self.table.mark(row_of(answer.trial.indices[answer.listed], cell))
        self.agreement.follow_selection()

    def _pick(self, number: int) -> None:
        if (answer := self.answer) is not None:
            self.select(
                answer.trial.result.observations, answer.trial.indices[answer.listed[number]].tolist()
            )
