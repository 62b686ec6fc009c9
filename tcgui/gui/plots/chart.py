"""A canvas whose points can be read, picked and marked."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPen

from tcgui.data.cells import Floats
from tcgui.gui.plots.canvas import Canvas
from tcgui.gui.plots.colours import HIGHLIGHT
from tcgui.gui.plots.frame import write

_REACH_PIXELS = 14
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Down: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: 1}


class Chart(Canvas):
    picked = Signal(int)
    """The key of the point that the user clicked, or moved to with the arrow keys."""

    def __init__(self, title: str, help_text: str) -> None:
        self._points, self._keys = np.empty((0, 2)), np.empty(0, np.int64)
        self._describe: Callable[[int], str] = str
        self._marked: Floats | None = None
        self._names: dict[int, str] = {}
        super().__init__(title, help_text)
        self.clicked.connect(self._click)

    def clear(self) -> None:
        self._points, self._keys, self._marked = np.empty((0, 2)), np.empty(0, np.int64), None
        self._describe, self._names = str, {}
        super().clear()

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
        return QPointF(*self.pixels(self._points[self._keys == key])[0])

    def paint_over(self, painter: QPainter) -> None:
        self._paint_names(painter)
        if self._marked is not None and np.isfinite(self._marked).all():
            centre = QPointF(*self.pixels(self._marked))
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

    def _nearest(self, pixel: QPointF) -> int | None:
        distances = np.hypot(*(self.pixels(self._points) - (pixel.x(), pixel.y())).T)
        return int(self._keys[distances.argmin()]) if (distances <= _REACH_PIXELS).any() else None

    def _click(self, x: float, y: float) -> None:
        if (key := self._nearest(QPointF(*self.pixels(np.array([x, y]))))) is not None:
            self.picked.emit(key)
