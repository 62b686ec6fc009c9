"""The controls that choose one index of a mode."""

from __future__ import annotations

import itertools

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QSlider,
    QSpinBox,
    QWidget,
)

from tcgui.data.axis import Axis
from tcgui.gui.plots.ruler import has_names, widest_label
from tcgui.gui.widgets import choice, explain, label

_MOST_LISTED = 2000


class LabelBox(QSpinBox):
    """Steps through a mode's labels, and goes to one that is typed or begun."""

    def __init__(self) -> None:
        self.axis = Axis("", 1)
        super().__init__()
        self.setKeyboardTracking(False)

    def set_axis(self, axis: Axis) -> None:
        self.axis = axis
        self.setRange(0, axis.size - 1)
        self.lineEdit().setText(self.textFromValue(self.value()))
        self.setFixedWidth(min(widest_label(axis, self.fontMetrics()), 130) + 40)

    def textFromValue(self, value: int) -> str:
        return self.axis.label(min(value, self.axis.size - 1))

    def valueFromText(self, text: str) -> int:
        if text == self.textFromValue(self.value()):
            return self.value()
        if self.axis.labels is None:
            return min(int(text), self.maximum()) if text.isdecimal() else self.value()
        texts = self.axis.texts
        # Changing the case of a million labels would take far longer than trying the usual ones.
        spellings = (text, text.title(), text.capitalize(), text.upper(), text.lower())
        matches = itertools.chain([texts == text], (np.strings.startswith(texts, each) for each in spellings))
        return next((int(found.argmax()) for found in matches if found.any()), self.value())

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return QValidator.State.Acceptable, text, position


class IndexChooser(QWidget):
    """One index of a mode, or all of them."""

    changed = Signal()

    def __init__(self, pooling: bool) -> None:
        super().__init__()
        self.name = label(role="muted", wrap=False)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMinimumWidth(50)
        self.box, self.names = LabelBox(), choice()
        self.names.setMaxVisibleItems(20)
        self.names.setPlaceholderText("all")
        self.names.hide()
        self.all = QCheckBox("All")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self.name, self.slider, self.box, self.names, self.all):
            layout.addWidget(widget, widget is self.slider)
        self.all.setVisible(pooling)
        self.box.valueChanged.connect(self.slider.setValue)
        self.names.activated.connect(self._picked)
        self.slider.valueChanged.connect(self._moved)
        self.all.clicked.connect(self.changed)
        self.all.toggled.connect(self._show_pooled)

    def set_axis(self, axis: Axis) -> None:
        self.name.setText(self.fontMetrics().elidedText(axis.name, Qt.TextElideMode.ElideRight, 110))
        self.box.set_axis(axis)
        self.slider.setRange(0, axis.size - 1)
        # Nobody finds one of 200 countries with a slider.
        listed = has_names(axis) and axis.size <= _MOST_LISTED
        self.names.offer((text, text) for text in (axis.texts.tolist() if listed else ()))
        self._show_pooled(self.all.isChecked())
        self.names.setFixedWidth(self.box.width() + 10)
        self.names.view().setMinimumWidth(min(widest_label(axis, self.fontMetrics()), 400) + 30)
        self.names.setVisible(listed)
        self.box.setVisible(not listed)
        self.slider.setPageStep(max(1, axis.size // 10))
        explain(self.slider, f"Slice of {axis.name}", f"Step through {axis.name}.")
        explain(self.box, f"Label of {axis.name}", "Type a label, or its beginning, and press Enter.")
        explain(self.names, f"Label of {axis.name}", "Choose a label, or type its beginning.")
        explain(self.all, f"Pool all of {axis.name}", f"Pool every index of {axis.name} into one map.")

    @property
    def index(self) -> int | None:
        return None if self.all.isChecked() else self.slider.value()

    def _show_pooled(self, pooled: bool) -> None:
        self.box.setDisabled(pooled)
        self.names.setCurrentIndex(-1 if pooled else self.slider.value())

    def _picked(self, index: int) -> None:
        if index == self.slider.value():
            self._moved(index)
        self.slider.setValue(index)

    def _moved(self, index: int) -> None:
        self.box.setValue(index)
        self.names.setCurrentIndex(index)
        self.all.setChecked(False)
        self.changed.emit()
