"""The list of a dataset's runs."""

from __future__ import annotations

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from tcgui.gui.document import Document
from tcgui.gui.glossary import RELATIVE_ERROR_HELP
from tcgui.gui.theme import theme
from tcgui.gui.widgets import explain, icon, tooltip
from tcgui.wording import number_text

_STALE_HELP = "The data have been edited since this run was made."


class RunList(QTreeWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._document = document
        explain(self, "Runs", "Every completion of this dataset. Choose one to look at it or export it.")
        self.setHeaderLabels(["Run", "Error"])
        self.headerItem().setToolTip(1, tooltip(RELATIVE_ERROR_HELP))
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.setMinimumHeight(4 * self.fontMetrics().height() + 14)
        self.currentItemChanged.connect(self._choose)
        document.runs_changed.connect(self._fill)
        document.result_changed.connect(self._mark_current)
        theme().changed.connect(self._fill)
        self._fill()

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The scores under the list come and go, which must not push the current run out of sight."""
        super().resizeEvent(event)
        self.scrollTo(self.currentIndex())

    def _fill(self) -> None:
        self.blockSignals(True)
        self.clear()
        for run in self._document.runs:
            validation, stale = run.result.validation, self._document.is_stale(run)
            error = "–" if validation is None else number_text(validation.relative_error, 3)
            item = QTreeWidgetItem(self, [run.name, error])
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            item.setToolTip(0, tooltip(f"{run.name}. {_STALE_HELP if stale else run.result.method}"))
            item.setToolTip(1, tooltip(RELATIVE_ERROR_HELP))
            if stale:
                item.setIcon(0, icon("warning"))
                for place in range(2):
                    item.setForeground(place, QColor(theme().colours.muted))
        self.blockSignals(False)
        rows = self.topLevelItemCount() * self.sizeHintForRow(0)
        self.setMaximumHeight(max(self.minimumHeight(), self.header().sizeHint().height() + rows + 6))
        self._mark_current()

    def _mark_current(self) -> None:
        runs, run = self._document.runs, self._document.run
        if run is not None and (item := self.topLevelItem(runs.index(run))) is not None:
            self.setCurrentItem(item)
            self.scrollToItem(item)

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item is not None:
            self._document.choose_run(self._document.runs[self.indexOfTopLevelItem(item)])
