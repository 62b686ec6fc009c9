"""What surrounds a plot's data: title, ticks, axis titles and key. All of it is plain text."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cache

import numpy as np
from PySide6.QtCore import QLineF, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from tcgui.gui.plots.colours import Scale
from tcgui.gui.plots.key import Key, Swatch
from tcgui.gui.plots.ruler import Ruler, widest_label
from tcgui.gui.theme import theme

Range = tuple[float, float]

_PAD = 8
_TICK = 4
_WIDEST_LABEL = 128
_ALIGN = Qt.AlignmentFlag


def faded(strength: float) -> QColor:
    """The colour of text, mixed into the background."""
    return QColor(_mixed(theme().colours.surface, theme().colours.text, strength))


@cache
def _mixed(first: str, second: str, strength: float) -> int:
    paper, ink = (np.array(QColor(each).getRgb()) for each in (first, second))
    return QColor(*(paper + strength * (ink - paper)).astype(int).tolist()[:3]).rgb()


@dataclass
class Frame:
    title: str
    x: Ruler = field(default_factory=Ruler)
    y: Ruler = field(default_factory=Ruler)
    key: Key = field(default_factory=Key)
    shared_y: Ruler | None = None
    shared_key: tuple[Swatch | Scale, ...] = ()
    """On screen a neighbour shows these two. A figure that is saved alone needs them itself."""
    reserved: QMarginsF = field(default_factory=QMarginsF)
    """Room beside the data that the plot fills itself."""
    bare: bool = False
    """Only the title and the key."""
    area: QRectF = field(default_factory=QRectF)
    """Where the data go. It and the ticks are set by `arrange`."""
    x_ticks: list[tuple[QRectF, float, str]] = field(default_factory=list)
    y_ticks: list[tuple[QRectF, float, str]] = field(default_factory=list)
    """Each tick's text box, pixel position and text."""
    _given: object = None
    _bounds: QRectF = field(default_factory=QRectF)
    _font: QFont = field(default_factory=QFont)

    def arrange(self, bounds: QRectF, font: QFont, x_range: Range, y_range: Range, y_down: bool) -> None:
        # Measuring labels is slow, and most new pictures leave the frame as it is.
        given = (
            bounds,
            font,
            x_range,
            y_range,
            y_down,
            self.title,
            self.x,
            self.y,
            self.key,
            self.reserved,
            self.bare,
        )
        if given == self._given:
            return
        self._given = given
        self._bounds, self._font = bounds.adjusted(_PAD, _PAD / 2, -_PAD, -_PAD / 2), font
        metrics = QFontMetricsF(self.small_font)
        line = math.ceil(metrics.height())
        area = self._bounds.marginsRemoved(self.reserved)
        area.adjust(0, self._title_height, -_PAD / 2, -self.key.height(metrics, self._bounds.width()))
        if self.bare:
            self.area = area
            return
        area.adjust(line + 2 if self.y.title else 0, 0, 0, -line - _TICK - (line + 4 if self.x.title else 2))

        # Names are set close, since none can be guessed from its neighbours.
        spacing = line + (1 if self.y.has_names else 8)
        ticks = self.y.ticks(*y_range, area.height(), lambda _: spacing)
        width = max((metrics.horizontalAdvance(text) for _, text in ticks), default=0)
        if self.y.axis is not None:
            # Labels from the whole mode, so that the margin keeps still while the user pans.
            width = widest_label(self.y.axis, metrics)
        most = bounds.width() / (3 if self.y.has_names else 2)
        width = min(8 * math.ceil(width / 8 + 0.1), _WIDEST_LABEL, most)
        area.setLeft(area.left() + width + _TICK + 2)
        self.area = area = QRectF(area.toRect())
        area.setSize(area.size().expandedTo(QRectF(0, 0, 1, 1).size()))
        self.y_ticks = []
        for value, text in ticks:
            along = (value - y_range[0]) / (y_range[1] - y_range[0]) * area.height()
            at = area.top() + along if y_down else area.bottom() - along
            box = QRectF(area.left() - _TICK - 2 - width, at - line / 2, width, line)
            self.y_ticks.append((box, at, metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, width)))
        self._arrange_x(metrics, x_range)

    def _arrange_x(self, metrics: QFontMetricsF, x_range: Range) -> None:
        area, self.x_ticks = self.area, []
        widest = min(_WIDEST_LABEL, area.width() / 2)
        if self.x.axis is not None and self.x.axis.size <= area.width() / 56:
            # A few names are worth more shortened than left out.
            widest = area.width() / (x_range[1] - x_range[0]) - 11

        def shortened(text: str) -> str:
            return (
                metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, widest) if self.x.has_names else text
            )

        gap = 10 if self.x.axis else 24
        taken = -math.inf
        ticks = self.x.ticks(
            *x_range, area.width(), lambda text: metrics.horizontalAdvance(shortened(text)) + gap
        )
        for value, text in ticks:
            at = area.left() + (value - x_range[0]) / (x_range[1] - x_range[0]) * area.width()
            width = metrics.horizontalAdvance(shortened(text)) + 2
            left = max(2, min(at - width / 2, area.right() + 1.5 * _PAD - 2 - width))
            if left >= taken:
                box = QRectF(left, area.bottom() + _TICK + 1, width, metrics.height())
                self.x_ticks.append((box, at, shortened(text)))
                taken = box.right() + 3

    @property
    def small_font(self) -> QFont:
        font = QFont(self._font)
        font.setPointSizeF(max(8.0, font.pointSizeF() * 0.9))
        return font

    @property
    def _title_height(self) -> float:
        return QFontMetricsF(self._font).height() + 8 if self.title else _PAD

    def paint_grid(self, painter: QPainter) -> None:
        painter.setPen(QPen(faded(0.08), 1))
        area = self.area
        painter.drawLines([QLineF(at, area.top(), at, area.bottom()) for _, at, _ in self.x_ticks])
        painter.drawLines([QLineF(area.left(), at, area.right(), at) for _, at, _ in self.y_ticks])

    def paint(self, painter: QPainter) -> None:
        area, bounds, soft = self.area, self._bounds, faded(0.78)
        bold = QFont(self._font)
        bold.setWeight(QFont.Weight.DemiBold)
        painter.setFont(bold)
        painter.setPen(faded(1))
        heading = QRectF(bounds.left(), bounds.top(), bounds.width(), self._title_height - 4)
        write(painter, heading, _ALIGN.AlignLeft, self.title)
        painter.setFont(self.small_font)
        metrics = QFontMetricsF(self.small_font)
        key_top = bounds.bottom() - self.key.height(metrics, bounds.width())
        self.key.paint(painter, bounds.adjusted(0, key_top - bounds.top(), 0, 0), soft)
        if self.bare:
            return

        # The border lies outside the data, where it cannot cover a cell at the edge.
        painter.setPen(QPen(faded(0.3), 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(area.adjusted(-0.5, -0.5, 0.5, 0.5))
        painter.drawLines(
            [QLineF(at, area.bottom() + 1, at, area.bottom() + _TICK) for _, at, _ in self.x_ticks]
        )
        painter.drawLines([QLineF(area.left() - _TICK, at, area.left() - 1, at) for _, at, _ in self.y_ticks])

        painter.setPen(soft)
        line = metrics.height()
        for box, _, text in self.x_ticks:
            painter.drawText(box, _ALIGN.AlignCenter, text)
        for box, _, text in self.y_ticks:
            painter.drawText(box, _ALIGN.AlignRight | _ALIGN.AlignVCenter, text)
        below = QRectF(area.left(), area.bottom() + _TICK + line + 2, area.width(), line)
        write(painter, below, _ALIGN.AlignHCenter, self.x.title)
        painter.save()
        painter.translate(bounds.left() - 2, area.center().y())
        painter.rotate(-90)
        reach = min(area.center().y() - heading.bottom(), bounds.bottom() - area.center().y())
        write(painter, QRectF(-reach, 0, 2 * reach, line), _ALIGN.AlignHCenter, self.y.title)
        painter.restore()


def write(painter: QPainter, box: QRectF, alignment: Qt.AlignmentFlag, text: str) -> None:
    shown = QFontMetricsF(painter.font()).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, alignment | _ALIGN.AlignVCenter, shown)
