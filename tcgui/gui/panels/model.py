"""Complete, the runs so far, and Export."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QCheckBox, QHeaderView, QSizePolicy, QTreeWidget, QTreeWidgetItem, QWidget

from tcgui.gui.document import Document
from tcgui.gui.panels.settings import SettingsForm
from tcgui.gui.theme import theme
from tcgui.gui.widgets import (
    Form,
    action_button,
    column,
    empty_out,
    explain,
    icon,
    label,
    number_text,
    row,
    scrolling,
    share_text,
    tooltip,
)
from tcgui.gui.worker import Background

if TYPE_CHECKING:
    from tcgui.completion.result import Result
    from tcgui.workflow.dataset import Dataset
    from tcgui.workflow.truth import TruthComparison

ERROR_HELP = "The root-mean-square error on held-out cells that chose nothing, in the units of the data."
RELATIVE_ERROR_HELP = (
    "The held-out error in standard deviations of the data: 0 is perfect, 1 is no better than a mean."
)
COVERAGE_HELP = "The share of the held-out cells that lay inside their 90% interval. Near 90% is right."
_STALE_HELP = "The data have been edited since this run was made."


def _compared(dataset: Dataset, result: Result) -> TruthComparison | None:
    from tcgui.workflow.truth import compare_with_truth

    return compare_with_truth(dataset, result)


class ModelPanel(QWidget):
    def __init__(self, document: Document, form: SettingsForm, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._document = document
        self.complete = action_button(actions["complete"], "primary")
        self.cancel = action_button(actions["cancel_fit"], text="Cancel")
        self.resume = action_button(actions["continue"])
        self.export = action_button(actions["export"], text="Export…")
        for main in (self.complete, self.export):
            main.setMinimumHeight(32)
        for name, occasional in (("cancel_fit", self.cancel), ("continue", self.resume)):
            occasional.hide()
            occasional.setMinimumHeight(32)
            occasional.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            actions[name].enabledChanged.connect(occasional.setVisible)

        self.runs = RunList(document)
        self.runs.addActions([actions[name] for name in ("reuse_settings", "rename_run", "delete_run")])
        self._scores = Form()
        self._scores.setVerticalSpacing(3)
        self._background = Background(self)
        self.plain = explain(
            QCheckBox("Plain CP fills"),
            "Plain CP fills",
            "Show and export the fills of the CP model alone, without Automatic's refinement.",
        )
        self.plain.toggled.connect(document.set_plain)

        settings = column(form, row(self.complete, self.cancel, self.resume))
        runs = column(label("Runs", "heading"), self.runs, self._scores, self.plain)
        content = column(settings, runs)
        content.setContentsMargins(10, 4, 10, 0)
        content.setSpacing(12)
        footer = column(self.export)
        footer.setContentsMargins(10, 0, 10, 10)
        self.setLayout(column(scrolling(content), footer))
        self.setMinimumWidth(17 * self.fontMetrics().height() - 20)

        document.result_changed.connect(self._show_result)
        self._show_result()

    def _show_result(self) -> None:
        run, result = self._document.run, self._document.result
        self.plain.setChecked(self._document.plain)
        self.plain.setVisible(run is not None and run.result.plain() is not run.result)
        empty_out(self._scores)
        self._background.cancel()
        if result is None:
            return
        self._scores.add_fact("Rank", str(result.model.rank), result.method)
        if (validation := result.validation) is None:
            self._scores.addRow(label("There are too few observations for an estimate of error.", "warning"))
        else:
            self._scores.add_fact("Held-out error", number_text(validation.error, 3), ERROR_HELP)
            self._scores.add_fact("Inside interval", share_text(validation.coverage), COVERAGE_HELP)
        if (dataset := self._document.dataset) is not None and dataset.truth is not None:
            self._background.run(lambda: _compared(dataset, result), self._show_truth)

    def _show_truth(self, truth: TruthComparison | None) -> None:
        if truth is None:
            return
        add = self._scores.add_fact
        self._scores.addRow(label("Against the truth", "heading"))
        add("True rank", str(truth.true_rank), "The rank that was planted.")
        add(
            "Factor match",
            f"{truth.factor_match:.3f}",
            "From 0 to 1, where 1 means the true components were found.",
        )
        if truth.error is not None:
            sentence = "The root-mean-square error of the fills against the tensor without its noise."
            add("Error of the fills", number_text(truth.error, 3), sentence)


class RunList(QTreeWidget):
    def __init__(self, document: Document) -> None:
        super().__init__(rootIsDecorated=False, contextMenuPolicy=Qt.ContextMenuPolicy.ActionsContextMenu)
        self._document = document
        explain(self, "Runs", "Every completion of this dataset. Choose one to look at it or export it.")
        self.setHeaderLabels(["Run", "Relative error"])
        self.headerItem().setToolTip(1, tooltip(RELATIVE_ERROR_HELP))
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(100)
        self.currentItemChanged.connect(self._choose)
        document.runs_changed.connect(self._fill)
        document.result_changed.connect(self._mark_current)
        theme().changed.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        self.blockSignals(True)
        self.clear()
        for run in self._document.runs:
            validation, stale = run.result.validation, self._document.is_stale(run)
            error = "–" if validation is None else number_text(validation.relative_error, 3)
            item = QTreeWidgetItem(self, [run.name, f"{error} (stale)" if stale else error])
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            item.setToolTip(0, tooltip(f"{run.name}. {run.result.method}"))
            item.setToolTip(1, tooltip(_STALE_HELP if stale else RELATIVE_ERROR_HELP))
            if stale:
                item.setIcon(0, icon("warning"))
                item.setForeground(1, QColor(theme().colours.muted))
        self.blockSignals(False)
        self._mark_current()

    def _mark_current(self) -> None:
        runs, run = self._document.runs, self._document.run
        if run is not None and (item := self.topLevelItem(runs.index(run))) is not None:
            self.setCurrentItem(item)

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item is not None:
            self._document.choose_run(self._document.runs[self.indexOfTopLevelItem(item)])
