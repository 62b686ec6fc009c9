"""Telling the user that something failed."""

from __future__ import annotations

import logging
import traceback

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from tcgui.errors import OUT_OF_MEMORY, InputError

_log = logging.getLogger(__name__)


def show_error(parent: QWidget | None, error: BaseException, title: str = "tcgui") -> None:
    """Bad input gets its one line. Anything else is a fault: it is logged, and has details to copy."""
    expected = isinstance(error, InputError | OSError | MemoryError)
    if not expected:
        _log.error("Unexpected error", exc_info=error)
    text = error_text(error)
    # A view that fails while painting would otherwise open a box on every repaint.
    windows = QApplication.topLevelWidgets()
    if any(isinstance(box, QMessageBox) and box.isVisible() and box.text() == text for box in windows):
        return
    box = message_box(
        parent, QMessageBox.Icon.Warning if expected else QMessageBox.Icon.Critical, title, text
    )
    box.addButton(QMessageBox.StandardButton.Ok)
    if not expected:
        details = "".join(traceback.format_exception(error))
        box.setInformativeText("This is a fault in tcgui. Your open work is unchanged.")
        box.setDetailedText(details)
        copy = box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
    box.open()


def error_text(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY
    return str(error) if isinstance(error, InputError | OSError) else f"{type(error).__name__}: {error}"


def message_box(parent: QWidget | None, kind: QMessageBox.Icon, title: str, text: str) -> QMessageBox:
    box = QMessageBox(kind, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box
