"""Several small maps as one figure, under one key."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPen

from tcgui.gui.maps.grid import ARROWS
from tcgui.gui.maps.tiles import Picture, Tiles, paint_rings, rasterise
from tcgui.gui.plots.colours import HIGHLIGHT
from tcgui.gui.plots.frame import Frame, Range, faded, write
from tcgui.gui.plots.key import Key, Swatch
from tcgui.gui.plots.plot import Plot
from tcgui.gui.plots.ruler import Ruler
from tcgui.gui.worker import Background

_ASPECT = 1.2
_GAP = 8
_LEAST_SIZE_WITH_RULERS = (220, 180)


@dataclass(frozen=True, eq=False)
class Panel:
    caption: str
    rows: Ruler
    columns: Ruler
    source: Callable[[Tiles], Picture]
    """Runs off the GUI thread."""

    @property
    def shape(self) -> tuple[int, int]:
        assert self.rows.axis is not None and self.columns.axis is not None
        return self.rows.axis.size, self.columns.axis.size

    @property
    def ranges(self) -> tuple[Range, Range]:
        """Across and down."""
        first, last = -0.5, self.shape[0] - 0.5
        return (-0.5, self.shape[1] - 0.5), (last, first) if self.rows.runs_up else (first, last)


class Gallery(Plot):
    chosen = Signal(int)
    """The number of the panel that the user clicked, or pressed Enter on."""

    def __init__(self, title: str, help_text: str) -> None:
        self.panels: Sequence[Panel] = ()
        self.areas: list[QRectF] = []
        """Where each panel's map lies."""
        self.marked: int | None = None
        self._frames: list[Frame] = []
        self._drawn: list[tuple[Tiles, Picture]] = []
        self._asked: list[Tiles] = []
        self._across = 1
        super().__init__(title, help_text)
        self.frame.bare = True
        self.box.setMouseEnabled(False, False)
        self._background = Background(self)

    def set_panels(self, panels: Sequence[Panel]) -> None:
        self._background.cancel()
        self.panels, self.marked = panels, None
        self._drawn, self._asked, self._frames, self.areas = [], [], [], []
        self.arrange()

    def mark(self, number: int | None) -> None:
        self.marked = number
        self.viewport().update()

    def arrange(self) -> None:
        super().arrange()
        if self._arranging or not self.panels:
            return
        self._lay_out()
        asked = [
            Tiles.covering(panel.shape, area.height(), area.width())
            for panel, area in zip(self.panels, self.areas, strict=True)
        ]
        if [tiles.shape for tiles in asked] != [tiles.shape for tiles in self._asked]:
            self._asked = asked
            self._background.run(partial(_pictures, self.panels, asked), self._deliver)

    def paint_under(self, painter: QPainter) -> None:
        ratio = painter.device().devicePixelRatio()
        for panel, area, drawn in zip(self.panels, self.areas, self._drawn, strict=False):
            painter.drawImage(
                area, rasterise(*drawn, *panel.ranges, (area.size() * ratio).toSize(), round(ratio))
            )

    def paint_over(self, painter: QPainter) -> None:
        for frame in self._frames:
            frame.paint(painter)
        painter.setFont(self.frame.small_font)
        line = painter.fontMetrics().height()
        for panel, area, drawn in zip(self.panels, self.areas, self._drawn, strict=False):
            if not self._frames:
                painter.setPen(faded(0.85))
                above = QRectF(area.left(), area.top() - line - 2, area.width(), line)
                write(painter, above, Qt.AlignmentFlag.AlignLeft, panel.caption)
            # The grey of missing cells is the same in both themes.
            painter.setPen(QColor("#333333"))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, drawn[1].message)
            paint_rings(painter, *drawn, *panel.ranges, area)
        if self.marked is not None:
            painter.setPen(QPen(QColor(HIGHLIGHT), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self.areas[self.marked].adjusted(-2, -2, 2, 2))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        number = self._panel_at(event.position())
        text = "" if number is None else f"{self.panels[number].caption}\nClick to enlarge."
        self.read_out(text, event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (
            event.button() == Qt.MouseButton.LeftButton
            and (number := self._panel_at(event.position())) is not None
        ):
            self.chosen.emit(number)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.panels and (step := ARROWS.get(Qt.Key(event.key()))) is not None:
            number = 0 if self.marked is None else self.marked + step[0] * self._across + step[1]
            if 0 <= number < len(self.panels):
                self.mark(number)
                self.announce(self.panels[number].caption, self.areas[number].center())
        elif (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and self.marked is not None
        ):
            self.chosen.emit(self.marked)
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        room, count = self.frame.area, len(self.panels)
        self._across = across = max(
            range(1, count + 1),
            key=lambda across: min(
                room.width() / across / _ASPECT, room.height() / math.ceil(count / across)
            ),
        )
        width, height = room.width() / across, room.height() / math.ceil(count / across)
        ruled = width >= _LEAST_SIZE_WITH_RULERS[0] and height >= _LEAST_SIZE_WITH_RULERS[1]
        line = QFontMetricsF(self.frame.small_font).height()
        self._frames, self.areas = [], []
        for number, panel in enumerate(self.panels):
            row, column = divmod(number, across)
            bounds = QRectF(room.left() + column * width, room.top() + row * height, width, height)
            if ruled:
                self._frames.append(frame := Frame(panel.caption, panel.columns, panel.rows))
                x, y = panel.ranges
                frame.arrange(bounds, self.frame.small_font, x, (min(y), max(y)), y_down=y[0] < y[1])
                self.areas.append(frame.area)
            else:
                area = bounds.adjusted(0, line + 2, -_GAP, -_GAP / 2).toRect()
                self.areas.append(QRectF(area.x(), area.y(), max(1, area.width()), max(1, area.height())))

    def _panel_at(self, pixel: QPointF) -> int | None:
        return next((number for number, area in enumerate(self.areas) if area.contains(pixel)), None)

    def _deliver(self, drawn: list[tuple[Tiles, Picture]]) -> None:
        self._drawn = drawn
        entries = dict.fromkeys(entry for _, picture in drawn for entry in picture.key or ())
        self.frame.key = Key(tuple(sorted(entries, key=lambda entry: isinstance(entry, Swatch))))
        self.arrange()


def _pictures(panels: Sequence[Panel], tiles: Sequence[Tiles]) -> list[tuple[Tiles, Picture]]:
    return [(each, panel.source(each)) for panel, each in zip(panels, tiles, strict=True)]
