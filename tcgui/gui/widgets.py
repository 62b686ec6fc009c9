"""Small widgets that every panel and dialog is made of. They show the user's text as plain text."""

from __future__ import annotations

import html
from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor, QIcon, QPainter
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from tcgui.bundled import RESOURCES

W = TypeVar("W", bound=QWidget)
B = TypeVar("B", bound=QBoxLayout)
STRETCH = None


def icon(name: str) -> QIcon:
    return QIcon(str(RESOURCES / "icons" / f"{name}.svg"))


def fading_icon(name: str) -> QIcon:
    """Fainter when disabled. Qt's own disabled icon is the brighter one on a dark ground."""
    plain, faded = (icon(name).pixmap(64) for _ in range(2))
    drawn = QIcon(plain)
    with QPainter(faded) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationIn)
        painter.fillRect(faded.rect(), QColor(0, 0, 0, 90))
    drawn.addPixmap(faded, QIcon.Mode.Disabled)
    return drawn


def tooltip(text: str) -> str:
    """Tooltips guess at rich text, so they are always given it, escaped. That also makes them wrap."""
    return f"<qt>{html.escape(text)}</qt>"


def without_mnemonic(text: str) -> str:
    return text.replace("&", "&&")


def explain(widget: W, name: str, sentence: str) -> W:
    """Give a widget its name for screen readers and its sentence of help."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(sentence)
    widget.setToolTip(tooltip(sentence))
    return widget


def label(text: str = "", role: str = "", *, wrap: bool = True) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def picture(name: str, size: int) -> QLabel:
    widget = QLabel()
    widget.setPixmap(icon(name).pixmap(size))
    widget.setFixedSize(size, size)
    return widget


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Change a property that the style sheet reads."""
    widget.setProperty(name, value)
    widget.style().polish(widget)
    widget.update()


def button(text: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
    widget = QPushButton(without_mnemonic(text), autoDefault=False)
    widget.setProperty("role", role)
    widget.clicked.connect(lambda: clicked())
    return widget


def action_button(action: QAction, role: str = "", text: str = "", *, with_icon: bool = True) -> QPushButton:
    widget = button(text or action.text().replace("&", ""), action.trigger, role)
    if with_icon:
        widget.setIcon(action.icon())
    widget.setEnabled(action.isEnabled())
    action.enabledChanged.connect(widget.setEnabled)
    return explain(widget, widget.text(), action.statusTip())


def choice(options: Iterable[tuple[str, object]] = ()) -> Choice:
    widget = Choice()
    widget.offer(options)
    return widget


class Choice(QComboBox):
    """A list of named Python values. Qt's own item data would turn tuples into lists."""

    def __init__(self) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self._values: list[object] = []

    def offer(self, options: Iterable[tuple[str, object]]) -> None:
        pairs = list(options)
        self._values = [value for _, value in pairs]
        self.clear()
        self.addItems([text for text, _ in pairs])

    @property
    def value(self) -> object:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def choose(self, value: object) -> None:
        if value not in self._values:
            self._values.append(value)
            self.addItem(str(value))
        self.setCurrentIndex(self._values.index(value))


class Form(QFormLayout):
    def __init__(self) -> None:
        super().__init__()
        self.setContentsMargins(0, 0, 0, 0)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.setHorizontalSpacing(10)

    def add(self, name: str, widget: W, sentence: str) -> W:
        caption = label(name, "muted", wrap=False)
        caption.setToolTip(tooltip(sentence))
        self.addRow(caption, explain(widget, name, sentence))
        return widget

    def add_fact(self, name: str, text: str, sentence: str) -> QLabel:
        fact = self.add(name, label(text), sentence)
        fact.setAccessibleName(f"{name}: {text}")
        fact.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        return fact


def row(*items: QWidget | QLayout | None, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, margin)


def column(*items: QWidget | QLayout | None, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margin)


def _filled(layout: B, items: Iterable[QWidget | QLayout | None], margin: int) -> B:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(6)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def frame(layout: QLayout, role: str = "") -> QFrame:
    widget = QFrame()
    widget.setProperty("role", role)
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(frame(layout))
    return area


def empty_out(layout: QLayout) -> None:
    """Remove everything in a layout. Deletion waits, since the caller may be one of its buttons."""
    while layout.count() and (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            empty_out(inner)
