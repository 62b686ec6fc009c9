"""Dialogs that label the indices of a mode, or drop some."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QPlainTextEdit, QTableView, QWidget

from tcgui.data.axis import Axis
from tcgui.data.cells import Integers
from tcgui.data.edits import AttachLabels, DropIndices, Edit
from tcgui.gui.dialogs.edit import EditDialog
from tcgui.gui.document import Document
from tcgui.gui.fields import NumberField
from tcgui.gui.labelling import likely_labels, vectors_for
from tcgui.gui.widgets import choice, explain

_TYPED, _STEPS = ("typed",), ("steps",)
_ROOT = QModelIndex()


class LabelsDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document, mode: int | None = None) -> None:
        purpose = "Give each index of a mode its name, time or wavelength."
        super().__init__(parent, document, "Attach labels", purpose, "Attach")
        assert document.dataset is not None
        self._vectors = document.dataset.source.vectors
        if mode is None:
            unlabelled = [axis.labels is None for axis in self.observations.axes]
            likely = (mode for mode, _ in likely_labels(self.observations, self._vectors))
            mode = next(likely, unlabelled.index(max(unlabelled)))
        self.mode = self.mode_choice("Mode", "The mode to label.", mode)
        self.source = self.form.add(
            "Take them from", choice(), "Vectors in the file that have the right length."
        )
        self.typed = self.form.add("Labels", QPlainTextEdit(tabChangesFocus=True), "One label to a line.")
        self.typed.setMaximumHeight(100)
        self.start = self.form.add("First", NumberField(1), "The label of the first index.")
        self.step = self.form.add("Step", NumberField(1), "The difference from one label to the next.")
        self.mode.currentIndexChanged.connect(self._follow_mode)
        self.source.currentIndexChanged.connect(self._follow_source)
        texts = (self.typed, self.start, self.step)
        self.refresh_on(self.source.currentIndexChanged, *(field.textChanged for field in texts))
        self._follow_mode()

    def edit(self) -> Edit | None:
        axis, source = self.axis_of(self.mode), self.source.value
        if isinstance(source, str):
            return AttachLabels.of(axis, vectors_for(axis, self._vectors)[source])
        if source is _STEPS:
            return AttachLabels.of(
                axis, (self.start.required() + self.step.required() * np.arange(axis.size)).round(12)
            )
        # A row copied from a spreadsheet is separated by tabs, and a column by line ends.
        texts = [line.strip() for line in self.typed.toPlainText().strip().replace("\t", "\n").splitlines()]
        return AttachLabels.of(axis, _as_typed(texts)) if texts else None

    def modes_to_preview(self) -> tuple[int, int]:
        return int(self.mode.currentIndex() == 0), self.mode.currentIndex()

    def _follow_mode(self) -> None:
        axis = self.axis_of(self.mode)
        self.typed.setPlaceholderText(f"Type or paste {axis.size:,} labels, one to a line")
        vectors = vectors_for(axis, self._vectors)
        beside = [(f"{name} ({each[0]} to {each[-1]})", name) for name, each in vectors.items()]
        self.source.offer(
            [*beside, ("A list that I type or paste", _TYPED), ("Evenly spaced numbers", _STEPS)]
        )

    def _follow_source(self) -> None:
        for field, source in ((self.typed, _TYPED), (self.start, _STEPS), (self.step, _STEPS)):
            self.form.setRowVisible(field, self.source.value is source)


def _as_typed(texts: list[str]) -> NDArray[Any]:
    """Numbers or dates where that loses nothing of how they were typed, as it would for `007`."""
    labels = np.array(texts)
    for kind in (np.float64, np.dtype("M8")):
        try:
            typed = labels.astype(kind)
        except ValueError:
            continue
        shown = Axis("", len(typed), typed).texts
        if np.isfinite(typed).all() and ((shown == labels) | (shown == np.strings.add(labels, ".0"))).all():
            return typed
    return labels


class _IndexTable(QAbstractTableModel):
    """A mode's labels and counts, made only for the rows on screen."""

    def __init__(self, parent: QWidget, axis: Axis, counts: Integers) -> None:
        super().__init__(parent)
        self._axis, self._counts = axis, counts
        self.order: Integers = np.arange(axis.size)

    def rowCount(self, parent: QModelIndex | QPersistentModelIndex = _ROOT) -> int:
        return self._axis.size

    def columnCount(self, parent: QModelIndex | QPersistentModelIndex = _ROOT) -> int:
        return 2

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        shown = role == Qt.ItemDataRole.DisplayRole and orientation is Qt.Orientation.Horizontal
        return (self._axis.name, "Observations")[section] if shown else None

    def data(self, index: QModelIndex | QPersistentModelIndex, role: int = 0) -> str | None:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        at = int(self.order[index.row()])
        return f"{self._counts[at]:,}" if index.column() else self._axis.label(at)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        rising = np.argsort(self._counts, kind="stable") if column == 1 else np.arange(self._axis.size)
        self.order = rising if order is Qt.SortOrder.AscendingOrder else rising[::-1]
        self.endResetModel()


class DropDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document, mode: int = 0) -> None:
        super().__init__(
            parent, document, "Drop indices", "Remove whole slices, such as an outlying sample.", "Drop"
        )
        self.mode = self.mode_choice("Mode", "The mode to drop indices from.", mode)
        self.table = QTableView(showGrid=False)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        explain(self.table, "Indices", "Choose the ones to drop: drag, or hold Ctrl or Shift, for several.")
        self.table.setTabKeyNavigation(False)
        self.table.setFixedHeight(170)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.table.setSortingEnabled(True)
        self.form.addRow(self.table)
        self.mode.currentIndexChanged.connect(self._follow_mode)
        self._follow_mode()

    def edit(self) -> Edit | None:
        spans = self.table.selectionModel().selection().toList()
        chosen = [self._model.order[span.top() : span.bottom() + 1] for span in spans]
        return DropIndices.of(self.axis_of(self.mode), np.unique(np.concatenate(chosen))) if chosen else None

    def _follow_mode(self) -> None:
        mode = self.mode.currentIndex()
        self._model = _IndexTable(self, self.axis_of(self.mode), self.observations.counts[mode])
        self.table.setModel(self._model)
        self.table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        self.refresh_on(self.table.selectionModel().selectionChanged, self._model.modelReset)
        if self.selection is not None:
            self.table.selectRow(self.selection[mode])
