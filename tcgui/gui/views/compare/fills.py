"""Where the fills of the current run and of another differ."""

from __future__ import annotations

from functools import partial

from tcgui.gui.document import Document
from tcgui.gui.maps.heatmap import Heatmap
from tcgui.gui.maps.slice_chooser import SliceChooser
from tcgui.gui.plots.colours import MISSING
from tcgui.gui.plots.key import Swatch
from tcgui.gui.views.compare.differences import Differences, DifferenceSheet, differences_of
from tcgui.gui.views.parts.choices import NamedChoice
from tcgui.gui.views.parts.maps import LinkedMaps
from tcgui.gui.views.parts.page import Page
from tcgui.gui.widgets import column, label
from tcgui.wording import number_text

_UNFILLED = Swatch("not filled by both", MISSING)


class FillsPage(Page[Differences]):
    def __init__(self, document: Document) -> None:
        self.other = NamedChoice("Against", "The run that the current one is compared with.")
        self.chooser = SliceChooser()
        super().__init__(
            document, document.runs_changed, self.other.currentIndexChanged, self.chooser.changed
        )
        self.caption = label(role="muted")
        self.pooled = Heatmap(
            "Mean difference, all slices", "How far apart the two runs' fills are, over all the other modes."
        )
        self.in_slice = Heatmap("Difference in this slice", "The current run's fill less the other run's.")
        self._maps = LinkedMaps(document, (self.pooled, self.in_slice))
        layout = column(self.caption, self.chooser, self._maps)
        layout.setStretch(2, 1)
        self.body.setLayout(layout)

    def empty_text(self) -> str:
        alone = "Complete again with other settings to see where the fills of two runs differ."
        return super().empty_text() or ("" if len(self.document.runs) > 1 else alone)

    def question(self) -> partial[Differences]:
        others = [run for run in self.document.runs if run is not self.document.run]
        chosen = self.other.offer([run.name for run in others], len(others) - 1)
        self.chooser.set_axes(self.result.observations.axes)
        return partial(differences_of, (self.result, others[chosen].result))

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
