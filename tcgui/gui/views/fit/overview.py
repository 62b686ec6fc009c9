"""The descent as it happens, and the residuals once there is a result."""

from __future__ import annotations

from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGridLayout

from tcgui.completion.records import Fit, Search
from tcgui.gui.document import Document
from tcgui.gui.plots.chart import Chart
from tcgui.gui.plots.colours import series_colour
from tcgui.gui.plots.key import Swatch
from tcgui.gui.plots.ruler import Ruler
from tcgui.gui.theme import theme
from tcgui.gui.views.base import DocumentView
from tcgui.gui.views.fit.descent import ObjectiveChart, ResidualChart
from tcgui.gui.views.fit.misfit import Misfit, misfit_of
from tcgui.gui.views.parts.agreement import AgreementChart
from tcgui.gui.views.parts.pace import LivePace
from tcgui.gui.views.parts.page import Page
from tcgui.gui.views.parts.search import SearchChart
from tcgui.gui.widgets import row
from tcgui.wording import number_text, share_text


def shown_fit(document: Document) -> Fit | None:
    """The one that is running, or else the result's."""
    live, result = document.live, document.result
    if live is not None and (live.fit is not None or live.result is None):
        return live.fit
    return None if result is None else result.fit


def fitted_chart(document: Document) -> AgreementChart:
    sentence = "The CP model at observed cells: a random sample, and those furthest from it."
    return AgreementChart(document, "Fitted against observed", sentence, "fitted")


class OverviewPage(DocumentView):
    def __init__(self, document: Document) -> None:
        super().__init__(document, document.result_changed)
        LivePace(self)
        self.objective, self.residual = ObjectiveChart(), ResidualChart()
        self.searches = SearchChart("rank"), SearchChart("ridge")
        self.residuals = ResidualsPanel(document)
        self._drawn: Fit | Search | None = None
        self._grid = grid = QGridLayout(self.body)
        grid.setRowStretch(0, 1)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(6)
        for place, charts in enumerate(zip((self.objective, self.residual), self.searches, strict=True)):
            for chart in charts:
                grid.addWidget(chart, 0, place)
        grid.addWidget(self.residuals, 1, 0, 1, 2)
        theme().changed.connect(self._forget)

    def redraw(self) -> None:
        fit, live = shown_fit(self.document), self.document.live
        search = live.search if live is not None and fit is None else None
        for chart in (self.objective, self.residual, *self.searches):
            chart.setVisible((chart in self.searches) == (search is not None))
        # An earlier run's residuals do not belong under the curves of a new fit.
        ended = live is None or live.result is not None
        self.residuals.setVisible(ended)
        self._grid.setRowStretch(1, ended)
        if (fit or search) is self._drawn and self._drawn is not None:
            return
        self._drawn = fit or search
        for curve, path in zip((self.objective, self.residual), self.searches, strict=True):
            if fit is not None:
                curve.show_fit(fit)
            elif search is not None:
                path.show_search(search)
            else:
                curve.clear()
                curve.set_message("Waiting for the first sweep…")

    def _forget(self) -> None:
        self._drawn = None


class ResidualsPanel(Page[Misfit]):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.histogram = Chart(
            "Residual histogram",
            "How far the observations lie from the CP model. Noise makes one bump around zero. "
            "The bars at the ends hold everything beyond them.",
        )
        self.agreement = fitted_chart(document)
        self.body.setLayout(row(self.histogram, self.agreement))

    def question(self) -> partial[Misfit]:
        return partial(misfit_of, self.result)

    def draw(self, answer: Misfit) -> None:
        chart, centres, colour = self.histogram, answer.centres, series_colour(0)
        chart.begin(answer.measure, Ruler("cells", whole=True))
        chart.spans(centres, 0, answer.counts, QColor(colour), 0.9 * (centres[1] - centres[0]))
        chart.guide(x=0)
        text = f"RMSE {number_text(answer.rmse, 3)}"
        if answer.explained is not None:
            text += f", {share_text(max(answer.explained, 0))} of the variance explained"
        chart.set_key(Swatch(text, colour))
        self.agreement.show_pairs(answer.pairs)

    def mark(self, answer: Misfit) -> None:
        self.agreement.follow_selection()
