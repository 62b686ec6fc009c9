"""A plot of rows and columns, in which the user points, selects, pans and zooms."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from tcgui.gui.maps.tiles import pixel_in
from tcgui.gui.plots.colours import HIGHLIGHT
from tcgui.gui.plots.frame import Range
from tcgui.gui.plots.plot import Plot

_FEWEST_IN_VIEW = 6
_DRAG_PIXELS = 4
ARROWS = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}


class Grid(Plot):
    """Rows run down and columns across. A position is where an index lies, once its mode is sorted."""

    picked = Signal(int, int)
    """The row and column that the user clicked or moved to with the arrow keys."""

    def __init__(self, title: str, help_text: str) -> None:
        self.shape = (1, 1)
        self.marked: tuple[int, int] | None = None
        """The position of the selection."""
        self._describe: Callable[[int, int], str] | None = None
        """Words a row and column. None while there is nothing to point at."""
        self._pressed: QPointF | None = None
        self._dragged: QPointF | None = None
        super().__init__(title, help_text)
        self.box.disableAutoRange()

    def mark(self, cell: tuple[int, int] | None) -> None:
        """Mark the selected row and column, and bring them into view."""
        marked = cell and (self.frame.y.position(cell[0]), self.frame.x.position(cell[1]))
        if marked is not None and marked != self.marked:
            (left, right), (top, bottom) = self.box.viewRange()
            row, column = marked
            shift = (
                column - min(max(column, left + 0.5), right - 0.5),
                row - min(max(row, top + 0.5), bottom - 0.5),
            )
            self.box.translateBy(shift)
        self.marked = marked
        self.viewport().update()

    def link(self, other: Grid) -> None:
        """Make two maps of the same modes pan and zoom together."""
        self.box.sigRangeChanged.connect(other._follow)
        other.box.sigRangeChanged.connect(self._follow)

    def show_all(self) -> None:
        self.show_range((-0.5, self.shape[0] - 0.5), (-0.5, self.shape[1] - 0.5))

    def show_range(self, rows: tuple[float, float], columns: tuple[float, float]) -> None:
        self.box.setRange(xRange=columns, yRange=rows, padding=0)

    def zoom(self, x: float, y: float, about: QPointF | None = None) -> None:
        if about is None and self.marked is not None:
            about = self.pixel_at(*self.marked)
        view = self.box.viewRect()
        height, width = (min(size, _FEWEST_IN_VIEW) for size in self.shape)
        super().zoom(max(x, min(1, width / view.width())), max(y, min(1, height / view.height())), about)

    @property
    def ranges(self) -> tuple[Range, Range]:
        """The positions at the left and right of the map, and at its top and bottom."""
        (left, right), (low, high) = self.box.viewRange()
        return (left, right), (low, high) if self.box.yInverted() else (high, low)

    def pixel_at(self, row: float, column: float) -> QPointF:
        """Where a position lies in the widget."""
        return pixel_in(self.frame.area, *self.ranges, row, column)

    def point_at(self, pixel: QPointF) -> tuple[float, float]:
        """The row and column at a pixel, with their fractions."""
        ((left, right), (top, bottom)), area = self.ranges, self.frame.area
        row = top + (pixel.y() - area.top()) / area.height() * (bottom - top)
        return row, left + (pixel.x() - area.left()) / area.width() * (right - left)

    def position_at(self, pixel: QPointF) -> tuple[int, int]:
        """The nearest visible row and column."""
        area = self.frame.area.adjusted(0.01, 0.01, -0.01, -0.01)
        inside = QPointF(
            min(max(pixel.x(), area.left()), area.right()), min(max(pixel.y(), area.top()), area.bottom())
        )
        return self._clamped(*(math.floor(at + 0.5) for at in self.point_at(inside)))

    def paint_over(self, painter: QPainter) -> None:
        if self.marked is not None:
            self._paint_marker(painter, *self.marked)
        super().paint_over(painter)

    def text_at(self, pixel: QPointF) -> str:
        if self._describe is None or not self.frame.area.contains(pixel):
            return ""
        row, column = self.position_at(pixel)
        return self._describe(self.frame.y.index(row), self.frame.x.index(column))

    def click(self, pixel: QPointF) -> None:
        self._pick(*self.position_at(pixel))

    def drag(self, start: QPointF, previous: QPointF, now: QPointF) -> None:
        self.box.translateBy(np.subtract(self.point_at(previous), self.point_at(now))[::-1].tolist())

    def drop(self) -> None:
        """A drag has ended."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        inside = event.button() != Qt.MouseButton.RightButton and self.frame.area.contains(event.position())
        self._pressed, self._dragged = event.position() if inside and self._describe else None, None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self._pressed is not None and (
            self._dragged is not None or (at - self._pressed).manhattanLength() > _DRAG_PIXELS
        ):
            self.drag(self._pressed, self._pressed if self._dragged is None else self._dragged, at)
            self._dragged = at
        self.read_out(self.text_at(at), at)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if pressed is not None and self._dragged is None:
            self.click(event.position())
        elif pressed is not None:
            self.drop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = ARROWS.get(Qt.Key(event.key()))
        if step is None or self._describe is None:
            super().keyPressEvent(event)
        elif self.marked is None:
            self._pick(*self.position_at(self.frame.area.center()))
        else:
            down = step[0] if self.box.yInverted() else -step[0]
            self._pick(*self._clamped(self.marked[0] + down, self.marked[1] + step[1]))

    def _clamped(self, row: int, column: int) -> tuple[int, int]:
        return min(max(row, 0), self.shape[0] - 1), min(max(column, 0), self.shape[1] - 1)

    def _pick(self, row: int, column: int) -> None:
        cell = self.frame.y.index(row), self.frame.x.index(column)
        self.mark(cell)
        self.picked.emit(*cell)
        at = self.pixel_at(row, column)
        self.announce(self.text_at(at), at)

    def _follow(self, _: object, ranges: list[tuple[float, float]]) -> None:
        if not np.allclose(ranges, self.box.viewRange(), rtol=0, atol=1e-6):
            self.show_range(ranges[1], ranges[0])

    def _paint_marker(self, painter: QPainter, row: int, column: int) -> None:
        area, centre = self.frame.area, self.pixel_at(row, column)
        if not area.contains(centre):
            return
        cell = QRectF(self.pixel_at(row - 0.5, column - 0.5), self.pixel_at(row + 0.5, column + 0.5))
        # The outline goes round the cell, however small, and never over it.
        outline = (
            cell.normalized()
            .adjusted(-2, -2, 2, 2)
            .united(QRectF(centre - QPointF(5, 5), centre + QPointF(5, 5)))
        )
        painter.save()
        painter.setClipRect(area.adjusted(-8, -8, 8, 8))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for colour, width in ((QColor("white"), 3.5), (QColor(HIGHLIGHT), 2)):
            painter.setPen(QPen(colour, width))
            painter.drawRect(outline)
        painter.drawLine(QLineF(area.left() - 7, centre.y(), area.left() - 2, centre.y()))
        painter.drawLine(QLineF(centre.x(), area.bottom() + 2, centre.x(), area.bottom() + 7))
        painter.restore()
