"""The legend under a plot: a colour bar and named swatches, wrapped to the width."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QLinearGradient, QPainter, QPen

from tcgui.gui.plots.colours import MISSING, NOT_APPLICABLE, Scale, ramp
from tcgui.wording import number_text

_MARK = 14
_BAR = 110
_GAP = 5
_BETWEEN = 14
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Swatch:
    name: str
    colour: str
    shape: Literal["box", "hatch", "line", "dash", "dot", "ring"] = "box"


MISSING_SWATCH = Swatch("missing", MISSING)
NOT_APPLICABLE_SWATCH = Swatch("not applicable", NOT_APPLICABLE)


@dataclass(frozen=True)
class Key:
    entries: tuple[Swatch | Scale, ...] = ()

    def height(self, metrics: QFontMetricsF, width: float) -> float:
        return max((place.bottom() for _, place in self._places(metrics, width)), default=0)

    def paint(self, painter: QPainter, area: QRectF, ink: QColor) -> None:
        metrics = QFontMetricsF(painter.font())
        for entry, place in self._places(metrics, area.width()):
            place.translate(area.topLeft())
            if isinstance(entry, Swatch):
                _paint_mark(painter, entry, QPointF(place.left() + _MARK / 2, place.center().y()))
                place.setLeft(place.left() + _MARK + _GAP)
                text = entry.name
            else:
                low, text = number_text(entry.low, 3), number_text(entry.high, 3)
                spare = place.width() - metrics.horizontalAdvance(f"  {low}{text}") - _BAR / 2 - 2 * _GAP
                lead = f"{metrics.elidedText(entry.title, Qt.TextElideMode.ElideRight, spare)}  {low}".strip()
                painter.setPen(ink)
                painter.drawText(place, _LEFT, lead)
                start = place.left() + metrics.horizontalAdvance(lead) + _GAP
                place.setLeft(place.right() - metrics.horizontalAdvance(text) - 1)
                bar = QRectF(start, place.center().y() - 5, place.left() - _GAP - start, 10)
                _paint_bar(painter, entry, bar)
            painter.setPen(ink)
            painter.drawText(
                place, _LEFT, metrics.elidedText(text, Qt.TextElideMode.ElideRight, place.width())
            )

    def _places(self, metrics: QFontMetricsF, width: float) -> Iterator[tuple[Swatch | Scale, QRectF]]:
        left, top, line = 0.0, 0.0, metrics.height() + 3
        for entry in self.entries:
            if isinstance(entry, Swatch):
                needed = _MARK + _GAP + metrics.horizontalAdvance(entry.name) + 2
            else:
                texts = f"{entry.title}  {number_text(entry.low, 3)}{number_text(entry.high, 3)}"
                needed = metrics.horizontalAdvance(texts) + _BAR + 2 * _GAP
            if left and left + needed > width:
                left, top = 0.0, top + line
            yield entry, QRectF(left, top, min(needed, width), line)
            left += needed + _BETWEEN


def _paint_mark(painter: QPainter, swatch: Swatch, centre: QPointF) -> None:
    colour = QColor(swatch.colour)
    dashes = Qt.PenStyle.DotLine if swatch.shape == "dash" else Qt.PenStyle.SolidLine
    painter.setPen(QPen(colour, 2, dashes, Qt.PenCapStyle.FlatCap))
    painter.setBrush(Qt.BrushStyle.NoBrush if swatch.shape == "ring" else colour)
    if swatch.shape == "box":
        painter.drawRoundedRect(QRectF(centre.x() - 4.5, centre.y() - 4.5, 9, 9), 1, 1)
    elif swatch.shape == "hatch":
        painter.fillRect(QRectF(centre.x() - 5.5, centre.y() - 5.5, 11, 11), colour)
        painter.setPen(QPen(colour.lighter(190), 1))
        for shift in (-5, -1, 3, 7):
            low, high = max(-5, shift - 5), min(5, shift + 5)
            painter.drawLine(centre + QPointF(low, shift - low), centre + QPointF(high, shift - high))
    elif swatch.shape in ("dot", "ring"):
        radius = 4 if swatch.shape == "ring" else 2.5
        painter.drawEllipse(centre, radius, radius)
    else:
        painter.drawLine(centre - QPointF(_MARK / 2, 0), centre + QPointF(_MARK / 2, 0))


def _paint_bar(painter: QPainter, scale: Scale, bar: QRectF) -> None:
    gradient = QLinearGradient(bar.topLeft(), bar.topRight())
    stops = ramp(scale.ramp)[::15]
    for number, colour in enumerate(stops):
        gradient.setColorAt(number / (len(stops) - 1), QColor(int(colour)))
    painter.fillRect(bar, gradient)
