"""The Result tab: the completed data, and how far to trust each cell."""

from __future__ import annotations

from functools import partial

import numpy as np

from tcgui.completion.result import Result
from tcgui.diagnostics.findings.finding import Place
from tcgui.gui.document import Document
from tcgui.gui.maps.slice_chooser import SliceChooser
from tcgui.gui.views.parts.choices import ModeChoice
from tcgui.gui.views.parts.page import PagedView
from tcgui.gui.views.result.series import SeriesPage
from tcgui.gui.views.result.slices import SlicesPage, TrustPage
from tcgui.gui.views.result.support import SupportPage
from tcgui.gui.worker import Background
from tcgui.workflow.thinning import sample_of, some_holes

_HOLES_TRIED = 500


def _typical_fill(result: Result) -> list[int] | None:
    holes = some_holes(result.observations)
    holes = holes[sample_of(len(holes), _HOLES_TRIED)]
    values = result.at(holes).values
    by_size = np.argsort(values)[: np.count_nonzero(np.isfinite(values))]
    return holes[by_size[len(by_size) // 2]].tolist() if len(by_size) else None


class ResultView(PagedView):
    gain = "the completed data and how far to trust each cell"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.chooser, self.mode = SliceChooser(), ModeChoice("Mode", "The mode whose indices are listed.")
        self.slices, self.trust = SlicesPage(document, self.chooser), TrustPage(document, self.chooser)
        self.series, self.support = SeriesPage(document), SupportPage(document, self.mode)
        self.set_pages(
            ("Slices", self.slices, "One slice as observed, as completed, and its residuals."),
            ("Trust", self.trust, "The status of each cell, and the width of its interval."),
            ("Series", self.series, "One fibre, or several in a row, with the fills and their band."),
            ("Support", self.support, "Which indices have weak or undetermined cells."),
        )
        self.header.addWidget(self.mode.labelled)
        self.top.addWidget(self.chooser)
        self._background = Background(self)

    def select_a_fill(self) -> None:
        """Unless the user has chosen a cell. The first slice may have no hole, and so nothing new to see."""
        result = self.slices.result

        def select(cell: list[int] | None) -> None:
            if self.document.selection is None and self.document.result is result:
                self.document.select(cell, result.observations)

        self._background.run(partial(_typical_fill, result), select)

    def summary_text(self) -> str:
        result, report, live = self.slices.result, self.document.report, self.document.live
        if live is not None and live.result is not None:
            return f"A first result, which is still being improved. {result.method}"
        if report is not None and not report.missing and result.observations is self.document.observations:
            return f"The data have no holes to fill. Test me, in Pattern, makes some. {result.method}"
        return result.method

    def redraw(self) -> None:
        super().redraw()
        self.chooser.setVisible(self.page in (self.slices, self.trust))
        self.mode.labelled.setVisible(self.page is self.support)

    def show_selection(self) -> None:
        self.slices.turn_chooser(self.chooser)

    def go_to(self, place: Place) -> None:
        self.open_page("Trust")
        self.slices.turn_chooser(self.chooser)
        if place.modes and max(place.modes) < self.slices.result.observations.ndim:
            self.chooser.show_modes(*place.modes[:2])
            self.chooser.changed.emit()
