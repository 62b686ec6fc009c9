"""A sortable table of arrays, which words only the rows on screen."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from tcgui.data.cells import Integers
from tcgui.gui.errors import contained
from tcgui.gui.views.parts.columns import Column, spreadsheet_text
from tcgui.gui.widgets import explain, tooltip
from tcgui.gui.worker import Background

_NARROWEST_SHORTENED = 90
_MOST_SNUG_ROWS = 7
_ROLE, _ALIGN = Qt.ItemDataRole, Qt.AlignmentFlag
_DISPLAY, _TOOLTIP, _ALIGNMENT = map(int, (_ROLE.DisplayRole, _ROLE.ToolTipRole, _ROLE.TextAlignmentRole))
_ALIGNMENTS = (_ALIGN.AlignRight | _ALIGN.AlignVCenter, _ALIGN.AlignLeft | _ALIGN.AlignVCenter)
_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.columns: Sequence[Column] = ()
        self.order: Integers = np.arange(0)

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    @contained
    def data(self, index: _Index, role: int = _DISPLAY) -> object:
        column = self.columns[index.column()]
        if role == _DISPLAY or (role == _TOOLTIP and column.words):
            text = column.text(column.values[self.order[index.row()]])
            return text if role == _DISPLAY else text and tooltip(text)
        return _ALIGNMENTS[column.words] if role == _ALIGNMENT else None

    @contained
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> object:
        if orientation is Qt.Orientation.Vertical or section >= len(self.columns):
            return None
        column = self.columns[section]
        roles = {_DISPLAY: column.name, _TOOLTIP: tooltip(column.help), _ALIGNMENT: _ALIGNMENTS[column.words]}
        return roles.get(role)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self.order = np.arange(len(self.columns[0].values) if self.columns else 0)
        if 0 <= column < len(self.columns):
            values = self.columns[column].values
            ranks = np.unique(values, return_inverse=True)[1]
            # Unknown values come last either way.
            unknown = values != values
            self.order = np.lexsort((ranks if order is Qt.SortOrder.AscendingOrder else -ranks, unknown))
        self.endResetModel()


class Table(QTableView):
    """Rows are known by their place in the columns as given, however they are sorted."""

    picked = Signal(int)

    def __init__(self, name: str, sentence: str, *, snug: bool = False) -> None:
        """A `snug` table is no taller than its rows."""
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        explain(self, name, sentence).setToolTip("")
        self._model = _Model(self)
        self._marked: int | None = None
        self._snug, self._fresh = snug, True
        self.setModel(self._model)
        self.setStyleSheet("QTableView::item { padding: 0 3px; }")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self._model.modelReset.connect(self._mark_again)
        self.selectionModel().selectionChanged.connect(self._chosen)
        self._background = Background(self)
        copy = self.addAction("&Copy table")
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self._copy)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def show_columns(self, columns: Sequence[Column]) -> None:
        header = self.horizontalHeader()
        self._model.columns, self._marked, self._fresh = columns, None, True
        self._model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        if self._snug and columns:
            rows = min(self._model.rowCount(), _MOST_SNUG_ROWS)
            self.setFixedHeight(header.sizeHint().height() + rows * self.rowHeight(0) + 14)
        self._fit_columns()

    def text(self, row: int, name: str) -> str:
        """What a row on screen says in the column of that name."""
        column = [each.name for each in self._model.columns].index(name)
        return str(self._model.index(row, column).data())

    def mark(self, row: int | None) -> None:
        self._marked = row
        places = np.flatnonzero(self._model.order == row)
        if len(places):
            self.selectRow(int(places[0]))
        else:
            self.clearSelection()
        if self._fresh and not self._snug:
            # The first rows are what the table is for, wherever the selection happens to be.
            self.scrollToTop()
        self._fresh = False

    @contained
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        """Each gets what its first rows need, and a share of the rest. The widest gives way if it must."""
        measure, widths = self.fontMetrics().horizontalAdvance, []
        for column in self._model.columns:
            texts = [measure(column.text(value)) for value in column.values[:30]]
            widths.append(max([measure(column.name) + 4, *texts]) + 16)
        spare = self.viewport().width() - sum(widths)
        if spare < 0 and widths:
            widest = int(np.argmax(widths))
            widths[widest] = max(widths[widest] + spare, min(widths[widest], _NARROWEST_SHORTENED))
        for number, width in enumerate(widths):
            self.setColumnWidth(number, width + max(spare, 0) // len(widths))

    def _copy(self) -> None:
        work = partial(spreadsheet_text, self._model.columns, self._model.order)
        self._background.run(work, QGuiApplication.clipboard().setText)

    def _mark_again(self) -> None:
        if self._marked is not None:
            self._fresh = True
            self.mark(self._marked)

    def _chosen(self) -> None:
        rows = self.selectionModel().selectedRows()
        if rows and (row := int(self._model.order[rows[0].row()])) != self._marked:
            self._marked = row
            self.picked.emit(row)
