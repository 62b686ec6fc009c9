"""Every run of the dataset in one table, with its error against its rank."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from tcgui.completion.comparing import result_match, stability
from tcgui.data.cells import Floats
from tcgui.gui.document import Document
from tcgui.gui.glossary import COVERAGE_HELP, RELATIVE_ERROR_HELP
from tcgui.gui.plots.colours import series_colour
from tcgui.gui.plots.key import Swatch
from tcgui.gui.plots.ruler import Ruler
from tcgui.gui.views.parts.chart import Chart
from tcgui.gui.views.parts.page import Page
from tcgui.gui.views.parts.table import Column, Table
from tcgui.gui.views.parts.wording import match_text, percent_text
from tcgui.gui.widgets import column, number_text, row
from tcgui.progress import check_cancelled
from tcgui.workflow.dataset import Run

_MATCH_HELP = "How alike its components are to the current run's, from 0 to 1, on the indices that both have."
_STABILITY_HELP = (
    "The mean factor match between the start that was kept and the others. Near 1, every start found the "
    "same components; a fall suggests a rank that is too high."
)
_FRESH, _STALE = series_colour(0), series_colour(1)


@dataclass(frozen=True, eq=False)
class Scores:
    """One value a run, NaN where it has none."""

    runs: tuple[Run, ...]
    matches: Floats
    stabilities: Floats


def scores_of(runs: tuple[Run, ...], current: Run) -> Scores:
    matches, stabilities = [], []
    for run in runs:
        check_cancelled()
        matches.append(result_match(current.result, run.result))
        others = [start.match for start in stability(run.result.fit)[1:]]
        stabilities.append(np.mean(others) if others else None)
    return Scores(runs, np.array(matches, float), np.array(stabilities, float))


class RunsPage(Page[Scores]):
    def __init__(self, document: Document) -> None:
        super().__init__(document, document.runs_changed)
        self.table = Table("Runs side by side", "Choose a run to make it the current one.", snug=True)
        self.errors = Chart("Held-out error against rank", f"{RELATIVE_ERROR_HELP} Click a run to choose it.")
        self.stabilities = Chart("Stability across starts", _STABILITY_HELP)
        layout = column(self.table, row(self.errors, self.stabilities))
        layout.setStretch(1, 1)
        self.body.setLayout(layout)
        for source in (self.table, self.errors, self.stabilities):
            source.picked.connect(self._choose)

    def empty_text(self) -> str:
        return "" if self.document.run is not None else "There are no runs yet."

    def question(self) -> partial[Scores]:
        assert self.document.run is not None
        return partial(scores_of, self.document.runs, self.document.run)

    def draw(self, answer: Scores) -> None:
        results = [run.result for run in answer.runs]
        stale = np.array([self.document.is_stale(run) for run in answer.runs])
        names = [
            f"{run.name} (stale)" if old else run.name for run, old in zip(answer.runs, stale, strict=True)
        ]
        ranks, ridges = np.array([(result.model.rank, result.fit.ridge) for result in results]).T
        held_out = [result.validation for result in results]
        errors, coverages = np.array(
            [(held.relative_error, held.coverage) if held else (np.nan, np.nan) for held in held_out]
        ).T
        short = partial(number_text, digits=3)
        self.table.show_columns(
            [
                Column("Run", "A stale run was made before your latest edits.", np.array(names), str, True),
                Column("Rank", "The number of components of its CP model.", ranks),
                Column("Ridge", "The weight of the penalty, in the units that were fitted.", ridges, short),
                Column("Relative error", RELATIVE_ERROR_HELP, errors, short),
                Column("Inside interval", COVERAGE_HELP, coverages, percent_text),
                Column("Factor match", _MATCH_HELP, answer.matches, match_text),
                Column("Stability", _STABILITY_HELP, answer.stabilities, match_text),
            ]
        )
        for chart, values, measure, lack in (
            (self.errors, errors, "relative error", "No run has an estimate of error"),
            (self.stabilities, answer.stabilities, "factor match", "No run had several starts"),
        ):
            chart.begin(Ruler("rank", whole=True), measure)
            for these, colour in ((stale, _STALE), (~stale, _FRESH)):
                order = np.flatnonzero(these)[np.argsort(ranks[these])]
                if len(set(ranks[order])) == len(order):
                    chart.line(ranks[order], values[order], colour, 1.2)
                chart.dots(ranks[order], values[order], colour, 8)
            chart.include((ranks.min() - 0.6, ranks.max() + 0.6), (0, 1) if chart is self.stabilities else 0)
            chart.offer(ranks, values, names.__getitem__)
            chart.set_message("" if np.isfinite(values).any() else lack)
            if stale.any():
                chart.set_key(Swatch("these data", _FRESH, "dot"), Swatch("before an edit", _STALE, "dot"))

    def mark(self, answer: Scores) -> None:
        number = answer.runs.index(self.document.run) if self.document.run in answer.runs else None
        for each in (self.table, self.errors, self.stabilities):
            each.mark(number)

    def _choose(self, number: int) -> None:
        if number < len(self.document.runs):
            self.document.choose_run(self.document.runs[number])
