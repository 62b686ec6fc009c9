"""Named bars. Each name is written on its bar, where there is room for a long one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from tcgui.gui.plots.frame import faded
from tcgui.gui.plots.plot import Plot
from tcgui.gui.plots.ruler import Ruler, Tick
from tcgui.gui.views.parts.chart import tint

_TALLEST_ROW = 34
_ALIGN = Qt.AlignmentFlag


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
        self._end = end or 1.25 * max((bar.length for bar in bars), default=0) or 1.0
        self.set_rulers(measure, _Blank())
        self.show_all()

    def clear(self) -> None:
        self.bars, self._target = (), 0
        super().clear()

    def show_all(self) -> None:
        self.box.setRange(xRange=(0, self._end), yRange=(0, 1), padding=0)

    def paint_under(self, painter: QPainter) -> None:
        super().paint_under(painter)
        area = self.frame.area.adjusted(0, 2, 0, -2)
        height = min(area.height() / max(len(self.bars), 1), _TALLEST_ROW)
        font = self.frame.small_font
        if height < QFontMetricsF(font).height():
            font.setPixelSize(max(7, int(height) - 1))
        painter.setFont(font)
        metrics = QFontMetricsF(font)
        if self._target:
            at = round(area.left() + area.width() * self._target / self._end)
            painter.setPen(QPen(self.ink, 1, Qt.PenStyle.DashLine))
            painter.drawLine(at, round(area.top()), at, round(area.bottom()))
        for number, bar in enumerate(self.bars):
            line = QRectF(area.left(), area.top() + number * height, area.width(), height)
            filled = line.adjusted(0, height / 10, 0, -height / 10)
            filled.setWidth(max(2.0, area.width() * min(bar.length / self._end, 1)))
            painter.fillRect(filled, tint(bar.colour, 0.35))
            painter.fillRect(filled.adjusted(filled.width() - 2, 0, 0, 0), QColor(bar.colour))
            line.adjust(6, 0, -4, 0)
            room = line.width() - metrics.horizontalAdvance(bar.text) - 8
            painter.setPen(faded(1))
            name = metrics.elidedText(bar.name, Qt.TextElideMode.ElideRight, room)
            painter.drawText(line, _ALIGN.AlignLeft | _ALIGN.AlignVCenter, name)
            painter.drawText(line, _ALIGN.AlignRight | _ALIGN.AlignVCenter, bar.text)
