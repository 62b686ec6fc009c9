"""The Compare tab: runs side by side."""

from __future__ import annotations

from tcgui.gui.document import Document
from tcgui.gui.views.compare.fills import FillsPage
from tcgui.gui.views.compare.runs import RunsPage
from tcgui.gui.views.compare.starts import StartsPage
from tcgui.gui.views.parts.page import PagedView


class CompareView(PagedView):
    def __init__(self, document: Document) -> None:
        super().__init__(document, document.runs_changed)
        self.runs, self.fills, self.starts = RunsPage(document), FillsPage(document), StartsPage(document)
        self.set_pages(
            ("Runs", self.runs, "The error, rank and factor match of every run."),
            ("Fills", self.fills, "Where the fills of two runs differ."),
            ("Starts", self.starts, "Whether the starts of this run found the same components."),
        )
        self.header.addWidget(self.fills.other.labelled)

    def empty_text(self) -> str:
        if self.document.observations is None or self.document.runs:
            return super().empty_text()
        return "Press Complete, then again with other settings, to see the runs side by side."

    def redraw(self) -> None:
        super().redraw()
        self.fills.other.labelled.setVisible(self.page is self.fills and len(self.document.runs) > 1)
