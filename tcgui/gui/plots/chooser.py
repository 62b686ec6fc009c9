"""The controls that choose a slice."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QValidator
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QWidget,
)

from tcgui.data.axis import Axis
from tcgui.gui.plots.ruler import has_names, widest_label
from tcgui.gui.plots.slicing import Slicing, first_modes
from tcgui.gui.widgets import choice, explain, label, row
from tcgui.limits import MAX_MODES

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


class SliceChooser(QWidget):
    """Rows, columns, and an index for each other mode; with `pooling`, all of its indices at first."""

    changed = Signal()
    """The user chose another slice. The methods here change it silently."""

    def __init__(self, *, pooling: bool = False) -> None:
        super().__init__()
        self._pooling = pooling
        self._axes: Sequence[Axis] = ()
        self._modes = (0, 1)
        self._offered: list[int] = []
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(18)
        self._grid.setColumnStretch(1, 1)
        pair = row()
        self._grid.addLayout(pair, 0, 0)
        self.rows, self.columns = QComboBox(), QComboBox()
        for name, box in (("Rows", self.rows), ("Columns", self.columns)):
            explain(box, name, f"The mode whose indices are the {name.lower()}.")
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.setMaximumWidth(140)
            box.currentIndexChanged.connect(self._mode_chosen)
            pair.addWidget(label(name, "muted"))
            pair.addWidget(box, 1)
        self.indices = [IndexChooser(pooling) for _ in range(MAX_MODES)]
        for chooser in self.indices:
            chooser.setParent(self)
            chooser.hide()
            chooser.changed.connect(self.changed)

    @property
    def slicing(self) -> Slicing:
        fixed = (None if mode in self._modes else self.indices[mode].index for mode in range(len(self._axes)))
        return Slicing(*self._modes, tuple(fixed))

    def set_axes(self, axes: Sequence[Axis]) -> None:
        """The choice stays if the modes are the same as before, as they are after most edits."""
        if axes is self._axes:
            return
        renamed = sum(new.name != old.name for new, old in zip(axes, self._axes, strict=False))
        same = len(axes) == len(self._axes) and renamed <= 1
        self._axes = axes
        self.blockSignals(True)
        for axis, chooser in zip(axes, self.indices, strict=False):
            pooled = (chooser.all.isChecked() if same else self._pooling) and axis.size > 1
            chooser.set_axis(axis)
            if not same:
                chooser.slider.setValue(0)
            chooser.all.setChecked(pooled)
        self.blockSignals(False)
        self.show_modes(*(self._modes if same else first_modes(axes)))

    def show_modes(self, rows: int, columns: int | None = None) -> None:
        if columns is None:
            columns = self._modes[self._modes[1] != rows]
        self._modes = rows, columns
        names = [axis.name for axis in self._axes]
        for box, mode in zip((self.rows, self.columns), self._modes, strict=True):
            box.blockSignals(True)
            if names != [box.itemText(item) for item in range(box.count())]:
                box.clear()
                box.addItems(names)
            box.setCurrentIndex(mode)
            box.blockSignals(False)
        self.hide_mode(None)

    def hide_mode(self, hidden: int | None) -> None:
        """Offer no index for one mode, which the view steps through itself."""
        others = [mode for mode in self.slicing.others if mode != hidden and self._axes[mode].size > 1]
        if others == self._offered:
            return
        self._offered = others
        for mode, chooser in enumerate(self.indices):
            self._grid.removeWidget(chooser)
            chooser.setVisible(mode in others)
        for place, mode in enumerate(others, 1):
            self._grid.addWidget(self.indices[mode], *divmod(place, 2))

    def show_cell(self, cell: Sequence[int | None], *, unpool: bool = False) -> None:
        """Go to the slice through a cell. Pooled modes stay pooled unless `unpool`."""
        self.blockSignals(True)
        for index, chooser in zip(cell, self.indices, strict=False):
            if index is not None:
                pooled = chooser.all.isChecked() and not unpool
                chooser.slider.setValue(index)
                chooser.all.setChecked(pooled)
        self.blockSignals(False)

    def pool_all(self) -> None:
        for axis, chooser in zip(self._axes, self.indices, strict=False):
            chooser.all.setChecked(axis.size > 1)

    def _mode_chosen(self) -> None:
        rows, columns = self.rows.currentIndex(), self.columns.currentIndex()
        self.show_modes(*(self._modes[::-1] if rows == columns else (rows, columns)))
        self.changed.emit()
