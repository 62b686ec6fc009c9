"""The two pages of maps: the numbers of a slice, and how far to trust them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from tcgui.completion.status import STATUS_NAMES, Status
from tcgui.gui.document import Document
from tcgui.gui.maps.heatmap import Heatmap
from tcgui.gui.maps.slice_chooser import SliceChooser
from tcgui.gui.plots.colours import OBSERVED, STATUS_COLOURS
from tcgui.gui.plots.key import MISSING_SWATCH, NOT_APPLICABLE_SWATCH, Swatch
from tcgui.gui.views.parts.maps import LinkedMaps
from tcgui.gui.views.parts.page import Page
from tcgui.gui.views.result.fibre import FibrePanel, Stretch
from tcgui.gui.views.result.scales import Scales, quantity_of, scales_of
from tcgui.gui.views.result.sheet import Sheet
from tcgui.gui.widgets import column


class _MapsPage(Page[Scales]):
    """Maps of the chosen slice, and under them its selected row as a line."""

    def __init__(self, document: Document, chooser: SliceChooser, maps: Sequence[Heatmap]) -> None:
        super().__init__(document, chooser.changed)
        self._chooser, self._maps = chooser, LinkedMaps(document, maps)
        self.fibre = FibrePanel(document, self._selected_row, chooser.changed, document.selection_changed)
        layout = column(self._maps, self.fibre)
        layout.setStretch(0, 9)
        layout.setStretch(1, 5)
        self.body.setLayout(layout)

    def question(self) -> partial[Scales]:
        self._chooser.set_axes(self.result.observations.axes)
        return partial(scales_of, self.result, quantity_of(self.result, self._chooser.slicing))

    def mark(self, answer: Scales) -> None:
        self._maps.follow_selection()

    def _selected_row(self) -> Stretch:
        observations = self.result.observations
        self._chooser.set_axes(observations.axes)
        slicing = self._chooser.slicing
        cell = self.selection(observations) or (0,) * observations.ndim
        return Stretch(slicing.cell(cell[slicing.rows], cell[slicing.columns]), slicing.columns)


class SlicesPage(_MapsPage):
    def __init__(self, document: Document, chooser: SliceChooser) -> None:
        self.observed = Heatmap("Observed", "The measurements in this slice. Holes are grey.")
        self.completed = Heatmap(
            "Completed", "The measurements and the fills, which are hatched. Undetermined cells stay grey."
        )
        self.residuals = Heatmap(
            "Residual of the CP model",
            "Each measurement less the CP model. Stripes or patches are structure that it misses.",
        )
        super().__init__(document, chooser, (self.observed, self.completed, self.residuals))

    def draw(self, answer: Scales) -> None:
        sheet, observations = Sheet(answer, self._chooser.slicing), answer.result.observations
        self._maps.show_slice(
            observations, sheet.slicing, (sheet.observed, sheet.completed, sheet.residuals), sheet.describe
        )
        self.observed.set_key(answer.values)
        self.completed.frame.shared_key = (answer.values,)
        self.residuals.set_key(answer.residuals)
        excluded = [NOT_APPLICABLE_SWATCH] if observations.excluded else []
        self.completed.set_key(Swatch("filled", OBSERVED, "hatch"), MISSING_SWATCH, *excluded)


class TrustPage(_MapsPage):
    def __init__(self, document: Document, chooser: SliceChooser) -> None:
        self.statuses = Heatmap(
            "Status",
            "Supported fills are fixed by the observations, weak ones are doubtful, and undetermined cells "
            "stay missing. Click a cell for the reason.",
        )
        self.widths = Heatmap(
            "Interval width", "The width of each fill's 90% interval. Measured cells are left blank."
        )
        super().__init__(document, chooser, (self.statuses, self.widths))

    def draw(self, answer: Scales) -> None:
        sheet, observations = Sheet(answer, self._chooser.slicing), answer.result.observations
        self._maps.show_slice(observations, sheet.slicing, (sheet.statuses, sheet.widths), sheet.describe)
        possible = [status for status in Status if status != Status.EXCLUDED or observations.excluded]
        self.statuses.set_key(*(Swatch(STATUS_NAMES[status], STATUS_COLOURS[status]) for status in possible))
        self.widths.set_key(answer.widths, Swatch("no interval", MISSING_SWATCH.colour))
