"""The controls that choose a slice."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QComboBox,
    QGridLayout,
    QSizePolicy,
    QWidget,
)

from tcgui.data.axis import Axis
from tcgui.gui.maps.index_chooser import IndexChooser
from tcgui.gui.maps.slicing import Slicing, first_modes
from tcgui.gui.widgets import explain, label, row
from tcgui.limits import MAX_MODES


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
