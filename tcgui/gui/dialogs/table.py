"""Importing a table: every guess shown and editable, beside the tensor that it gives."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import structs
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from tcgui.data.naming import listing
from tcgui.errors import AmbiguousInputError
from tcgui.files.options import ReadOptions
from tcgui.files.tables.preview import Role, TablePreview
from tcgui.gui.dialogs.base import Dialog
from tcgui.gui.dialogs.contents import MISSING_HELP
from tcgui.gui.dialogs.preview import TensorPreview
from tcgui.gui.dialogs.table_fields import ColumnTable, OptionsForm
from tcgui.gui.fields import numbers_text, parse_numbers, scrolling_fields
from tcgui.gui.widgets import STRETCH, Choice, column, explain, frame, label, row, scrolling
from tcgui.gui.worker import Background
from tcgui.progress import Task


def _previewing(paths: Sequence[Path], options: ReadOptions) -> Task[TablePreview]:
    from tcgui.files.tables.reading import previewing_table

    return previewing_table(paths, options)


class _Answers(Choice):
    """An answer takes its question away, so none is given by merely stepping through them."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Space, Qt.Key.Key_F4):
            self.showPopup()
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class TableDialog(Dialog[ReadOptions]):
    def __init__(self, parent: QWidget, paths: Sequence[Path], options: ReadOptions) -> None:
        purpose = "Modes say which cell a row belongs to, and values are its measurements. Change any guess."
        super().__init__(parent, f"Import {listing([path.name for path in paths])}", purpose, "Import")
        self._paths = paths
        # Only what the user has chosen is sent, so that the other guesses follow it.
        self._options = options
        self._background = Background(self)
        self.shown: TablePreview | None = None

        self.columns = ColumnTable()
        self.columns.role_chosen.connect(self._give_role)
        self.fields = OptionsForm()
        self.fields.chosen.connect(self._choose)
        codes = QLineEdit(numbers_text(options.missing), placeholderText="none")
        self.missing = self.fields.form.add("Missing values", codes, MISSING_HELP)
        self.refresh_on(self.missing.textChanged)
        self.question = label()
        self.answers = explain(
            _Answers(), "Answer", "The file can be read in several ways. Say which is right."
        )
        self.answers.setPlaceholderText("Choose…")
        self.answers.setMinimumWidth(220)
        self.answers.activated.connect(self._take_answer)
        line = row(self.question, self.answers, margin=8)
        line.setStretch(0, 1)
        self._asking = frame(line, "banner")
        self._asking.hide()
        self.preview = TensorPreview()
        self.notes = label(role="muted")

        guesses = scrolling_fields(column(self.fields, STRETCH))
        guesses.setFixedWidth(19 * self.fontMetrics().height())
        notes = scrolling(column(self.notes, STRETCH))
        notes.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 4)
        lower = row(guesses, column(self.preview, notes))
        lower.setSpacing(16)
        self.body.addWidget(self._asking)
        self.body.addWidget(self.columns)
        self.body.addLayout(lower, 1)
        self.resize(940, 640)

    def answer(self) -> ReadOptions:
        return structs.replace(self._options, missing=parse_numbers(self.missing.text()))

    def refresh(self) -> None:
        paths, options = self._paths, self.answer()
        self.ok.setEnabled(False)
        self.preview.wait("Reading…")
        self._background.run(lambda: _previewing(paths, options), self._show, self.show_failure)

    def _choose(self, changes: dict[str, Any]) -> None:
        if changes.keys() & {"encoding", "delimiter", "header_line", "sheets"}:
            changes = {"modes": None, "value": None, **changes}
        self._options = structs.replace(self._options, **changes)
        self.refresh_safely()

    def _give_role(self, name: str, role: Role) -> None:
        assert self.shown is not None
        roles = dict(zip(self.shown.columns, self.shown.roles, strict=True)) | {name: role}
        modes, values = (tuple(n for n, r in roles.items() if r is kind) for kind in (Role.MODE, Role.VALUE))
        self._choose({"modes": modes or None, "value": values or None})

    def _take_answer(self) -> None:
        assert self.shown is not None and isinstance(self.shown.problem, AmbiguousInputError)
        self._choose({self.shown.problem.option: self.answers.value})

    def _show(self, preview: TablePreview) -> None:
        answering = self.shown is None or self.focusWidget() is self.answers
        self.shown, problem = preview, preview.problem
        self.columns.show_preview(preview)
        self.columns.setVisible(bool(preview.columns))
        self.fields.show_preview(preview)
        self.notes.setText("\n".join(preview.notes))
        self._asking.setVisible(isinstance(problem, AmbiguousInputError))
        if isinstance(problem, AmbiguousInputError):
            self.question.setText(problem.question)
            self.answers.offer(problem.choices.items())
            self.answers.setCurrentIndex(-1)
            self.preview.empty("Answer the question above to see the tensor.")
        elif preview.observations is None:
            self.show_problem(str(problem))
            self.preview.empty("These choices give no tensor.")
        else:
            self.preview.show_tensor(preview.observations, f"{preview.row_count:,} rows give")
        self.ok.setEnabled(preview.observations is not None)
        if answering and not self._asking.isHidden():
            self.answers.setFocus()
        elif answering and self.ok.isEnabled() and not self.missing.hasFocus():
            self.ok.setFocus()
