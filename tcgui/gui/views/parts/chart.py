"""A plot of lines and dots, whose points can be read, picked and marked."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPen

from tcgui.data.cells import Floats, Integers
from tcgui.gui.plots.colours import HIGHLIGHT
from tcgui.gui.plots.frame import write
from tcgui.gui.plots.plot import Plot
from tcgui.gui.plots.ruler import Ruler

_REACH_PIXELS = 14
_MOST_SMOOTHED = 400
"""Qt takes far longer over a long jagged line if it is antialiased or wide."""
_BINS = 700
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Down: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: 1}


def extremes(values: Floats) -> Integers:
    """The positions that keep the outline of a long series: the lowest and highest of each stretch."""
    if len(values) <= 2 * _BINS:
        return np.arange(len(values))
    width = -(-len(values) // _BINS)
    stretches = np.pad(values, (0, -len(values) % width), constant_values=np.nan).reshape(-1, width)
    unknown, starts = np.isnan(stretches), np.arange(len(stretches)) * width
    lowest = np.where(unknown, np.inf, stretches).argmin(axis=1)
    highest = np.where(unknown, -np.inf, stretches).argmax(axis=1)
    return np.union1d(starts + lowest, starts + highest)


def tint(colour: str | QColor, opacity: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


def dot_style(count: int) -> tuple[float, float]:
    """A size and an opacity at which that many dots can be told apart."""
    return (7, 1.0) if count <= 60 else (5, 0.8) if count <= 600 else (4, 0.5)


class Chart(Plot):
    """All methods take values, not positions. What a log ruler cannot show is left out."""

    picked = Signal(int)
    """The key of the point that the user clicked, or moved to with the arrow keys."""

    def __init__(self, title: str, help_text: str) -> None:
        self._points, self._keys = np.empty((0, 2)), np.empty(0, np.int64)
        self._describe: Callable[[int], str] = str
        self._marked: Floats | None = None
        self._names: dict[int, str] = {}
        super().__init__(title, help_text)
        self.clicked.connect(self._click)

    def begin(self, x: Ruler | str, y: Ruler | str) -> None:
        self.clear()
        self.set_rulers(x, y)
        self.show_all()

    def clear(self) -> None:
        self._points, self._keys, self._marked = np.empty((0, 2)), np.empty(0, np.int64), None
        self._describe, self._names = str, {}
        super().clear()

    def positions(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """One row a point."""
        columns = np.array(np.broadcast_arrays(np.atleast_1d(x), y), np.float64)
        for values, ruler in zip(columns, (self.frame.x, self.frame.y), strict=True):
            if ruler.log:
                values[:] = np.log10(np.where(values > 0, values, np.nan))
        return np.where(np.isfinite(columns), columns, np.nan).T

    def line(
        self, x: ArrayLike, y: ArrayLike, colour: str | QColor, width: float = 1.6, dashed: bool = False
    ) -> None:
        points = self.positions(x, y)
        if not np.isfinite(points).all(axis=1).any():
            return
        smooth = len(points) <= _MOST_SMOOTHED
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        pen = pg.mkPen(colour, width=width if smooth else 1, style=style)
        self.add(pg.PlotCurveItem(*points.T, pen=pen, connect="finite", antialias=smooth))

    def dots(
        self, x: ArrayLike, y: ArrayLike, colour: str | QColor, size: float = 0, ring: bool = False
    ) -> None:
        """Without a size, the more dots there are the smaller and fainter they get."""
        points = self.positions(x, y)
        points = points[np.isfinite(points).all(axis=1)]
        if len(points) == 0:
            return
        if not size:
            size, opacity = dot_style(len(points))
            colour = tint(colour, opacity)
        pen, brush = (pg.mkPen(colour, width=1.6), None) if ring else (None, pg.mkBrush(colour))
        self.add(pg.ScatterPlotItem(pos=points, size=size, pen=pen, brush=brush, antialias=True))

    def spans(self, x: Floats, lower: ArrayLike, upper: ArrayLike, colour: QColor, width: float = 1) -> None:
        """Upright bars, each `width` wide."""
        low, high = self.positions(x, lower)[:, 1], self.positions(x, upper)[:, 1]
        known = np.isfinite(low + high)
        if known.any():
            corners = {"x": x[known], "y0": low[known], "y1": high[known], "width": width}
            self.add(pg.BarGraphItem(**corners, pen=pg.mkPen(None), brush=colour))

    def guide(self, x: float = 1, y: float = 1, *, angle: float = 0) -> None:
        """A dashed line without ends through a point."""
        (point,) = self.positions(x, y)
        if np.isfinite(point).all():
            pen = pg.mkPen(self.ink, width=1, style=Qt.PenStyle.DashLine)
            self.add(pg.InfiniteLine(tuple(point), angle, pen), in_range=False)

    def include(self, x: ArrayLike, y: ArrayLike) -> None:
        """Keep these points in view, without drawing them."""
        self.dots(x, y, QColor(0, 0, 0, 0), 1)

    def offer(
        self, x: ArrayLike, y: ArrayLike, describe: Callable[[int], str], keys: ArrayLike | None = None
    ) -> None:
        """Name the points that can be picked. Their keys are their numbers, unless given."""
        points = self.positions(x, y)
        known = np.isfinite(points).all(axis=1)
        numbers = np.arange(len(points)) if keys is None else np.asarray(keys)
        self._points, self._keys, self._describe = points[known], numbers[known], describe

    def name(self, names: dict[int, str]) -> None:
        """Write these beside their points, by key. An earlier one wins where two would collide."""
        self._names = names

    def mark(self, key: int | None) -> None:
        found = self._points[self._keys == key]
        self._marked = found[0] if len(found) else None
        self.viewport().update()

    def mark_at(self, x: float, y: float) -> None:
        (self._marked,) = self.positions(x, y)
        self.viewport().update()

    def pixel_of(self, key: int) -> QPointF:
        return QPointF(*self._pixels(self._points[self._keys == key])[0])

    def paint_over(self, painter: QPainter) -> None:
        self._paint_names(painter)
        if self._marked is not None and np.isfinite(self._marked).all():
            centre = QPointF(*self._pixels(self._marked))
            if self.frame.area.adjusted(-1, -1, 1, 1).contains(centre):
                painter.setPen(QPen(QColor(HIGHLIGHT), 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawEllipse(centre, 7, 7)
        super().paint_over(painter)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        key = self._nearest(event.position())
        self.read_out("" if key is None else self._describe(key), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = _STEPS.get(Qt.Key(event.key()))
        if step is None or len(self._keys) == 0:
            super().keyPressEvent(event)
            return
        order = np.argsort(self._points[:, 0], kind="stable")
        here = np.flatnonzero((self._points[order] == self._marked).all(axis=1))
        place = here[-1 if step > 0 else 0] + step if len(here) else 0
        key = int(self._keys[order[np.clip(place, 0, len(order) - 1)]])
        self.announce(self._describe(key), self.pixel_of(key))
        self.step_to(key)

    def step_to(self, key: int) -> None:
        self.picked.emit(key)

    def _paint_names(self, painter: QPainter) -> None:
        painter.setFont(self.frame.small_font)
        painter.setPen(self.ink)
        metrics, area, taken = QFontMetricsF(self.frame.small_font), self.frame.area, list[QRectF]()
        for key, name in self._names.items():
            at, width = self.pixel_of(key), min(metrics.horizontalAdvance(name) + 2, area.width() / 3)
            left = at.x() + 9 if at.x() + 9 + width < area.right() else at.x() - 9 - width
            box = QRectF(left, at.y() - metrics.height() / 2, width, metrics.height())
            if area.contains(at) and not any(box.intersects(other) for other in taken):
                write(painter, box, Qt.AlignmentFlag.AlignLeft, name)
                taken.append(box)

    def _pixels(self, positions: Any) -> Floats:
        (low, high), area = np.array(self.box.viewRange()).T, self.frame.area
        shares = (positions - low) / (high - low)
        return np.asarray((area.left(), area.bottom()) + shares * (area.width(), -area.height()))

    def _nearest(self, pixel: QPointF) -> int | None:
        distances = np.hypot(*(self._pixels(self._points) - (pixel.x(), pixel.y())).T)
        return int(self._keys[distances.argmin()]) if (distances <= _REACH_PIXELS).any() else None

    def _click(self, x: float, y: float) -> None:
        if (key := self._nearest(QPointF(*self._pixels(np.array([x, y]))))) is not None:
            self.picked.emit(key)
