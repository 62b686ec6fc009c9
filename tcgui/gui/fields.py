"""Fields for numbers and modes, and a fold for the rare ones."""

from __future__ import annotations

import math
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSpinBox,
    QToolButton,
    QWidget,
)

from tcgui.errors import InputError
from tcgui.gui.widgets import icon, scrolling, without_mnemonic
from tcgui.wording import exact_text


def parse_numbers(text: str) -> tuple[float, ...]:
    """Numbers separated by spaces or semicolons. A comma must be followed by a space: 1,5 is ambiguous."""
    words = (word.removesuffix(",") for word in text.replace(";", " ").split())
    return tuple(_parse_number(word, "Each value") for word in words)


def numbers_text(numbers: Sequence[float]) -> str:
    return " ".join(map(exact_text, numbers))


def _parse_number(text: str, subject: str) -> float:
    try:
        number = float(text.replace("−", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{subject} must be a number such as 0.5 or 1e-3, not '{text}'.")
    return number


def whole_number(least: int, most: int, value: int) -> QSpinBox:
    return QSpinBox(minimum=least, maximum=most, value=value)


class NumberField(QLineEdit):
    """Any real number, of any size, or none."""

    def __init__(self, value: float | None = None, *, blank: str = "") -> None:
        super().__init__(placeholderText=blank)
        self.show_number(value)

    def show_number(self, value: float | None) -> None:
        self.setText(numbers_text(() if value is None else (value,)))
        self.setCursorPosition(0)

    def number(self) -> float | None:
        return self.required() if self.text().strip() else None

    def required(self) -> float:
        return _parse_number(self.text().strip(), self.accessibleName())


class DropDown(QPushButton):
    """A button with a menu, which looks like a drop-down list."""

    def __init__(self, text: str) -> None:
        super().__init__(autoDefault=False)
        self.setProperty("role", "choice")
        self.entries = QMenu(self)
        self.setMenu(self.entries)
        # The pointer leaves while the menu has it, so Qt would keep the button lit.
        self.entries.aboutToHide.connect(lambda: self.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))
        self.show_text(text)

    def show_text(self, text: str) -> None:
        # Qt ignores the padding of a button that has a menu.
        self.setText(f"  {without_mnemonic(text)}")


class Ticks(DropDown):
    """A drop-down list of names, any number of which can be ticked."""

    changed = Signal()

    def __init__(self, none: str, every: str) -> None:
        super().__init__(none)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(80)
        self._none, self._every = none, every
        self.names: tuple[str, ...] = ()
        self.ticked: tuple[str, ...] = ()
        self.entries.aboutToShow.connect(self._fill_menu)

    def offer(self, names: Sequence[str]) -> None:
        self.names = tuple(names)
        self.tick(self.ticked)

    def tick(self, names: Sequence[str]) -> None:
        before, self.ticked = self.ticked, tuple(name for name in self.names if name in names)
        text = self._every if self.ticked == self.names else ", ".join(self.ticked)
        self.show_text(text if self.ticked else self._none)
        if self.ticked != before:
            self.changed.emit()

    def _fill_menu(self) -> None:
        self.entries.clear()
        self.entries.addAction(self._none, lambda: self.tick(()))
        self.entries.addAction(self._every, lambda: self.tick(self.names))
        self.entries.addSeparator()
        for name in self.names:
            flipped = list({name} ^ set(self.ticked))
            action = self.entries.addAction(without_mnemonic(name))
            action.triggered.connect(lambda _=False, names=flipped: self.tick(names))
            action.setCheckable(True)
            action.setChecked(name in self.ticked)


class _WheelGuard(QObject):
    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Wheel:
            event.ignore()
            return True
        return False


def scrolling_fields(layout: QLayout) -> QScrollArea:
    """The wheel scrolls the form, and does not change whichever field passes under the pointer."""
    area = scrolling(layout)
    guard = _WheelGuard(area)
    for field in (*area.findChildren(QSpinBox), *area.findChildren(QComboBox)):
        field.installEventFilter(guard)
    return area


class Fold(QToolButton):
    """A heading that shows and hides what is rarely needed."""

    def __init__(self, text: str, content: QWidget) -> None:
        super().__init__(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setText(text)
        self.setCheckable(True)
        self.setProperty("role", "fold")
        self._content = content
        self.toggled.connect(self._show_content)
        self._show_content(False)

    def _show_content(self, shown: bool) -> None:
        self.setIcon(icon("down" if shown else "right"))
        self._content.setVisible(shown)
