"""A slice as a table that holds only the cells on screen."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal

from tcgui.completion.status import STATUS_NAMES, Status
from tcgui.data.axis import Axis
from tcgui.gui.errors import contained
from tcgui.gui.views.numbers.sheet import Quantity, Sheet
from tcgui.gui.widgets import tooltip
from tcgui.gui.worker import Background
from tcgui.wording import number_text

Index: TypeAlias = QModelIndex | QPersistentModelIndex

# Qt counts a table's pixels in 32 bits, so a longer mode is shown a stretch at a time.
_LONGEST = 1_000_000
_ROOT = QModelIndex()
_MARGIN = 8
_DIGITS = 6
_ROLE = Qt.ItemDataRole
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def status_name(status: Status, sheet: Sheet) -> str:
    if status is Status.UNDETERMINED and sheet.result is None:
        return "missing"
    return STATUS_NAMES[status]


@dataclass(frozen=True)
class _Block:
    sheet: Sheet
    rows: range
    columns: range
    cells: dict[tuple[int, int], tuple[str, Status]]


def _read(sheet: Sheet, rows: range, columns: range) -> _Block:
    numbers, codes = sheet.block(np.array(rows), np.array(columns))
    cells, statuses = {}, list(Status)
    for row, of_row, codes_of_row in zip(rows, numbers.tolist(), codes.tolist(), strict=True):
        for column, number, code in zip(columns, of_row, codes_of_row, strict=True):
            status = statuses[code]
            if sheet.quantity is Quantity.STATUS:
                text = status_name(status, sheet)
            else:
                text = "n/a" if status is Status.EXCLUDED else number_text(number, _DIGITS)
            cells[row, column] = text, status
    return _Block(sheet, rows, columns, cells)


class NumbersModel(QAbstractTableModel):
    longest_read = Signal(str)
    """The longest text among the cells that have just been read."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.sheet: Sheet | None = None
        self.first = (0, 0)
        """The indices of the first row and column."""
        self._counts = (0, 0)
        self._axes: list[Axis] = []
        self._cells: dict[tuple[int, int], tuple[str, Status]] = {}
        self._asked: tuple[Sheet, range, range] | None = None
        self._background = Background(self)

    def show(self, sheet: Sheet) -> None:
        """The table keeps its place if it is another slice of the same modes."""
        self.sheet = sheet
        axes = [sheet.observations.axes[mode] for mode in (sheet.slicing.rows, sheet.slicing.columns)]
        if axes != self._axes:
            self._axes = axes
            self._start_at((0, 0))

    def forget(self) -> None:
        """Let go of data that are no longer on show. The table keeps its place."""
        self._background.cancel()
        self.sheet, self._asked, self._cells = None, None, {}

    def reach(self, row: int, column: int) -> QModelIndex:
        """The place of a row and column of the slice, whose stretch is shown if it was not."""
        assert self.sheet is not None
        first = [
            start if 0 <= index - start < _LONGEST else max(0, min(index - _LONGEST // 2, size - _LONGEST))
            for index, start, size in zip((row, column), self.first, self.sheet.shape, strict=True)
        ]
        if tuple(first) != self.first:
            self._start_at((first[0], first[1]))
        return self.index(row - self.first[0], column - self.first[1])

    def fetch(self, rows: range, columns: range) -> None:
        """Read these rows and columns of the table, and a few round them."""
        if (sheet := self.sheet) is None:
            return
        wanted = [
            range(first + part.start, first + part.stop)
            for first, part in zip(self.first, (rows, columns), strict=True)
        ]
        if self._asked is not None and self._asked[0] == sheet:
            held = zip(wanted, self._asked[1:], strict=True)
            if all(have.start <= want.start and want.stop <= have.stop for want, have in held):
                return
        rows, columns = (
            range(max(0, part.start - _MARGIN), min(size, part.stop + _MARGIN))
            for part, size in zip(wanted, sheet.shape, strict=True)
        )
        self._asked = sheet, rows, columns
        self._background.run(partial(_read, *self._asked), self._take)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._counts[0]

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._counts[1]

    def cell(self, index: Index) -> tuple[str, Status] | None:
        """Its text and status, once they have been read."""
        return self._cells.get((self.first[0] + index.row(), self.first[1] + index.column()))

    @contained
    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        if self.sheet is None or (cell := self.cell(index)) is None:
            return None
        if role in (_ROLE.ToolTipRole, _ROLE.AccessibleDescriptionRole):
            place = self.sheet.slicing.cell(self.first[0] + index.row(), self.first[1] + index.column())
            words = f"{self.sheet.observations.describe(place)}: {status_name(cell[1], self.sheet)}"
            return tooltip(words) if role == _ROLE.ToolTipRole else words
        return cell[0] if role == _ROLE.DisplayRole else None

    @contained
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        if role == _ROLE.TextAlignmentRole:
            return RIGHT
        if role not in (_ROLE.DisplayRole, _ROLE.ToolTipRole) or not self._axes:
            return None
        across = orientation == Qt.Orientation.Horizontal
        axis = self._axes[across]
        text = axis.label(self.first[across] + section)
        return " ".join(text.splitlines()) if role == _ROLE.DisplayRole else tooltip(f"{axis.name} {text}")

    def _start_at(self, first: tuple[int, int]) -> None:
        assert self.sheet is not None
        self._background.cancel()
        rows, columns = self.sheet.shape
        self.beginResetModel()
        self.first, self._counts = first, (min(rows, _LONGEST), min(columns, _LONGEST))
        self._cells, self._asked = {}, None
        self.endResetModel()

    def _take(self, block: _Block) -> None:
        self._cells = block.cells
        self.longest_read.emit(max((text for text, _ in block.cells.values()), key=len, default=""))
        sides = zip((block.rows, block.columns), self.first, self._counts, strict=True)
        ends = [
            (max(0, part.start - first), min(count, part.stop - first) - 1) for part, first, count in sides
        ]
        self.dataChanged.emit(*(self.index(*corner) for corner in zip(*ends, strict=True)))
