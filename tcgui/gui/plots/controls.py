"""Small controls that views put round their plots."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import StrEnum

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QButtonGroup, QLabel, QSizePolicy, QToolButton, QWidget

from tcgui.gui.plots.frame import write
from tcgui.gui.widgets import Choice, explain, row, tooltip


class Switch(QWidget):
    """A row of buttons of which one is always down."""

    switched = Signal(str)

    def __init__(self, name: str, sentences: Mapping[str, str]) -> None:
        super().__init__(accessibleName=name)
        self._group = QButtonGroup(self)
        self._buttons = {text: explain(QToolButton(), text, sentence) for text, sentence in sentences.items()}
        for number, (text, button) in enumerate(self._buttons.items()):
            button.setText(text)
            button.setCheckable(True)
            self._group.addButton(button, number)
        layout = row(*self._buttons.values())
        layout.setSpacing(2)
        self.setLayout(layout)
        self._group.buttons()[0].setChecked(True)
        self._group.idToggled.connect(self._toggled)

    def __getitem__(self, text: str) -> QToolButton:
        return self._buttons[text]

    @property
    def value(self) -> str:
        return list(self._buttons)[self._group.checkedId()]

    def _toggled(self, _: int, down: bool) -> None:
        if down:
            self.switched.emit(self.value)


class Options(Choice):
    """A list whose entries depend on the data."""

    def narrow(self, options: Sequence[StrEnum]) -> None:
        """Offer these. What was picked stays if it is among them; otherwise the first is taken."""
        if list(options) != [self.itemText(item) for item in range(self.count())]:
            picked = self.value if self.count() > 1 else None
            self.offer((option.value, option) for option in options)
            self.choose(picked if picked in options else options[0])


class Line(QLabel):
    """One line of plain text, shortened to the room that there is. Its tooltip has all of it."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", "muted")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def say(self, text: str) -> None:
        self.setText(" ".join(text.splitlines()))
        self.setToolTip(text and tooltip(text))

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            write(painter, self.rect().toRectF(), Qt.AlignmentFlag.AlignLeft, self.text())
