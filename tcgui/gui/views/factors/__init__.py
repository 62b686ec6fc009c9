"""The Factors tab: the components of the CP model, and the rows that dominate them."""

from __future__ import annotations

from tcgui.diagnostics.findings.finding import Place
from tcgui.gui.document import Document
from tcgui.gui.views.factors.components import ComponentsPage
from tcgui.gui.views.factors.outliers import OutliersPage
from tcgui.gui.views.factors.rows import RowsPage
from tcgui.gui.views.parts.choices import ModeChoice
from tcgui.gui.views.parts.page import PagedView
from tcgui.gui.views.parts.wording import model_text


class FactorsView(PagedView):
    gain = "the components of the model and the rows that dominate them"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.mode = ModeChoice("Mode", "The mode whose indices are shown.")
        self.components = ComponentsPage(document)
        self.rows, self.outliers = RowsPage(document, self.mode), OutliersPage(document, self.mode)
        self.set_pages(
            ("Components", self.components, "Each component along every mode."),
            ("Rows", self.rows, "The size, leverage, conditioning and observations of each index."),
            ("Outliers", self.outliers, "Indices that fit badly or steer the model, to drop."),
        )
        self.header.addWidget(self.components.shown.labelled)
        self.header.addWidget(self.mode.labelled)

    def summary_text(self) -> str:
        return model_text(self.components.result)

    def redraw(self) -> None:
        super().redraw()
        of_all_modes = self.page is self.components
        self.components.shown.labelled.setVisible(of_all_modes)
        self.mode.labelled.setVisible(not of_all_modes)

    def go_to(self, place: Place) -> None:
        self.open_page("Rows" if place.modes else "Components")
        self.mode.follow(self.components.result.observations)
        if place.modes and place.modes[0] < self.mode.count():
            self.mode.setCurrentIndex(place.modes[0])
