"""A view of a result is a row of pages. Each asks the worker one question, and draws the answer."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Generic, TypeVar

from PySide6.QtCore import Qt, SignalInstance
from PySide6.QtWidgets import QStackedWidget

from tcgui.data.observations import Observations
from tcgui.gui.document import Cell, Document
from tcgui.gui.maps.slice_chooser import SliceChooser
from tcgui.gui.plots.controls import Switch
from tcgui.gui.plots.plot import Plot
from tcgui.gui.views.base import DocumentView
from tcgui.gui.views.parts.table import Table
from tcgui.gui.widgets import STRETCH, column, label, row
from tcgui.gui.worker import Background

if TYPE_CHECKING:
    from tcgui.completion.result import Result

Answer = TypeVar("Answer")


def next_step(document: Document, gain: str) -> str:
    """What to do for a result, which would give the user `gain`."""
    if document.live is not None:
        return f"Completing. You will see {gain} here as soon as there is a first result."
    return f"Press Complete to see {gain}."


class Page(DocumentView, Generic[Answer]):
    """A subclass writes `question` and `draw`. An answer is kept for as long as its question stands."""

    gain = ""

    def __init__(self, document: Document, *redraw_on: SignalInstance) -> None:
        super().__init__(document, document.result_changed, *redraw_on)
        self._background = Background(self)
        self._asked: tuple[object, ...] | None = None
        self.answer: Answer | None = None
        document.live_changed.connect(self._follow_live)
        document.observations_changed.connect(self._forget)

    @property
    def result(self) -> Result:
        result = self.document.result
        assert result is not None
        return result

    def question(self) -> partial[Answer]:
        """The calculation to run off the GUI thread. Its first argument is what the page is about."""
        raise NotImplementedError

    def draw(self, answer: Answer) -> None:
        raise NotImplementedError

    def mark(self, answer: Answer) -> None:
        """Show the document's selection."""

    def empty_text(self) -> str:
        waiting = "" if self.document.result is not None else next_step(self.document, self.gain)
        return super().empty_text() or waiting

    def redraw(self) -> None:
        question = self.question()
        asked = question.args
        if asked == self._asked:
            if self.answer is not None:
                self._deliver(self.answer)
            return
        # Stepping through one result keeps the last picture up; another result's must not linger.
        if self._asked is None or asked[0] != self._asked[0]:
            self.wipe()
        self._asked, self.answer = asked, None
        self._background.run(question, self._deliver)

    def turn_chooser(self, chooser: SliceChooser) -> None:
        """Bring the slice through the selected cell on view."""
        observations = self.result.observations
        chooser.set_axes(observations.axes)
        cell = self.selection(observations)
        if cell is not None and chooser.slicing.place(cell) is None:
            chooser.show_cell(cell)
            chooser.changed.emit()

    def show_selection(self) -> None:
        if self.answer is not None:
            self.mark(self.answer)

    def wipe(self) -> None:
        inner = self.findChildren(Page)
        for plot in self.findChildren(Plot):
            if not any(page.isAncestorOf(plot) for page in inner):
                plot.clear()
                plot.set_message("Working…")
        for table in self.findChildren(Table):
            table.show_columns(())

    def select(self, observations: Observations, cell: Sequence[int | None]) -> None:
        self.document.select(cell, observations)

    def select_index(self, observations: Observations, mode: int, index: int) -> None:
        self.select(observations, [index if each == mode else None for each in range(observations.ndim)])

    def selection(self, observations: Observations) -> Cell | None:
        return self.document.selection_in(observations)

    def _deliver(self, answer: Answer) -> None:
        self.answer = answer
        self.draw(answer)
        self.mark(answer)

    def _follow_live(self) -> None:
        if self.document.result is None:
            self.invalidate()

    def _forget(self) -> None:
        self._background.cancel()
        self._asked = self.answer = None
        self.wipe()
        self.invalidate()


class PagedView(DocumentView):
    """A subclass sets its pages, and may say something about the whole result under their buttons."""

    gain = ""

    def __init__(self, document: Document, *redraw_on: SignalInstance) -> None:
        super().__init__(document, document.result_changed, document.live_changed, *redraw_on)
        self.summary = label(role="muted")
        self.summary.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._stack, self.header = QStackedWidget(), row(STRETCH)
        self.top = column(self.header, self.summary)
        layout = column(self.top, self._stack, margin=8)
        layout.setStretch(1, 1)
        self.body.setLayout(layout)

    def set_pages(self, *pages: tuple[str, DocumentView, str]) -> None:
        """Each is its name, the page and a sentence of help."""
        self.pages = {name: page for name, page, _ in pages}
        self.switch = Switch("Pages", {name: sentence for name, _, sentence in pages})
        self.switch.switched.connect(self._turn)
        self.header.insertWidget(0, self.switch)
        for page in self.pages.values():
            self._stack.addWidget(page)

    @property
    def page(self) -> DocumentView:
        return self.pages[self.switch.value]

    def open_page(self, name: str) -> None:
        self.switch[name].setChecked(True)

    def summary_text(self) -> str:
        return ""

    def has_content(self) -> bool:
        return self.document.result is not None

    def empty_text(self) -> str:
        return super().empty_text() or ("" if self.has_content() else next_step(self.document, self.gain))

    def redraw(self) -> None:
        self.summary.setText(self.summary_text())
        self.summary.setVisible(bool(self.summary.text()))

    def _turn(self) -> None:
        self._stack.setCurrentWidget(self.page)
        self.invalidate()
