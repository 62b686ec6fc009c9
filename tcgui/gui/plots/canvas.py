"""A plot of lines, dots and bars, which finds its own range."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from tcgui.data.cells import Floats
from tcgui.gui.plots.colours import tint
from tcgui.gui.plots.plot import Plot
from tcgui.gui.plots.ruler import Ruler

_MOST_SMOOTHED = 400
"""Qt takes far longer over a long jagged line if it is antialiased or wide."""
_PADDING = np.array([0.03, 0.07])
_LEAST_SPAN = 1e-4
"""Of a range, as a share of the numbers in it. Anything finer is rounding, not shape."""
_FAR_PIXELS = 1e6


def dot_style(count: int) -> tuple[float, float]:
    """A size and an opacity at which that many dots can be told apart."""
    return (7, 1.0) if count <= 60 else (5, 0.8) if count <= 600 else (4, 0.5)


class Canvas(Plot):
    """All methods take values, not positions. What a log ruler cannot show is left out.

    Lines and bars are painted in pixels, since Qt's paths refuse coordinates beyond 1e128.
    """

    def __init__(self, title: str, help_text: str) -> None:
        self._layers: list[Callable[[QPainter], None]] = []
        self._included: list[Floats] = []
        self._ranges: object = None
        self._settled = True
        super().__init__(title, help_text)
        self.box.disableAutoRange()
        self.scene().sigPrepareForPaint.connect(self._settle)

    def begin(self, x: Ruler | str, y: Ruler | str) -> None:
        """Start again. The user's zoom stays if the new drawing covers the same ranges."""
        self.clear()
        self.set_rulers(x, y)

    def clear(self) -> None:
        self._layers, self._included = [], []
        super().clear()

    def positions(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """One row a point."""
        columns = np.array(np.broadcast_arrays(np.atleast_1d(x), y), np.float64)
        for values, ruler in zip(columns, (self.frame.x, self.frame.y), strict=True):
            if ruler.log:
                values[:] = np.log10(np.where(values > 0, values, np.nan))
        return np.where(np.isfinite(columns), columns, np.nan).T

    def pixels(self, positions: Floats) -> Floats:
        self._settle()
        (low, high), area = np.array(self.box.viewRange()).T, self.frame.area
        shares = (positions - low) / (high - low)
        pixels = (area.left(), area.bottom()) + shares * (area.width(), -area.height())
        return np.asarray(pixels.clip(-_FAR_PIXELS, _FAR_PIXELS))

    def include(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Keep these points in view, and give their positions."""
        points = self.positions(x, y)
        self._included.append(points)
        self._settled = False
        return points

    def line(self, x: ArrayLike, y: ArrayLike, colour: str | QColor, width: float = 1.6) -> None:
        """It has gaps at NaN."""
        self._layers.append(partial(self._paint_line, self.include(x, y), QColor(colour), width))

    def dots(
        self, x: ArrayLike, y: ArrayLike, colour: str | QColor, size: float = 0, ring: bool = False
    ) -> None:
        """Without a size, the more dots there are the smaller and fainter they get."""
        points = self.include(x, y)
        points = points[np.isfinite(points).all(axis=1)]
        if not size:
            size, opacity = dot_style(len(points))
            colour = tint(colour, opacity)
        if len(points):
            pen, brush = (pg.mkPen(colour, width=1.6), None) if ring else (None, pg.mkBrush(colour))
            self.add(pg.ScatterPlotItem(pos=points, size=size, pen=pen, brush=brush), in_range=False)

    def spans(self, x: Floats, lower: ArrayLike, upper: ArrayLike, colour: QColor, width: float) -> None:
        """Upright bars."""
        corners = self.include(x - width / 2, lower), self.include(x + width / 2, upper)
        self._layers.append(partial(self._paint_spans, *corners, colour))

    def shade(self, x: Floats, colour: QColor, width: float) -> None:
        """Bars from the bottom of the plot to its top."""
        sides = self.positions(x - width / 2, 1), self.positions(x + width / 2, 1)
        self._layers.append(partial(self._paint_spans, *sides, colour, whole=True))

    def guide(self, x: float | None = None, y: float | None = None) -> None:
        """A dashed line at an x or at a y; with neither, the diagonal."""
        (point,) = self.positions(1 if x is None else x, 1 if y is None else y)
        self._layers.append(partial(self._paint_guide, point, x is not None, y is not None))

    def paint_under(self, painter: QPainter) -> None:
        super().paint_under(painter)
        painter.setClipRect(self.frame.area)
        for layer in self._layers:
            layer(painter)

    def _paint_line(self, points: Floats, colour: QColor, width: float, painter: QPainter) -> None:
        smooth = len(points) <= _MOST_SMOOTHED
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, smooth)
        painter.setPen(QPen(colour, width if smooth else 0))
        pixels = self.pixels(points)
        # Separate segments are many times quicker than one path, whose joins Qt works out.
        ends = np.hstack([pixels[:-1], pixels[1:]])
        painter.drawLines([QLineF(*each) for each in ends[np.isfinite(ends).all(axis=1)].tolist()])

    def _paint_spans(
        self, first: Floats, second: Floats, colour: QColor, painter: QPainter, whole: bool = False
    ) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        corners = np.hstack([self.pixels(first), self.pixels(second)]).round()
        if whole:
            corners[:, 1], corners[:, 3] = self.frame.area.bottom(), self.frame.area.top()
        for left, bottom, right, top in corners[np.isfinite(corners).all(axis=1)].tolist():
            painter.fillRect(QRectF(left, top, max(right - left, 1), bottom - top), colour)

    def _paint_guide(self, point: Floats, upright: bool, level: bool, painter: QPainter) -> None:
        ends = np.array(self.box.viewRange()).T
        if upright or level:
            ends[:, int(level)] = point[int(level)]
        else:
            ends[0], ends[1] = ends[0].max(), ends[1].min()
        if np.isfinite(ends).all():
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, not (upright or level))
            painter.setPen(QPen(self.ink, 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(*self.pixels(ends).ravel()))

    def _settle(self) -> None:
        if self._settled:
            return
        self._settled = True
        points = np.concatenate([np.full((1, 2), np.nan), *self._included])
        low, high = np.nan_to_num(np.fmin.reduce(points)), np.nan_to_num(np.fmax.reduce(points))
        size = np.maximum(np.abs(low), np.abs(high))
        flat = high - low <= _LEAST_SPAN * size
        margin = np.where(flat, np.where(size > 0, size / 10, 1), _PADDING * (high - low))
        x, y = np.array([low - margin, high + margin]).T.tolist()
        if (x, y) != self._ranges:
            self._ranges = x, y
            self.set_home((x[0], x[1]), (y[0], y[1]))
            self.box.prepareForPaint()
