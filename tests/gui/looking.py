"""Showing a plot, pointing at it, and reading the colours that it has drawn."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest

from tcgui.data.axis import Axis
from tcgui.data.observations import Observations
from tests.gui.user import settle

LEFT = Qt.MouseButton.LeftButton


def shown(qtbot, widget, size=(780, 520)):
    qtbot.addWidget(widget)
    widget.resize(*size)
    widget.show()
    settle()
    return widget


def labelled(array, **labels):
    """Observations whose modes have these names and labels."""
    axes = tuple(Axis(name, len(each), np.array(each)) for name, each in labels.items())
    return Observations.from_array(array, axes=axes)


def colour_at(plot, point):
    return plot.grab().toImage().pixelColor((point * plot.devicePixelRatio()).toPoint()).name()


def cell_colour(heatmap, row, column):
    return colour_at(heatmap, heatmap.pixel_at(row, column))


def area_pixels(plot, area=None):
    """The colours inside a plot's frame, as `QColor.rgb` numbers."""
    image = (
        plot.grab((area or plot.frame.area).toRect()).toImage().convertToFormat(QImage.Format.Format_RGB32)
    )
    return np.array(image.constBits()).view(np.uint32).reshape(image.height(), image.width())


def has(colour, pixels):
    return bool((pixels == QColor(colour).rgb()).any())


def hover(plot, point):
    QTest.mouseMove(plot.viewport(), point.toPoint())
    return plot.readout.text() if plot.readout.isVisible() else ""


def click(plot, point):
    QTest.mouseClick(plot.viewport(), LEFT, pos=point.toPoint())
    settle()


def drag(heatmap, first, last, button=LEFT):
    start, end = heatmap.pixel_at(*first).toPoint(), heatmap.pixel_at(*last).toPoint()
    QTest.mousePress(heatmap.viewport(), button, pos=start)
    QTest.mouseMove(heatmap.viewport(), end)
    QTest.mouseRelease(heatmap.viewport(), button, pos=end)
    settle()


def press(widget, *keys, modifier=Qt.KeyboardModifier.NoModifier):
    for key in keys:
        QTest.keyClick(widget, getattr(Qt.Key, f"Key_{key}"), modifier)
    settle()


def pick(box, text):
    box.setCurrentIndex(box.findText(text))
    assert box.currentText() == text
    box.activated.emit(box.currentIndex())
    settle()
