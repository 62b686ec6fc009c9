"""The selected cell: its labels, value, interval, status and the reason for it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSize
from PySide6.QtWidgets import QWidget

from tcgui.completion.result import Result
from tcgui.completion.status import STATUS_NAMES, Reason, Status
from tcgui.data.observations import Observations
from tcgui.gui.document import Cell, Document
from tcgui.gui.widgets import STRETCH, Form, column, empty_out, label, restyle, scrolling
from tcgui.gui.worker import Background
from tcgui.wording import number_text

_STATUS_HELP = (
    "Observed cells were measured. Supported fills are fixed by the observations, and weak ones are "
    "doubtful. Cells that are undetermined or not applicable stay missing."
)
_MOST_LINES = 14
_ROLES = {Status.WEAK: "warning", Status.UNDETERMINED: "error"}


@dataclass(frozen=True)
class _Answer:
    place: str
    reason: Reason | None
    """None for a hole that no run has filled."""
    value: float
    lower: float = np.nan
    upper: float = np.nan


def _answer(observations: Observations, cell: Cell, result: Result | None) -> _Answer:
    cells = np.array([cell])
    place = observations.describe(cell)
    if result is not None:
        found = result.at(cells)
        return _Answer(place, Reason(found.reason[0]), found.values[0], found.lower[0], found.upper[0])
    value = observations.at(cells)[0]
    if observations.is_excluded(cells)[0]:
        return _Answer(place, Reason.NOT_APPLICABLE, value)
    return _Answer(place, None if np.isnan(value) else Reason.MEASURED, value)


class CellPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__(accessibleName="Selected cell")
        self._document = document
        self._background = Background(self)
        self._place = label(role="heading")
        self._facts = Form()
        self._facts.setVerticalSpacing(2)
        self._reason = label(role="muted")
        self._content = content = column(self._place, self._facts, self._reason, STRETCH)
        content.setContentsMargins(10, 2, 10, 6)
        self._area = scrolling(content)
        self.setLayout(column(self._area))
        self._area.viewport().installEventFilter(self)
        document.selection_changed.connect(self._ask)
        document.result_changed.connect(self._ask)
        self._ask()

    def sizeHint(self) -> QSize:
        return QSize(200, 9 * self.fontMetrics().height())

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        """Grow with the text, since the reason comes last and would be the part cut off."""
        if event.type() is QEvent.Type.LayoutRequest:
            needed = self._content.totalHeightForWidth(self._area.viewport().width())
            self.setMinimumHeight(min(needed, _MOST_LINES * self.fontMetrics().height()))
        return False

    def _ask(self) -> None:
        document = self._document
        run, result, cell = document.run, document.result, document.selection
        # A stale run answers only for a cell that the edited data no longer have.
        if run is not None and document.is_stale(run) and cell is not None:
            result = None
        within = document.observations if result is None else result.observations
        if within is None or (cell := document.selection_in(within)) is None:
            self._background.cancel()
            self._show(None)
        else:
            self._background.run(lambda: _answer(within, cell, result), self._show)

    def _show(self, answer: _Answer | None) -> None:
        empty_out(self._facts)
        self._place.setVisible(answer is not None)
        if answer is None:
            self._reason.setText("Click a cell in any view to see its value and how far to trust it.")
            return
        self._place.setText(answer.place)
        value = "missing" if np.isnan(answer.value) else number_text(answer.value, 6)
        self._facts.add_fact("Value", value, "The measurement, or the estimate that fills the hole.")
        if answer.reason is None:
            self._reason.setText("Not measured. Complete the data to fill it.")
            return
        status = answer.reason.status
        if status in (Status.SUPPORTED, Status.WEAK):
            bounds = f"{number_text(answer.lower)} to {number_text(answer.upper)}"
            self._facts.add_fact(
                "90% interval",
                "no estimate" if np.isnan(answer.lower) else bounds,
                "A new measurement of this cell should fall in here nine times out of ten.",
            )
        restyle(
            self._facts.add_fact("Status", STATUS_NAMES[status], _STATUS_HELP), "role", _ROLES.get(status, "")
        )
        self._reason.setText(answer.reason.explanation)
