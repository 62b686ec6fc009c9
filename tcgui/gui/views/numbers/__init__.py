"""The values as a table, to read and copy."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex, QSignalBlocker
from PySide6.QtGui import QColor

from tcgui.completion.status import Status
from tcgui.gui.document import Document
from tcgui.gui.maps.index_chooser import LabelBox
from tcgui.gui.maps.slice_chooser import SliceChooser
from tcgui.gui.plots.controls import Line, Options
from tcgui.gui.views.base import DocumentView
from tcgui.gui.views.numbers.cells import TINTS
from tcgui.gui.views.numbers.model import status_name
from tcgui.gui.views.numbers.sheet import Quantity, Sheet
from tcgui.gui.views.numbers.table import NumbersTable
from tcgui.gui.widgets import STRETCH, button, column, explain, label, row

_QUANTITY_HELP = (
    "The measurements with their fills, an end of each fill's 90% interval, how far to trust each cell, "
    "or the measurements alone."
)


class NumbersView(DocumentView):
    def __init__(self, document: Document) -> None:
        super().__init__(document, document.observations_changed, document.result_changed)
        self.chooser = SliceChooser()
        self.table = NumbersTable()
        self.quantity = explain(Options(), "Show", _QUANTITY_HELP)
        self.quantity.setMinimumContentsLength(10)
        self.go_to_row, self.go_to_column = (
            explain(
                LabelBox(), f"Go to {side}", f"Type the label of a {side}, or its beginning, and press Enter."
            )
            for side in ("row", "column")
        )
        self.copy = explain(
            button("Copy with labels", partial(self.table.copy, labelled=True)),
            "Copy with labels",
            "Copy the selected cells, or the whole slice if none is selected, for a spreadsheet. "
            "Ctrl+C copies the numbers alone.",
        )
        self.note = Line()
        self._key = {status: label(wrap=False) for status in Status if status is not Status.OBSERVED}
        for status, swatch in self._key.items():
            colour = TINTS[status].name(QColor.NameFormat.HexArgb)
            swatch.setStyleSheet(f"background: {colour}; padding: 2px 6px; border-radius: 3px")
        going = label("Go to", "muted"), self.go_to_row, self.go_to_column
        top = row(label("Show", "muted"), self.quantity, STRETCH, *going, STRETCH, self.copy)
        bottom = row(*self._key.values(), self.note)
        bottom.setStretchFactor(self.note, 1)
        self.body.setLayout(column(top, self.chooser, self.table, bottom, margin=8))

        self.chooser.changed.connect(self._slice_chosen)
        self.quantity.activated.connect(self.invalidate)
        self.table.told.connect(self.note.say)
        self.table.selectionModel().currentChanged.connect(self._moved)
        document.observations_changed.connect(self.table.numbers.forget)
        self.go_to_row.valueChanged.connect(self._go)
        self.go_to_column.valueChanged.connect(self._go)

    def redraw(self) -> None:
        result = self.document.result
        self.quantity.narrow(list(Quantity) if result is not None else [Quantity.OBSERVED])
        quantity = Quantity(self.quantity.currentText())
        result = None if quantity is Quantity.OBSERVED else result
        observations = self.document.observations if result is None else result.observations
        assert observations is not None
        self.chooser.set_axes(observations.axes)
        sheet = Sheet(observations, self.chooser.slicing, quantity, result)
        self.table.show_sheet(sheet)
        for box, mode in ((self.go_to_row, sheet.slicing.rows), (self.go_to_column, sheet.slicing.columns)):
            with QSignalBlocker(box):
                box.set_axis(observations.axes[mode])
        for status, swatch in self._key.items():
            swatch.setText(status_name(status, sheet))
            fill = status in (Status.SUPPORTED, Status.WEAK)
            excluded = status is Status.EXCLUDED
            swatch.setVisible(result is not None if fill else bool(observations.excluded) or not excluded)
        self.note.say("")
        if not self.table.currentIndex().isValid():
            self._mark(sheet)

    def show_selection(self) -> None:
        if (sheet := self.table.numbers.sheet) is None:
            return
        self.chooser.show_cell(self.document.selection_in(sheet.observations) or ())
        if self.chooser.slicing != sheet.slicing:
            self.redraw()
        self._mark(replace(sheet, slicing=self.chooser.slicing))

    def _mark(self, sheet: Sheet) -> None:
        place = sheet.slicing.place(self.document.selection_in(sheet.observations))
        if place is None:
            return
        if (index := self.table.numbers.reach(*place)) != self.table.currentIndex():
            self.table.setCurrentIndex(index)
            self.table.scrollTo(index)
        for box, at in zip((self.go_to_row, self.go_to_column), place, strict=True):
            with QSignalBlocker(box):
                box.setValue(at)

    def _moved(self, index: QModelIndex) -> None:
        if index.isValid():
            top, left = self.table.numbers.first
            self._select(top + index.row(), left + index.column())

    def _go(self) -> None:
        self._select(self.go_to_row.value(), self.go_to_column.value())

    def _select(self, row: int, column: int) -> None:
        if (sheet := self.table.numbers.sheet) is not None:
            self.document.select(sheet.slicing.cell(row, column), sheet.observations)

    def _slice_chosen(self) -> None:
        self.redraw()
        # The table's current cell is now one of another slice.
        self._moved(self.table.currentIndex())
