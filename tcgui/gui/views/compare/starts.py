"""Where each start of the current run ended, and which components all of them found."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from tcgui.completion.analysis.comparing import Start, component_match, in_order, stability
from tcgui.completion.records import Fit
from tcgui.data.cells import Floats
from tcgui.gui.document import Document
from tcgui.gui.plots.chart import Chart
from tcgui.gui.plots.colours import series_colour
from tcgui.gui.plots.key import Swatch
from tcgui.gui.plots.ruler import Ruler
from tcgui.gui.views.parts.columns import Column
from tcgui.gui.views.parts.page import Page
from tcgui.gui.views.parts.table import Table
from tcgui.gui.views.parts.wording import match_text, percent_text
from tcgui.gui.widgets import column

_EXCESS_HELP = "How far its objective lies above that of the start that was kept."
_MATCH_HELP = "How alike its components are to those of the start that was kept, from 0 to 1."


@dataclass(frozen=True, eq=False)
class Starts:
    starts: tuple[Start, ...]
    matches: Floats
    """A row for each start but the kept one; a column for each component, the largest first."""


def starts_of(fit: Fit) -> Starts:
    model = in_order(fit.model)
    matches = [component_match(model, other) for other in fit.other_models]
    return Starts(stability(fit), np.array(matches))


class StartsPage(Page[Starts]):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.table = Table("Starts", "Each start of the current run, the one that was kept first.", snug=True)
        self.chart = Chart(
            "Each component in the other starts",
            "A component near 1 in every start can be interpreted. The others depend on where the fit began.",
        )
        layout = column(self.table, self.chart)
        layout.setStretch(1, 1)
        self.body.setLayout(layout)

    def empty_text(self) -> str:
        alone = "This run had one start. Complete with more starts to see whether they agree."
        return super().empty_text() or ("" if self.result.fit.other_models else alone)

    def question(self) -> partial[Starts]:
        return partial(starts_of, self.result.fit)

    def draw(self, answer: Starts) -> None:
        numbers, sweeps, excess, match = np.array(
            [(s.number, s.sweeps, s.excess, s.match) for s in answer.starts]
        ).T

        def name(number: float) -> str:
            return f"start {number + 1:.0f}{' (kept)' if number == numbers[0] else ''}"

        self.table.show_columns(
            [
                Column("Start", "Each began from other factors.", numbers, name, words=True),
                Column("Sweeps", "How many sweeps it ran.", sweeps),
                Column("Objective above the best", _EXCESS_HELP, excess, percent_text),
                Column("Factor match", _MATCH_HELP, match, match_text),
            ]
        )
        chart, components = self.chart, np.arange(answer.matches.shape[1]) + 1
        chart.begin(Ruler("component, largest first", whole=True), "likeness")
        chart.line(components, answer.matches.mean(axis=0), series_colour(1))
        chart.dots(np.tile(components, len(answer.matches)), answer.matches.ravel(), series_colour(0))
        chart.include((0.5, len(components) + 0.5), (0, 1))
        chart.guide(y=1)
        chart.set_key(
            Swatch("another start", series_colour(0), "dot"), Swatch("mean", series_colour(1), "line")
        )
