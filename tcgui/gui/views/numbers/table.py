"""The table of numbers, and copying from it."""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtCore import QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from tcgui.data.cells import Integers
from tcgui.gui.errors import contained
from tcgui.gui.plots.ruler import widest_label
from tcgui.gui.views.numbers.cells import CellPainter
from tcgui.gui.views.numbers.model import NumbersModel
from tcgui.gui.views.numbers.sheet import Sheet
from tcgui.gui.widgets import explain
from tcgui.gui.worker import Background
from tcgui.wording import counted

_MOST_COPIED = 1_000_000
_WIDEST_LABEL = 220
_PADDING = 16
_NARROWEST = 64


class NumbersTable(QTableView):
    told = Signal(str)
    """A sentence on how a copy went."""

    def __init__(self) -> None:
        super().__init__()
        self.setTabKeyNavigation(False)
        explain(self, "Table of the numbers", "Ctrl+C copies the selected cells.").setToolTip("")
        self.numbers = NumbersModel(self)
        self.setModel(self.numbers)
        self.setItemDelegate(CellPainter(self, self.numbers))
        self._background = Background(self)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
            # To paint a section, a header that knows the selection asks after each of its cells.
            header.setSelectionModel(QItemSelectionModel(self.numbers, header))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction("&Copy", "Ctrl+C", lambda: self.copy(labelled=False))
        self.addAction("Copy with &labels", "Ctrl+Shift+C", lambda: self.copy(labelled=True))
        for action in self.actions():
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.numbers.modelReset.connect(self._fit_labels)
        self.numbers.longest_read.connect(self._fit_number)

    def show_sheet(self, sheet: Sheet) -> None:
        self.numbers.show(sheet)
        self._fetch()

    def copy(self, *, labelled: bool) -> None:
        """Copy the selected cells, or with none selected the whole slice."""
        if (sheet := self.numbers.sheet) is None:
            return
        (top, left), selection = self.numbers.first, self.selectionModel().selection()
        boxes = [
            ((top + part.top(), top + part.bottom() + 1), (left + part.left(), left + part.right() + 1))
            for part in map(selection.at, range(selection.count()))
        ] or [((0, min(sheet.shape[0], _MOST_COPIED + 1)), (0, min(sheet.shape[1], _MOST_COPIED + 1)))]
        rows, columns = (_union([box[side] for box in boxes]) for side in (0, 1))
        if len(rows) * len(columns) > _MOST_COPIED:
            self.told.emit(f"At most {_MOST_COPIED:,} cells can be copied. Select fewer, or use Export.")
            return
        chosen = np.zeros((len(rows), len(columns)), np.bool_)
        for down, across in boxes:
            chosen[slice(*np.searchsorted(rows, down)), slice(*np.searchsorted(columns, across))] = True

        def done(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self.told.emit(f"Copied {counted(int(chosen.sum()), 'cell')}.")

        self._background.run(partial(sheet.text, rows, columns, chosen, labelled), done)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy(labelled=False)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, _: str) -> None:
        """Typing would have Qt search every row, and only those on screen are known."""

    @contained
    def paintEvent(self, event: QPaintEvent) -> None:
        self._fetch()
        super().paintEvent(event)

    def _fetch(self) -> None:
        size = self.viewport().size()
        spans = []
        for header, length in (
            (self.verticalHeader(), size.height()),
            (self.horizontalHeader(), size.width()),
        ):
            last = header.logicalIndexAt(length - 1)
            spans.append(range(max(0, header.logicalIndexAt(0)), header.count() if last < 0 else last + 1))
        self.numbers.fetch(*spans)

    def _fit_labels(self) -> None:
        sheet = self.numbers.sheet
        assert sheet is not None
        down, across = (
            min(widest_label(sheet.observations.axes[mode], self.fontMetrics()), _WIDEST_LABEL) + _PADDING
            for mode in (sheet.slicing.rows, sheet.slicing.columns)
        )
        self.verticalHeader().setFixedWidth(max(down, 36))
        self.horizontalHeader().setDefaultSectionSize(max(across, _NARROWEST))

    def _fit_number(self, text: str) -> None:
        """Columns only grow, so that they keep still while the user scrolls and steps."""
        needed = self.fontMetrics().horizontalAdvance(text) + _PADDING
        if needed > self.horizontalHeader().defaultSectionSize():
            self.horizontalHeader().setDefaultSectionSize(needed)


def _union(spans: list[tuple[int, int]]) -> Integers:
    flags = np.zeros(max(end for _, end in spans), np.bool_)
    for start, end in spans:
        flags[start:end] = True
    return np.flatnonzero(flags)
