"""Dialogs that rename, reorder, crop and fold modes."""

from __future__ import annotations

from typing import cast, get_args

from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QLineEdit, QListWidget, QWidget

from tcgui.data.edits import Crop, DeclareOrdered, Edit, FoldMode, RenameMode, ReorderModes
from tcgui.data.folding import calendars
from tcgui.data.layout import Calendar, RepeatRule
from tcgui.gui.dialogs.edit import EditDialog, offer_range
from tcgui.gui.document import Document
from tcgui.gui.fields import whole_number
from tcgui.gui.widgets import STRETCH, button, choice, column, explain, row

_CALENDARS = {"day": "Day × time of day", "week": "Week × weekday (× time of day)", "year": "Year × month"}


class RenameDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document, mode: int = 0) -> None:
        super().__init__(
            parent, document, "Rename a mode", "The name shows in every view and export.", "Rename"
        )
        self.mode = self.mode_choice("Mode", "The mode to rename.", mode)
        self.name = self.form.add("New name", QLineEdit(), "Any name that no other mode has.")
        self.name.setFocus()
        self.refresh_on(self.name.textChanged)

    def edit(self) -> Edit | None:
        name = self.name.text().strip()
        return RenameMode(self.axis_of(self.mode).name, name) if name else None


class OrderedDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document, mode: int = 0) -> None:
        purpose = "In an ordered mode, such as time or wavelength, neighbouring indices are alike."
        super().__init__(parent, document, "Declare a mode ordered", purpose, "Declare")
        self.mode = self.mode_choice("Mode", "The mode to declare ordered or not.", mode)
        self.ordered = self.form.add(
            "Order", QCheckBox("Its indices are in order"), "Smoothness and interpolation use this order."
        )
        self.mode.currentIndexChanged.connect(self._follow_mode)
        self.refresh_on(self.ordered.toggled)
        self._follow_mode()

    def edit(self) -> Edit | None:
        axis, ordered = self.axis_of(self.mode), self.ordered.isChecked()
        return None if ordered == axis.ordered else DeclareOrdered(axis.name, ordered)

    def _follow_mode(self) -> None:
        self.ordered.setChecked(self.axis_of(self.mode).ordered)


class ReorderDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, document, "Reorder the modes", "Exports follow this order.", "Reorder")
        self._names = tuple(axis.name for axis in self.observations.axes)
        self.modes = QListWidget()
        self.modes.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.modes.setMaximumHeight(130)
        explain(self.modes, "Modes", "Drag a mode to its new place, or use the buttons.")
        self.modes.ensurePolished()
        self.modes.addItems(self._names)
        self.modes.setCurrentRow(0)
        self.up, self.down = (
            button("Move up", lambda: self._move(-1)),
            button("Move down", lambda: self._move(1)),
        )
        self.form.addRow(row(self.modes, column(self.up, self.down, STRETCH)))
        self.refresh_on(self.modes.model().rowsMoved, self.modes.model().rowsInserted)

    def edit(self) -> Edit | None:
        names = tuple(self.modes.item(place).text() for place in range(self.modes.count()))
        return None if names == self._names else ReorderModes(names)

    def _move(self, step: int) -> None:
        place = self.modes.currentRow() + step
        if 0 <= place < self.modes.count():
            self.modes.insertItem(place, self.modes.takeItem(place - step))
            self.modes.setCurrentRow(place)


class CropDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document, mode: int = 0) -> None:
        super().__init__(
            parent, document, "Crop a mode", "Keep one stretch of a mode and drop the rest.", "Crop"
        )
        self.mode = self.mode_choice("Mode", "The mode to crop.", mode)
        self.first = self.index_field("Keep from", "The first index to keep.")
        self.last = self.index_field("Keep to", "The last index to keep.")
        self.mode.currentIndexChanged.connect(self._follow_mode)
        self._follow_mode()

    def edit(self) -> Edit | None:
        axis = self.axis_of(self.mode)
        first, last = sorted((self.first.slider.value(), self.last.slider.value()))
        return None if last - first + 1 == axis.size else Crop.of(axis, first, last)

    def modes_to_preview(self) -> tuple[int, int]:
        return int(self.mode.currentIndex() == 0), self.mode.currentIndex()

    def _follow_mode(self) -> None:
        offer_range(self.first, self.last, self.axis_of(self.mode))


class FoldDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document, mode: int | None = None) -> None:
        purpose = "Cut a long mode into two or three, so that what repeats lines up."
        super().__init__(parent, document, "Fold a mode", purpose, "Fold")
        shape = self.observations.shape
        self.mode = self.mode_choice(
            "Mode", "The mode to fold.", shape.index(max(shape)) if mode is None else mode
        )
        self.by = self.form.add(
            "Into", choice(), "Timestamps fold by the calendar, and any mode by a period."
        )
        self.period = self.form.add("Period", whole_number(2, 2, 2), "How many indices make one cycle.")
        self.repeated = self.form.add(
            "Repeated hour",
            choice([("refuse", None), *((rule, rule) for rule in get_args(RepeatRule))]),
            "How to combine the measurements of an hour that came twice, when the clocks went back.",
        )
        self.mode.currentIndexChanged.connect(self._follow_mode)
        self.by.currentIndexChanged.connect(self._follow_kind)
        self.refresh_on(
            self.by.currentIndexChanged, self.period.valueChanged, self.repeated.currentIndexChanged
        )
        self._follow_mode()

    def edit(self) -> Edit:
        name, calendar = self.axis_of(self.mode).name, cast("Calendar | None", self.by.value)
        if calendar is None:
            return FoldMode(name, self.period.value())
        return FoldMode(name, calendar, cast("RepeatRule | None", self.repeated.value))

    def modes_to_preview(self) -> tuple[int, int]:
        """The first two of the new modes, in which a right period lines the holes up."""
        return self.mode.currentIndex(), self.mode.currentIndex() + 1

    def _follow_mode(self) -> None:
        axis = self.axis_of(self.mode)
        self.period.setMaximum(max(2, axis.size - 1))
        self.by.offer(
            [*((_CALENDARS[each], each) for each in calendars(axis)), ("Cycles of a fixed length", None)]
        )

    def _follow_kind(self) -> None:
        self.form.setRowVisible(self.period, self.by.value is None)
        self.form.setRowVisible(self.repeated, self.by.value is not None)
