"""The widget that every figure is drawn in."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QColor,
    QContextMenuEvent,
    QCursor,
    QEnterEvent,
    QFocusEvent,
    QFontMetricsF,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsView, QMenu, QToolButton, QToolTip

from tcgui.gui.errors import contained
from tcgui.gui.plots import export
from tcgui.gui.plots.colours import Scale
from tcgui.gui.plots.frame import Frame, Range, faded
from tcgui.gui.plots.key import Key, Swatch
from tcgui.gui.plots.ruler import Ruler
from tcgui.gui.theme import theme
from tcgui.gui.widgets import explain, icon, label, tooltip

_ZOOM_KEYS = {Qt.Key.Key_Plus: 0.5, Qt.Key.Key_Equal: 0.5, Qt.Key.Key_Minus: 2.0}


class Plot(pg.GraphicsView):
    """pyqtgraph items inside a frame of our own, which follows the theme and never clips a label."""

    clicked = Signal(float, float)
    """A click on the data, in the rulers' positions (logarithms on a log ruler)."""

    def __init_subclass__(cls, **details: Any) -> None:
        super().__init_subclass__(**details)
        for name in [name for name in vars(cls) if name.endswith("Event")]:
            setattr(cls, name, contained(getattr(cls, name)))

    def __init__(self, title: str, help_text: str, x: Ruler | str = "", y: Ruler | str = "") -> None:
        self.frame = Frame(title)
        self.box = pg.ViewBox(enableMenu=False)
        self.message = ""
        self._home: tuple[Range, Range] | None = None
        self._arranging = True
        super().__init__(background=None)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setAntialiasing(True)
        self.setMinimumSize(160, 130)
        self.setAccessibleName(title)
        self.setAccessibleDescription(help_text)
        self.readout = label(role="card", wrap=False)
        self.readout.setParent(self)
        self.readout.setMargin(5)
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.readout.hide()
        self._menu_button = QToolButton(self)
        self._menu_button.setIcon(icon("export"))
        self._menu_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        explain(self._menu_button, "Figure menu", "Copy this figure, or save it as PNG or SVG.").hide()
        self._menu_button.clicked.connect(lambda: self.context_menu().popup(QCursor.pos()))
        self.scene().addItem(self.box)
        self.scene().sigMouseClicked.connect(self._scene_clicked)
        self.box.sigRangeChanged.connect(self.arrange)
        theme().changed.connect(self.arrange)
        self._arranging = False
        self.set_rulers(x, y)

    def set_title(self, title: str) -> None:
        self.frame.title = title
        self.setAccessibleName(title)
        self.arrange()

    def set_rulers(self, x: Ruler | str, y: Ruler | str) -> None:
        """Set these before adding items. A text is the title of a plain numeric ruler."""
        self.frame.x, self.frame.y = (Ruler(each) if isinstance(each, str) else each for each in (x, y))
        self.arrange()

    def set_key(self, *entries: Swatch | Scale) -> None:
        self.frame.key = Key(entries)
        self.arrange()

    @contextmanager
    def standing_alone(self) -> Iterator[None]:
        """Within this, it has the labels and the key that it otherwise shares with a neighbour."""
        frame, y, key = self.frame, self.frame.y, self.frame.key
        frame.y, frame.key = frame.shared_y or y, Key((*frame.shared_key, *key.entries))
        lent = frame.y, frame.key
        self.arrange()
        try:
            yield
        finally:
            # A result may have arrived meanwhile, with a ruler and a key of its own.
            frame.y = y if frame.y is lent[0] else frame.y
            frame.key = key if frame.key is lent[1] else frame.key
            self.arrange()

    def set_message(self, message: str) -> None:
        """A few words over the middle of the data, such as why there are none."""
        self.message = message
        self.viewport().update()

    def read_out(self, text: str, at: QPointF) -> None:
        """Show a text beside a pixel, until the pointer leaves. An empty one shows nothing."""
        self.readout.setText(text)
        self.readout.adjustSize()
        width, height = self.readout.width(), self.readout.height()
        top = at.y() + 18 if at.y() + 18 + height < self.height() else at.y() - 10 - height
        self.readout.move(int(max(0, min(at.x() + 14, self.width() - width))), int(max(0, top)))
        self.readout.setVisible(bool(text))

    def announce(self, text: str, at: QPointF) -> None:
        """Read out what the user has moved to, also to a screen reader."""
        self.read_out(text, at)
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def add(self, item: Any, *, in_range: bool = True) -> None:
        """Add a pyqtgraph item. It takes positions, not values."""
        self.box.addItem(item, ignoreBounds=not in_range)

    def clear(self) -> None:
        self.box.clear()
        self.message = ""
        self.set_key()

    def set_home(self, x: Range, y: Range) -> None:
        """Show these ranges, now and when the user asks for everything."""
        self._home = x, y
        self.show_all()

    def show_all(self) -> None:
        if self._home is None:
            self.box.enableAutoRange()
        else:
            self.box.setRange(xRange=self._home[0], yRange=self._home[1], padding=0)

    def zoom(self, x: float, y: float, about: QPointF | None = None) -> None:
        """Multiply the visible ranges, keeping the data under the pixel `about` where they are."""
        free_x, free_y = self.box.state["mouseEnabled"]
        centre = None if about is None else self.box.mapSceneToView(about)
        self.box.scaleBy((x if free_x else 1, y if free_y else 1), centre)

    @property
    def ink(self) -> QColor:
        """The colour for reference lines and other marks that mean nothing by their colour."""
        return faded(0.75)

    def arrange(self) -> None:
        if self._arranging:
            return
        self._arranging = True
        try:
            # Resizing the box can change its padding, and so its range and ticks.
            for _ in range(2):
                x_range, y_range = ((low, high) for low, high in self.box.viewRange())
                self.frame.arrange(QRectF(self.rect()), self.font(), x_range, y_range, self.box.yInverted())
                if self.box.geometry() == self.frame.area:
                    break
                self.box.setGeometry(self.frame.area)
        finally:
            self._arranging = False
        self.viewport().update()

    def context_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Show &all", self.show_all)
        menu.addSeparator()
        menu.addAction("&Copy image", lambda: export.copy_image(self))
        menu.addAction("Save as &PNG…", lambda: export.save_as(self, "png"))
        menu.addAction("Save as &SVG…", lambda: export.save_as(self, "svg"))
        return menu

    def paint_under(self, painter: QPainter) -> None:
        self.frame.paint_grid(painter)

    def paint_over(self, painter: QPainter) -> None:
        if not self.message:
            return
        painter.setFont(self.font())
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        box = QFontMetricsF(self.font()).boundingRect(
            self.frame.area.adjusted(12, 0, -12, 0), flags, self.message
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(0))
        painter.drawRoundedRect(box.adjusted(-10, -5, 10, 5), 4, 4)
        painter.setPen(self.ink)
        painter.drawText(box.adjusted(-1, 0, 1, 0), flags, self.message)

    @contained
    def drawBackground(self, painter: QPainter, _: QRectF) -> None:
        painter.save()
        painter.fillRect(self.rect(), faded(0))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.paint_under(painter)
        painter.restore()

    @contained
    def drawForeground(self, painter: QPainter, _: QRectF) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.frame.paint(painter)
        self.paint_over(painter)
        keyboard = self.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
        if self.hasFocus() and keyboard and self.viewport().paintingActive():
            painter.setPen(QPen(QColor(theme().colours.accent), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(self.rect())
        painter.restore()

    def close(self) -> bool:
        """pyqtgraph's own clears the scene behind PySide's back, which corrupts memory."""
        return QGraphicsView.close(self)

    def sizeHint(self) -> QSize:
        return QSize(320, 220)

    @contained
    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if not self._arranging:
            self._menu_button.setGeometry(self.width() - 24, 1, 23, 23)
        self.arrange()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and not self.frame.area.contains(event.pos()):
            QToolTip.showText(event.globalPos(), tooltip(self.accessibleDescription()), self)
            return True
        return bool(super().viewportEvent(event))

    def enterEvent(self, _: QEnterEvent) -> None:
        self._menu_button.show()

    def leaveEvent(self, _: QEvent) -> None:
        self._menu_button.hide()
        self.readout.hide()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.readout.hide()
        super().focusOutEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.context_menu().popup(event.globalPos())

    @contained
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Over a ruler the wheel zooms that direction alone."""
        factor, at, area = 0.75 ** (event.angleDelta().y() / 120), event.position(), self.frame.area
        self.zoom(1 if at.x() < area.left() else factor, 1 if at.y() > area.bottom() else factor, at)
        event.accept()

    def mouseDoubleClickEvent(self, _: QMouseEvent) -> None:
        self.show_all()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            export.copy_image(self)
        elif factor := _ZOOM_KEYS.get(Qt.Key(event.key())):
            self.zoom(factor, factor)
        elif event.key() in (Qt.Key.Key_0, Qt.Key.Key_Home):
            self.show_all()
        else:
            event.ignore()

    def _scene_clicked(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.frame.area.contains(event.scenePos()):
            at = self.box.mapSceneToView(event.scenePos())
            self.clicked.emit(at.x(), at.y())
