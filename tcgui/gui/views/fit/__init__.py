"""The Fit tab: how the CP model converged, and how closely it follows the observations."""

from __future__ import annotations

from tcgui.diagnostics.findings.finding import Place
from tcgui.gui.document import Document
from tcgui.gui.views.fit.overview import OverviewPage, shown_fit
from tcgui.gui.views.fit.surprises import SurprisesPage
from tcgui.gui.views.parts.page import PagedView
from tcgui.gui.views.parts.wording import model_text
from tcgui.wording import number_text


class FitView(PagedView):
    gain = "how the model converges and how closely it follows the observations"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.overview, self.surprises = OverviewPage(document), SurprisesPage(document)
        self.set_pages(
            ("Overview", self.overview, "The descent of the fit, and its residuals."),
            ("Surprises", self.surprises, "The observations furthest from the model."),
        )

    def has_content(self) -> bool:
        return super().has_content() or self.document.live is not None

    def summary_text(self) -> str:
        fit, live, result = shown_fit(self.document), self.document.live, self.document.result
        if live is not None and live.result is None:
            if fit is not None:
                return f"Fitting a CP model of rank {fit.model.rank} with ridge {number_text(fit.ridge, 3)}."
            return "Preparing the fit." if live.search is None else "Choosing the model on held-out cells."
        assert result is not None
        fit = result.fit
        ending = (
            ""
            if fit.stop_reason is None
            else f" It {fit.stop_reason} at sweep {len(fit.traces[fit.best].rmse):,}."
        )
        return model_text(result) + ending

    def go_to(self, place: Place) -> None:
        self.open_page("Surprises" if any(index is not None for index in place.cell) else "Overview")
