"""Telling the user that something failed."""

from __future__ import annotations

import logging
import sys
import time
import traceback
from collections.abc import Callable
from functools import partial, wraps
from typing import ParamSpec, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from tcgui.errors import OUT_OF_MEMORY, InputError

P = ParamSpec("P")
T = TypeVar("T")

_QUIET_SECONDS = 60
_log = logging.getLogger(__name__)


def show_error(parent: QWidget | None, error: BaseException, title: str = "tcgui") -> None:
    """Bad input gets its one line. Anything else is a fault: it is logged, and has details to copy."""
    expected = isinstance(error, InputError | OSError | MemoryError)
    if not expected:
        _log.error("Unexpected error", exc_info=error)
    text = error_text(error)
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


def contained(method: Callable[P, T]) -> Callable[P, T | None]:
    """For methods that Qt calls back. PySide can crash on an exception from one that is nested in another."""
    quiet_until = 0.0

    @wraps(method)
    def call(*args: P.args, **kwargs: P.kwargs) -> T | None:
        nonlocal quiet_until
        try:
            return method(*args, **kwargs)
        except Exception as error:
            # Closing the message repaints the window, which must not bring it straight back.
            if time.monotonic() > quiet_until:
                quiet_until = time.monotonic() + _QUIET_SECONDS
                QTimer.singleShot(0, partial(sys.excepthook, type(error), error, error.__traceback__))
            return None

    return call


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
