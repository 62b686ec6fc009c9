"""What can be done with a region or band that has been dragged on the map."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QDoubleSpinBox, QFrame, QPushButton

from tcgui.data.edits import MarkNotApplicable, SetAside
from tcgui.gui.document import Document
from tcgui.gui.errors import error_text
from tcgui.gui.maps.dragging import DraggingMap, Stripe
from tcgui.gui.maps.shading import Shading
from tcgui.gui.plots.controls import Line
from tcgui.gui.views.pattern.outline import Outlined
from tcgui.gui.widgets import STRETCH, button, column, explain, frame, label, row
from tcgui.gui.worker import Background
from tcgui.wording import counted

_HINTS = {
    "Region": "Drag a region to test the fills on it, set it aside or zoom to it.",
    "Band": "Drag along the middle of a diagonal band, such as a line of scatter.",
    "Pan": "Drag to move the map. Scroll to zoom, and double-click to see everything.",
}


class AreaBar(QFrame):
    """It keeps its height with nothing outlined, so that the map does not move under the pointer."""

    def __init__(self, document: Document, dragging: DraggingMap) -> None:
        super().__init__()
        self.setAccessibleName("Outlined cells")
        self._document, self._map = document, dragging
        self._shading: Shading | None = None
        self._outlined: Outlined | None = None
        self._counting, self._asking = Background(self), Background(self)
        self.summary = Line()
        self.slope = self._field("Slope", "1 for first-order scatter; 2 or 0.5 for second-order.", -1e12)
        self.band_width = self._field("Width", "How wide the band is, in the labels of the rows.", 1e-3)
        self._band_fields = frame(
            row(label("Slope", "muted"), self.slope, label("Width", "muted"), self.band_width)
        )
        self.test = self._button(
            "Test me",
            "Hide these observations, refill them, and see the error. Your data do not change.",
            self._test,
            "primary",
        )
        self.set_aside = self._button(
            "Set aside", "These observations become holes, and get filled.", partial(self._edit, SetAside)
        )
        self.not_applicable = self._button(
            "Not applicable",
            "These cells are neither fitted nor filled.",
            partial(self._edit, MarkNotApplicable),
        )
        self.zoom = self._button("Zoom", "Fill the map with this region.", dragging.zoom_to_outline)
        self.dismiss = self._button("Clear", "Remove the outline (Esc).", lambda: dragging.set_outline(None))
        self._buttons = self.test, self.set_aside, self.not_applicable, self.zoom, self.dismiss
        self.setLayout(column(self.summary, row(*self._buttons, STRETCH, self._band_fields)))
        dragging.outlined.connect(self.refresh)

    def follow(self, shading: Shading | None) -> None:
        self._shading = shading
        if shading is None:
            self._asking.cancel()
        if shading is None or not isinstance(self._map.outline, Stripe):
            self.refresh()

    def refresh(self) -> None:
        outline, self._outlined = self._map.outline, None
        self._counting.cancel()
        self._band_fields.setVisible(isinstance(outline, Stripe))
        self.zoom.setVisible(not isinstance(outline, Stripe))
        for each in self._buttons:
            each.setEnabled(outline is not None and each in (self.zoom, self.dismiss))
        if outline is None or self._shading is None:
            self.summary.say(_HINTS[self._map.tool])
            return
        if isinstance(outline, Stripe):
            for field, value in ((self.slope, outline.slope), (self.band_width, outline.width)):
                field.blockSignals(True)
                field.setValue(value)
                field.setSingleStep(10 ** np.floor(np.log10(abs(value) or 1) - 0.5))
                field.blockSignals(False)
        self._outlined = Outlined(outline, self._shading)
        self._counting.run(self._outlined.summary, self._offer)

    def _offer(self, summary: tuple[int, str]) -> None:
        observed, place = summary
        self.summary.say(f"{counted(observed, 'observation')} in {place}")
        self.test.setEnabled(observed > 0)
        self.set_aside.setEnabled(observed > 0)
        self.not_applicable.setEnabled(True)

    def _test(self) -> None:
        if self._outlined is not None:
            self._asking.run(self._outlined.region, self._document.request_trial, self._refuse)

    def _edit(self, kind: type[SetAside | MarkNotApplicable]) -> None:
        if self._outlined is not None:
            self._asking.run(
                self._outlined.area, lambda area: self._document.request_edit(kind(area)), self._refuse
            )

    def _refuse(self, error: Exception) -> None:
        self.summary.say(error_text(error))

    def _reshape(self) -> None:
        if isinstance(outline := self._map.outline, Stripe):
            self._map.set_outline(replace(outline, slope=self.slope.value(), width=self.band_width.value()))

    def _field(self, name: str, sentence: str, least: float) -> QDoubleSpinBox:
        field = QDoubleSpinBox(decimals=3, minimum=least, maximum=1e18)
        field.setKeyboardTracking(False)
        field.setFixedWidth(84)
        field.valueChanged.connect(self._reshape)
        return explain(field, f"{name} of the band", sentence)

    def _button(self, text: str, sentence: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
        return explain(button(text, clicked, role), text, sentence)
