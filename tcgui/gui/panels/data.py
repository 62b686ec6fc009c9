"""The open datasets, and the current one's summary and edits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from tcgui.data.cells import shape_text
from tcgui.data.edits import Edit
from tcgui.gui.actions import MODE_DIALOGS
from tcgui.gui.commands.editing import Editing
from tcgui.gui.document import Document
from tcgui.gui.fields import DropDown
from tcgui.gui.labelling import adopting, likely_labels
from tcgui.gui.opened import OpenDataset
from tcgui.gui.widgets import (
    STRETCH,
    Form,
    action_button,
    button,
    column,
    empty_out,
    explain,
    frame,
    icon,
    label,
    row,
    scrolling,
    tooltip,
    without_mnemonic,
)
from tcgui.wording import number_text, share_text

_MOST_ROWS = 4


class DataPanel(QWidget):
    def __init__(
        self, document: Document, editing: Editing, actions: Mapping[str, QAction], edits: Sequence[QAction]
    ) -> None:
        super().__init__()
        self._document, self._editing = document, editing
        self.open = action_button(actions["open"])
        self.open.setMinimumHeight(32)
        self.datasets = QListWidget()
        self.datasets.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.datasets.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.datasets.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        explain(self.datasets, "Datasets", "The open datasets. A dot marks unsaved work.")
        self.datasets.addActions([actions["read_again"], actions["close"]])
        self.datasets.currentRowChanged.connect(self._choose)

        self._summary, self._modes, self._edits, self._notes = Form(), column(), column(), column()
        self._summary.setVerticalSpacing(3)
        self._modes.setSpacing(0)
        self.prepare = explain(
            DropDown("Prepare"), "Prepare", "Edits never change your file, and can be undone."
        )
        self.prepare.entries.addActions(edits)
        history = [_tool(actions[name]) for name in ("undo", "redo")]
        self._again = action_button(actions["read_again"], "link", "Reading options…")
        details = column(
            self._summary,
            column(label("Modes", "heading"), self._modes),
            column(row(label("Edits", "heading"), STRETCH, *history, self.prepare), self._edits),
            column(self._notes, row(self._again, STRETCH)),
        )
        details.setSpacing(12)
        self._details = frame(details)
        content = column(self.open, self.datasets, self._details, STRETCH)
        content.setContentsMargins(10, 4, 10, 6)
        content.setSpacing(8)
        self.setLayout(column(scrolling(content)))
        self.setMinimumWidth(17 * self.fontMetrics().height())

        document.datasets_changed.connect(self._list_datasets)
        document.modified_changed.connect(self._list_datasets)
        document.observations_changed.connect(self._describe)
        document.report_changed.connect(self._summarise)
        self._list_datasets()
        self._describe()

    def _list_datasets(self) -> None:
        opened = self._document.opened
        self.datasets.blockSignals(True)
        self.datasets.clear()
        for each in opened:
            item = QListWidgetItem(each.dataset.name + (" •" if each.unsaved else ""), self.datasets)
            item.setToolTip(tooltip(", ".join(map(str, each.paths)) or each.dataset.name))
            if each is self._document.current:
                self.datasets.setCurrentItem(item)
        self.datasets.blockSignals(False)
        self.datasets.setVisible(bool(opened))
        self.datasets.setFixedHeight(min(len(opened), _MOST_ROWS) * self.datasets.sizeHintForRow(0) + 4)

    def _choose(self, place: int) -> None:
        if place >= 0:
            self._document.switch_to(self._document.opened[place])

    def _summarise(self) -> None:
        empty_out(self._summary)
        observations, report = self._document.observations, self._document.report
        if observations is None:
            return
        add = self._summary.add_fact
        add("Shape", shape_text(observations.shape), "The number of indices in each mode.")
        add("Observations", f"{len(observations):,}", "The cells that were measured.")
        if report is None:
            return
        add("Observed", share_text(report.share_observed), "The measured share of the cells that apply.")
        add("Holes", f"{report.missing:,}", "The cells that apply but have no measurement.")
        sentence = "The highest rank whose model has no more parameters than there are observations."
        add("Rank supported", f"up to {report.supported_rank:,}", sentence)
        if report.excluded:
            add("Not applicable", f"{report.excluded:,}", "The cells that are neither fitted nor filled.")
        if len(observations):
            ends = (number_text(end) for end in (observations.values.min(), observations.values.max()))
            units = observations.attributes.get("units", "")
            add("Values", f"{' to '.join(ends)} {units}".strip(), "The smallest and largest observation.")

    def _describe(self) -> None:
        opened = self._document.current
        self._details.setVisible(opened is not None)
        for layout in (self._modes, self._edits, self._notes):
            empty_out(layout)
        if opened is None:
            return
        for mode in range(opened.observations.ndim):
            self._modes.addLayout(self._mode_row(opened, mode))
        for mode, name in likely_labels(opened.observations, opened.dataset.source.vectors):
            self._modes.addWidget(self._offer_labels(opened, mode, name))
        for edit in opened.dataset.recipe.edits:
            self._edits.addWidget(frame(self._edit_row(edit), "card" if edit.origin is None else "announced"))
        if not opened.dataset.recipe.edits:
            self._edits.addWidget(label("None: the data are as read.", "muted"))
        if notes := opened.dataset.source.notes:
            self._notes.addWidget(label("Notes", "heading"))
            self._notes.addWidget(label("\n".join(notes), "muted"))
        self._again.setVisible(bool(opened.paths))

    def _mode_row(self, opened: OpenDataset, mode: int) -> QHBoxLayout:
        axis = opened.observations.axes[mode]
        name = self.fontMetrics().elidedText(axis.name, Qt.TextElideMode.ElideRight, 120)
        link = QPushButton(without_mnemonic(name))
        link.setProperty("role", "link")
        menu = QMenu(link)
        for title, dialog in MODE_DIALOGS.items():
            menu.addAction(title, partial(self._editing.ask, dialog, mode))
        link.clicked.connect(lambda: menu.popup(link.mapToGlobal(link.rect().bottomLeft())))
        extent = (
            f"{axis.label(0)} to {axis.label(axis.size - 1)}, {'ordered' if axis.ordered else 'not ordered'}"
        )
        explain(link, f"Mode {axis.name}", f"{axis.name}: {extent}. Click to rename, label, crop or fold it.")
        return row(link, STRETCH, label(f"{axis.size:,}", "muted", wrap=False))

    def _offer_labels(self, opened: OpenDataset, mode: int, name: str) -> QWidget:
        observations, vectors = opened.observations, opened.dataset.source.vectors
        text = f"Label {observations.axes[mode].name} with {name}"
        offer = button(
            text, lambda: self._editing.apply(*adopting(observations, mode, name, vectors)), "offer"
        )
        offer.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        first, last = vectors[name][[0, -1]]
        return explain(offer, text, f"The file has {name}, from {first} to {last}, as long as this mode.")

    def _edit_row(self, edit: Edit) -> QHBoxLayout:
        text = label(edit.description if edit.origin is None else f"Done on opening: {edit.description}")
        text.setMinimumWidth(60)
        withdraw = QToolButton()
        withdraw.setIcon(icon("close"))
        withdraw.clicked.connect(lambda: self._editing.withdraw(edit))
        line = row(
            text, explain(withdraw, f"Undo: {edit.description}", "Undo this edit and keep the others.")
        )
        line.setContentsMargins(7, 2, 2, 2)
        return line


def _tool(action: QAction) -> QToolButton:
    tool = QToolButton()
    tool.setAccessibleName(action.iconText())
    tool.setDefaultAction(action)
    return tool
