"""How a cell of the table looks."""

from __future__ import annotations

from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from tcgui.completion.status import Status
from tcgui.gui.errors import contained
from tcgui.gui.plots.colours import HIGHLIGHT, STATUS_COLOURS, tint
from tcgui.gui.theme import theme
from tcgui.gui.views.numbers.model import RIGHT, Index, NumbersModel

_OPACITY = 0.35
TINTS = [tint(colour, _OPACITY) for colour in STATUS_COLOURS]
"""By `Status`, and faint enough to read either theme's text on."""
_SELECTED = QStyle.StateFlag.State_Selected


class CellPainter(QStyledItemDelegate):
    """Qt's own would ask the model seven questions a cell, and hide the status under the selection."""

    def __init__(self, table: QTableView, numbers: NumbersModel) -> None:
        super().__init__(table)
        self._table, self._numbers = table, numbers

    @contained
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box = option.rect
        if option.state & _SELECTED:
            painter.fillRect(box, tint(theme().colours.accent, _OPACITY))
        if (cell := self._numbers.cell(index)) is not None:
            text, status = cell
            if status is not Status.OBSERVED:
                painter.fillRect(box, TINTS[status])
            # A number with digits cut off would be read as another.
            fits = option.fontMetrics.horizontalAdvance(text) <= box.width() - 6
            painter.setPen(theme().colours.text)
            painter.drawText(box.adjusted(0, 0, -5, 0), RIGHT, text if fits else "…")
        if index == self._table.currentIndex():
            painter.setPen(QPen(QColor(HIGHLIGHT), 2))
            painter.drawRect(box.adjusted(1, 1, -1, -1))
