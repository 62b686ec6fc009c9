"""Where the fills of the current run and of another differ."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QComboBox

from tcgui.gui.document import Document
from tcgui.gui.plots.chooser import SliceChooser
from tcgui.gui.plots.colours import MISSING
from tcgui.gui.plots.heatmap import Heatmap
from tcgui.gui.plots.key import Swatch
from tcgui.gui.views.compare.differences import Differences, DifferenceSheet, differences_of
from tcgui.gui.views.parts.maps import LinkedMaps
from tcgui.gui.views.parts.modes import labelled
from tcgui.gui.views.parts.page import Page
from tcgui.gui.widgets import column, label, number_text
from tcgui.workflow.dataset import Run

_UNFILLED = Swatch("not filled by both", MISSING)


class FillsPage(Page[Differences]):
    def __init__(self, document: Document) -> None:
        self.other = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents, maximumWidth=220)
        self.chooser = SliceChooser()
        super().__init__(
            document, document.runs_changed, self.other.currentIndexChanged, self.chooser.changed
        )
        self.controls = labelled("Against", self.other, "The run that the current one is compared with.")
        self.caption = label(role="muted")
        self.pooled = Heatmap(
            "Mean difference, all slices", "How far apart the two runs' fills are, over all the other modes."
        )
        self.in_slice = Heatmap("Difference in this slice", "The current run's fill less the other run's.")
        self._maps = LinkedMaps(document, (self.pooled, self.in_slice))
        self._others: list[Run] = []
        layout = column(self.caption, self.chooser, self._maps)
        layout.setStretch(2, 1)
        self.body.setLayout(layout)

    def empty_text(self) -> str:
        alone = "Complete again with other settings to see where the fills of two runs differ."
        return super().empty_text() or ("" if len(self.document.runs) > 1 else alone)

    def question(self) -> partial[Differences]:
        others = [run for run in self.document.runs if run is not self.document.run]
        if others != self._others:
            before = self._others[self.other.currentIndex()] if self._others else None
            self._others = others
            self.other.clear()
            self.other.addItems([run.name for run in others])
            self.other.setCurrentIndex(others.index(before) if before in others else len(others) - 1)
        self.chooser.set_axes(self.result.observations.axes)
        return partial(differences_of, (self.result, others[self.other.currentIndex()].result))

    def draw(self, answer: Differences) -> None:
        comparison, sheet = answer.comparison, DifferenceSheet(answer, self.chooser.slicing)
        if comparison.alignment is None:
            text = "These runs have different modes or labels, so their cells cannot be compared."
        elif len(answer.values) == 0:
            text = "No cell was filled by both runs."
        else:
            size = f"{number_text(answer.mean, 3)} {comparison.measure}".strip()
            text = f"The current run's fills differ from the other's by {size} on average."
        self.caption.setText(text)
        self._maps.show_slice(
            comparison.first.observations, sheet.slicing, (sheet.pooled, sheet.in_slice), sheet.describe
        )
        self.pooled.set_key(sheet.size_scale, _UNFILLED)
        self.in_slice.set_key(answer.scale, _UNFILLED)

    def show_selection(self) -> None:
        self.turn_chooser(self.chooser)
        super().show_selection()

    def mark(self, answer: Differences) -> None:
        self._maps.follow_selection()
