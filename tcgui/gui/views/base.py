"""What every tab has in common."""

from __future__ import annotations

from PySide6.QtCore import Qt, QTimer, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from tcgui.diagnostics.findings.finding import Place, View
from tcgui.gui.document import Document
from tcgui.gui.errors import contained
from tcgui.gui.theme import theme
from tcgui.gui.widgets import label

NO_DATA = "Open a file or a sample to begin."
TRIAL_PLACE = Place(View.VALIDATION)
"""The details of the last Test me. It is told from a finding's place by identity."""


class DocumentView(QWidget):
    """A subclass lays out `body`, and writes `empty_text` and `redraw`.

    Nothing is drawn while the view is hidden, and a burst of signals is one redraw.
    """

    def __init__(self, document: Document, *redraw_on: SignalInstance) -> None:
        super().__init__()
        self.document = document
        self.body = QWidget()
        self.placeholder = label(role="muted")
        self.placeholder.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.placeholder.setMargin(40)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.placeholder)
        self._pages.addWidget(self.body)
        self._outdated = self._selection_outdated = True
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._catch_up)
        for signal in (theme().changed, *redraw_on):
            signal.connect(self.invalidate)
        document.selection_changed.connect(self._selection_changed)

    def empty_text(self) -> str:
        """What the user should do next if there is nothing to draw, and otherwise an empty text."""
        return NO_DATA if self.document.observations is None else ""

    def redraw(self) -> None:
        """Draw the document. Called only when `empty_text` is empty."""
        raise NotImplementedError

    def show_selection(self) -> None:
        """Follow the document's selection. Called after it changes, once the view is drawn."""

    def go_to(self, place: Place) -> None:
        """Set the controls so that a finding's place is on view. A redraw follows."""

    def show_place(self, place: Place) -> None:
        self._catch_up()
        if not self.empty_text():
            self.go_to(place)
            self.invalidate()

    def invalidate(self) -> None:
        self._outdated = True
        self._timer.start()

    @contained
    def showEvent(self, _: QShowEvent) -> None:
        self._catch_up()

    def _selection_changed(self) -> None:
        self._selection_outdated = True
        self._timer.start()

    def _catch_up(self) -> None:
        if not self.isVisible():
            return
        text = self.empty_text()
        self.placeholder.setText(text)
        self._pages.setCurrentWidget(self.placeholder if text else self.body)
        if text:
            return
        if self._outdated:
            self._outdated = False
            self.redraw()
        if self._selection_outdated:
            self._selection_outdated = False
            self.show_selection()
