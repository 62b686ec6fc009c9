"""A map on which the user drags out a region or a diagonal band."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPen, QPolygonF

from tcgui.data.cells import Floats
from tcgui.gui.maps.grid import ARROWS
from tcgui.gui.maps.mask import MaskMap
from tcgui.gui.maps.tiles import tile_edges
from tcgui.gui.plots.colours import HIGHLIGHT, tint

# Scatter of the first and second order, whichever way round the map is.
_USUAL_SLOPES = (0.5, 1.0, 2.0)
_SNAP = 0.12
_FIRST_WIDTH = 0.08
_MOST_STAIRS = 400


class Tool(StrEnum):
    REGION = "Region"
    BAND = "Band"
    PAN = "Pan"


@dataclass(frozen=True)
class Rectangle:
    """Two opposite corners, as positions on the map."""

    anchor: tuple[int, int]
    corner: tuple[int, int]

    @property
    def sides(self) -> tuple[range, ...]:
        """Its rows and its columns."""
        return tuple(range(min(ends), max(ends) + 1) for ends in zip(self.anchor, self.corner, strict=True))


@dataclass(frozen=True)
class Stripe:
    """A band through a point, in the coordinates of the map's columns (x) and rows (y)."""

    x: float
    y: float
    slope: float
    width: float

    @property
    def limits(self) -> tuple[float, float]:
        """On y − slope × x, with no more digits than the width calls for."""
        middle, digits = self.y - self.slope * self.x, 2 - math.floor(math.log10(self.width))
        return round(middle - self.width / 2, digits), round(middle + self.width / 2, digits)


class DraggingMap(MaskMap):
    outlined = Signal()
    """A drag has ended, or its outline has been removed."""

    def __init__(self) -> None:
        self.outline: Rectangle | Stripe | None = None
        super().__init__()
        self._panning = False
        self._coordinates: tuple[Floats, Floats] | None = None
        self.use(Tool.REGION)

    def use(self, tool: Tool) -> None:
        self.tool = tool
        shapes = Qt.CursorShape
        self.viewport().setCursor(shapes.OpenHandCursor if tool is Tool.PAN else shapes.CrossCursor)

    def set_outline(self, outline: Rectangle | Stripe | None) -> None:
        if outline != self.outline:
            self.outline = outline
            self.viewport().update()
            self.outlined.emit()

    def zoom_to_outline(self) -> None:
        if isinstance(self.outline, Rectangle):
            rows, columns = ((side.start - 0.5, side.stop - 0.5) for side in self.outline.sides)
            self.set_outline(None)
            self.show_range(rows, columns)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._panning = self.tool is Tool.PAN or event.button() == Qt.MouseButton.MiddleButton
        if self.tool is Tool.BAND and self.frame.x.axis is not None and self.frame.y.axis is not None:
            self._coordinates = self.frame.x.axis.coordinates, self.frame.y.axis.coordinates
        super().mousePressEvent(event)

    def drag(self, start: QPointF, previous: QPointF, now: QPointF) -> None:
        if self._panning:
            super().drag(start, previous, now)
        elif self.tool is Tool.REGION:
            self.outline = Rectangle(self.position_at(start), self.position_at(now))
        else:
            self.outline = self._stripe(start, now)
        self.viewport().update()

    def drop(self) -> None:
        if not self._panning:
            self.outlined.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Shift and the arrows outline a region, from the selected cell."""
        anchor = self.outline.anchor if isinstance(self.outline, Rectangle) else self.marked
        if event.key() == Qt.Key.Key_Escape and self.outline is not None:
            self.set_outline(None)
            return
        super().keyPressEvent(event)
        extending = event.key() in ARROWS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if extending and self.marked is not None:
            self.set_outline(Rectangle(anchor or self.marked, self.marked))

    def paint_over(self, painter: QPainter) -> None:
        if self.outline is not None:
            path = QPainterPath()
            if isinstance(self.outline, Rectangle):
                rows, columns = self.outline.sides
                first = self.pixel_at(rows.start - 0.5, columns.start - 0.5)
                path.addRect(QRectF(first, self.pixel_at(rows.stop - 0.5, columns.stop - 0.5)))
            else:
                path.addPolygon(self._staircase(self.outline))
            painter.save()
            painter.setClipRect(self.frame.area.adjusted(-2, -2, 2, 2))
            painter.fillPath(path, tint(HIGHLIGHT, 0.15))
            painter.strokePath(path, QPen(QColor("white"), 3.5))
            painter.strokePath(path, QPen(QColor(HIGHLIGHT), 2))
            painter.restore()
        super().paint_over(painter)

    def _stripe(self, start: QPointF, end: QPointF) -> Stripe | None:
        assert self._coordinates is not None
        across, down = self._coordinates
        (x0, y0), (x1, y1) = (
            (_coordinate(across, column), _coordinate(down, row))
            for row, column in map(self.point_at, (start, end))
        )
        if x0 == x1:
            return None
        slope = (y1 - y0) / (x1 - x0)
        slope = next(
            (usual for usual in _USUAL_SLOPES if abs(slope / usual - 1) < _SNAP), float(f"{slope:.3g}")
        )
        extent = abs(down[-1] - down[0])
        width = float(f"{extent * max(_FIRST_WIDTH, 1 / len(down)):.2g}") or 1.0
        return Stripe((x0 + x1) / 2, (y0 + y1) / 2, slope, width)

    def _staircase(self, stripe: Stripe) -> QPolygonF:
        """The outline of the very cells that a band takes."""
        assert self._coordinates is not None
        across, down = self._coordinates
        edges = tile_edges(*self.ranges[0], self.shape[1], _MOST_STAIRS)
        limits = stripe.slope * across[(edges[:-1] + edges[1:]) // 2] + np.array(stripe.limits)[:, None]
        if down[0] > down[-1]:
            down, limits = -down, -limits[::-1]
        first, end = np.searchsorted(down, limits[0]), np.searchsorted(down, limits[1], side="right")
        columns = np.repeat(edges, 2)[1:-1] - 0.5
        upper, lower = (list(map(self.pixel_at, np.repeat(rows, 2) - 0.5, columns)) for rows in (first, end))
        return QPolygonF([*upper, *reversed(lower), upper[0]])


def _coordinate(coordinates: Floats, position: float) -> float:
    """Between indices, and beyond the ends, coordinates run straight."""
    before = min(max(math.floor(position), 0), max(len(coordinates) - 2, 0))
    pair = coordinates[before : before + 2]
    return float(pair[0] + (position - before) * (pair[-1] - pair[0]))
