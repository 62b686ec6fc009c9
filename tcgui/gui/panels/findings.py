"""What the user should know about the pattern and the current run."""

from __future__ import annotations

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QWidget

from tcgui.data.edits import DeclareMissing
from tcgui.diagnostics.findings.finding import Finding, Severity
from tcgui.gui.document import Document
from tcgui.gui.widgets import (
    STRETCH,
    action_button,
    button,
    column,
    empty_out,
    explain,
    label,
    picture,
    row,
    scrolling,
)
from tcgui.wording import counted


class FindingsBar(QWidget):
    retitled = Signal(str)

    def __init__(self, document: Document, resume: QAction) -> None:
        super().__init__(accessibleName="Findings")
        self._document, self._resume = document, resume
        self.findings: tuple[Finding, ...] = ()
        self._rows = column()
        self._rows.setSpacing(3)
        content = column(self._rows, STRETCH)
        content.setContentsMargins(10, 0, 6, 4)
        area = scrolling(content)
        area.setMinimumHeight(30)
        self.setLayout(column(area))
        resume.enabledChanged.connect(self._fill)
        document.report_changed.connect(self._fill)
        document.result_changed.connect(self._fill)
        self._fill()

    def sizeHint(self) -> QSize:
        return QSize(400, 5 * self.fontMetrics().height())

    def _gathered(self) -> tuple[Finding, ...]:
        """Warnings first. A stale run's findings are left out: their places may no longer exist."""
        document = self._document
        run, result = document.run, document.result
        fitted = () if run is None or result is None or document.is_stale(run) else result.findings
        covered = {finding.name for finding in fitted}
        pattern = () if document.report is None else document.report.findings
        findings = (*(finding for finding in pattern if finding.name not in covered), *fitted)
        return tuple(
            sorted(findings, key=lambda each: (each.missing_code is None, each.severity is Severity.NOTE))
        )

    def _fill(self) -> None:
        self.findings = self._gathered()
        empty_out(self._rows)
        for finding in self.findings:
            self._rows.addLayout(self._row(finding))
        warnings = sum(finding.severity is Severity.WARNING for finding in self.findings)
        counts = ((warnings, "warning"), (len(self.findings) - warnings, "note"))
        tally = ", ".join(counted(count, kind) for count, kind in counts if count)
        self.retitled.emit(f"Findings: {tally}" if tally else "Findings")
        if self._document.current is None:
            self._rows.addWidget(
                label("Anything you should know about your data will be listed here.", "muted")
            )
        elif self._document.report is None:
            self._rows.addWidget(label("Inspecting the pattern of holes…", "muted"))
        elif not self.findings:
            self._rows.addLayout(row(picture("good", 16), label("Nothing to report.", "muted")))

    def _row(self, finding: Finding) -> QHBoxLayout:
        sign = picture(finding.severity.value, 16)
        sign.setAccessibleName(finding.severity.value)
        message = label(finding.message)
        message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        line = row(sign, message)
        line.setStretch(1, 1)
        if (code := finding.missing_code) is not None:
            edit = DeclareMissing((code,))
            declare = button(edit.description, lambda: self._document.request_edit(edit), "link")
            line.addWidget(explain(declare, edit.description, "Treat every cell with this value as a hole."))
        if finding.name == "not-converged" and self._resume.isEnabled():
            line.addWidget(action_button(self._resume, "link"))
        show = button("Show", lambda: self._document.show_place(finding.place), "link")
        line.addWidget(explain(show, f"Show: {finding.message}", "Go to the place in the views."))
        return line
