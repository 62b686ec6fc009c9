"""The Validation tab: how the fills did on cells that were held out."""

from __future__ import annotations

from tcgui.diagnostics.findings.finding import Place
from tcgui.gui.document import Document
from tcgui.gui.views.base import TRIAL_PLACE
from tcgui.gui.views.parts.page import PagedView
from tcgui.gui.views.validation.accuracy import AccuracyPage
from tcgui.gui.views.validation.path import PathPage
from tcgui.gui.views.validation.trial import TrialPage
from tcgui.workflow.summary import validation_text


class ValidationView(PagedView):
    gain = "how well the fills predict cells that were held out"

    def __init__(self, document: Document) -> None:
        super().__init__(document, document.trial_finished, document.observations_changed)
        self.accuracy, self.path, self.trial = AccuracyPage(document), PathPage(document), TrialPage(document)
        self.set_pages(
            ("Accuracy", self.accuracy, "Error and coverage on held-out cells, beside baselines."),
            ("Rank and ridge", self.path, "The models that were tried. Click one to use it."),
            ("Test me", self.trial, "How a region that you hid was refilled."),
        )
        self._followed = False
        document.trial_finished.connect(self._open_trial)
        if document.trial is not None:
            self._open_trial()

    def has_content(self) -> bool:
        return super().has_content() or self.document.live is not None or self.document.trial is not None

    def summary_text(self) -> str:
        result = self.document.result
        if self.page is self.accuracy and result is not None and result.validation is not None:
            return validation_text(result)
        return ""

    def redraw(self) -> None:
        # Until there is a first result the search is all that there is to see.
        waiting = self.document.result is None and self.document.live is not None
        if waiting and not self._followed and self.page is self.accuracy:
            self._followed = True
            self.open_page("Rank and ridge")
        elif self._followed and self.document.live is None:
            self._followed = False
            if self.page is self.path:
                self.open_page("Accuracy")
        super().redraw()

    def go_to(self, place: Place) -> None:
        self.open_page("Test me" if place is TRIAL_PLACE else "Accuracy")

    def _open_trial(self) -> None:
        self.open_page("Test me")
