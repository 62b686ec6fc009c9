"""Complete, the runs so far, and Export."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from tcgui.gui.document import Document
from tcgui.gui.glossary import COVERAGE_HELP, ERROR_HELP, RELATIVE_ERROR_HELP
from tcgui.gui.panels.runs import RunList
from tcgui.gui.panels.settings import SettingsForm
from tcgui.gui.widgets import STRETCH, Form, action_button, column, empty_out, explain, label, row
from tcgui.gui.worker import Background
from tcgui.wording import number_text, share_text

if TYPE_CHECKING:
    from tcgui.completion.result import Result
    from tcgui.workflow.dataset import Dataset
    from tcgui.workflow.truth import TruthComparison

_SETTINGS_STRETCH = 2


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
        self.runs.addActions(
            [actions[name] for name in ("refit", "reuse_settings", "rename_run", "delete_run")]
        )
        self._scores = Form()
        self._scores.setVerticalSpacing(3)
        self._background = Background(self)
        self.plain = explain(
            QCheckBox("Plain CP fills"),
            "Plain CP fills",
            "Show and export the fills of the CP model alone, without Automatic's refinement.",
        )
        self.plain.toggled.connect(document.set_plain)

        runs = column(label("Runs", "heading"), self.runs, self._scores, self.plain, STRETCH)
        runs.setStretch(1, 100)
        content = column(form, row(self.complete, self.cancel, self.resume), runs, self.export)
        content.setContentsMargins(10, 4, 10, 10)
        content.setSpacing(10)
        content.setStretch(2, 1)
        form.more.toggled.connect(lambda unfolded: content.setStretch(0, _SETTINGS_STRETCH * unfolded))
        self.setLayout(content)
        self.setMinimumWidth(18 * self.fontMetrics().height())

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
            # An RMSE over slices in different units would speak only of the largest.
            if result.units.mode is None:
                self._scores.add_fact("Held-out error", number_text(validation.error, 3), ERROR_HELP)
            relative = number_text(validation.relative_error, 3)
            self._scores.add_fact("Relative error", relative, RELATIVE_ERROR_HELP)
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
