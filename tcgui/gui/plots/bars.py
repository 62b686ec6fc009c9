"""A few bars, each with its name before it and its value after it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPen

from tcgui.gui.plots.frame import faded, write
from tcgui.gui.plots.plot import Plot
from tcgui.gui.plots.ruler import Ruler, Tick

_THICKEST = 20
_GAP = 6
_WIDEST_NAME = 0.45
"""As a share of the plot."""


@dataclass(frozen=True)
class Bar:
    name: str
    length: float
    text: str
    colour: str


class _Blank(Ruler):
    def ticks(self, low: float, high: float, length: float, room: Callable[[str], float]) -> list[Tick]:
        return []


class Bars(Plot):
    def __init__(self, title: str, help_text: str) -> None:
        self.bars: Sequence[Bar] = ()
        self._end, self._target = 1.0, 0.0
        super().__init__(title, help_text, y=_Blank())
        self.box.setMouseEnabled(False, False)

    def show_bars(self, bars: Sequence[Bar], measure: str, end: float = 0, target: float = 0) -> None:
        """The ruler runs from 0 to `end`, by default a little past the longest. `target` gets a line."""
        self.clear()
        self.bars, self._target = bars, target
        self._end = end or 1.05 * max((bar.length for bar in bars), default=0) or 1.0
        self.set_rulers(measure, _Blank())
        self.set_home((0, self._end), (0, 1))

    def clear(self) -> None:
        self.bars, self._target = (), 0
        super().clear()

    def arrange(self) -> None:
        measure = QFontMetricsF(self.frame.small_font).horizontalAdvance
        names = max((measure(bar.name) for bar in self.bars), default=0)
        texts = max((measure(bar.text) for bar in self.bars), default=0)
        self.frame.reserved = QMarginsF(min(names, _WIDEST_NAME * self.width()) - _GAP, 0, texts + 2, 0)
        super().arrange()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """A name may have been shortened, so the read-out has all of it."""
        area, at = self.frame.area, event.position()
        number = int((at.y() - area.top()) * len(self.bars) // area.height())
        bar = self.bars[number] if 0 <= number < len(self.bars) else None
        self.read_out("" if bar is None else f"{bar.name}: {bar.text}", at)

    def paint_over(self, painter: QPainter) -> None:
        area, font = self.frame.area, self.frame.small_font
        height = area.height() / max(len(self.bars), 1)
        if height < QFontMetricsF(font).height() - 2:
            font.setPixelSize(max(7, int(height) - 1))
        painter.setFont(font)
        painter.setPen(faded(0.9))
        thickness = min(0.7 * height, _THICKEST)
        for number, bar in enumerate(self.bars):
            middle = area.top() + (number + 0.5) * height
            length = max(bar.length > 0, area.width() * min(bar.length / self._end, 1))
            painter.fillRect(
                QRectF(area.left(), middle - thickness / 2, length, thickness), QColor(bar.colour)
            )
            before = QRectF(2, middle - _THICKEST, area.left() - _GAP - 2, 2 * _THICKEST)
            write(painter, before, Qt.AlignmentFlag.AlignRight, bar.name)
            after = QRectF(area.right() + _GAP, before.top(), self.width() - area.right(), before.height())
            write(painter, after, Qt.AlignmentFlag.AlignLeft, bar.text)
        if self._target:
            at = area.left() + area.width() * self._target / self._end
            painter.setPen(QPen(faded(1), 1.2, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(at, area.top(), at, area.bottom()))
        super().paint_over(painter)
