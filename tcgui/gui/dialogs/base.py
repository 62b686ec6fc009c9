"""What every dialog has: a sentence on its purpose, a form, a line for problems, and two buttons."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, QTimer, SignalInstance
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from tcgui.errors import InputError
from tcgui.gui.errors import error_text
from tcgui.gui.widgets import Form, column, label

T = TypeVar("T")
_TYPING_PAUSE_MS = 200


class Dialog(QDialog, Generic[T]):
    def __init__(self, parent: QWidget, title: str, purpose: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(28 * self.fontMetrics().height())
        self.form = Form()
        self.body = column(self.form)
        self.problem = label(role="error")
        self.problem.hide()
        self._buttons = buttons = QDialogButtonBox()
        self.ok = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.ok.setProperty("role", "primary")
        self.ok.setDefault(True)
        buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole).setAutoDefault(False)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._layout = layout = column(label(purpose, "muted"), self.body, self.problem, margin=16)
        layout.setSpacing(12)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self.refresh_safely)
        self._then: Callable[[T], object] = lambda _: None

    def answer(self) -> T | None:
        """What the user has chosen. An `InputError` is shown, and it or None keeps the dialog open."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Bring any preview up to date. An `InputError` is shown."""

    def refresh_on(self, *signals: SignalInstance) -> None:
        for signal in signals:
            signal.connect(self._changed)

    def ask(self, then: Callable[[T], object]) -> None:
        self._then = then
        self.refresh_safely()
        # The buttons go in last, so that the fields come first for the keyboard.
        self._layout.addWidget(self._buttons)
        if not self.testAttribute(Qt.WidgetAttribute.WA_Resized):
            # Qt's own first size allows for wrapped text at a narrower width, which leaves a gap.
            width = max(self.minimumWidth(), self.minimumSizeHint().width())
            self.resize(width, self._layout.totalHeightForWidth(width))
        self.open()

    def show_problem(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.setVisible(bool(text))

    def show_failure(self, error: Exception) -> None:
        self.show_problem(error_text(error))

    def refuse(self, error: Exception) -> None:
        """Show why the present choices cannot be accepted."""
        self.show_failure(error)
        self.ok.setEnabled(False)

    def accept(self) -> None:
        try:
            answer = self.answer()
        except InputError as error:
            self.show_problem(str(error))
            return
        if answer is not None:
            super().accept()
            self._then(answer)

    def _changed(self) -> None:
        self.ok.setEnabled(True)
        self._pause.start()

    def refresh_safely(self) -> None:
        self.show_problem("")
        try:
            self.refresh()
        except InputError as error:
            self.show_problem(str(error))
