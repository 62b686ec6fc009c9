"""A plot as PNG or SVG, in a file or on the clipboard."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QCoreApplication, QEventLoop, QRectF
from PySide6.QtGui import QGuiApplication, QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from tcgui.files.atomic import atomic_path
from tcgui.gui.files import ask_save_path
from tcgui.gui.worker import Background

if TYPE_CHECKING:
    from tcgui.gui.plots.plot import Plot

_PNG_SCALE = 2


def finish_drawing(widget: QWidget) -> None:
    """Wait for the calculations inside a widget, and for those that they lead to."""
    flags = QEventLoop.ProcessEventsFlag
    QCoreApplication.processEvents(flags.ExcludeUserInputEvents)
    while any(work.busy for work in widget.findChildren(Background)):
        QCoreApplication.processEvents(flags.ExcludeUserInputEvents | flags.WaitForMoreEvents)
        # Layouts follow a delivery, and a new size asks for a new picture.
        QCoreApplication.processEvents(flags.ExcludeUserInputEvents)


def image_of(plot: Plot) -> QImage:
    image = QImage(plot.size() * _PNG_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_PNG_SCALE)
    _render(plot, image)
    return image


def png_of(plot: Plot) -> bytes:
    buffer = QBuffer()
    image_of(plot).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg_of(plot: Plot) -> bytes:
    buffer = QBuffer()
    # The default, SVG Tiny, cannot clip, and text has the right size only at the widget's resolution.
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    svg.setOutputDevice(buffer)
    svg.setResolution(plot.logicalDpiX())
    svg.setSize(plot.size())
    svg.setViewBox(plot.rect())
    svg.setTitle(plot.accessibleName())
    svg.setDescription(plot.accessibleDescription())
    _render(plot, svg)
    return bytes(buffer.data().data())


def copy_image(plot: Plot) -> None:
    QGuiApplication.clipboard().setImage(image_of(plot))


def save_as(plot: Plot, suffix: str) -> None:
    """Ask where to save the plot, as `png` or `svg`."""
    name = re.sub(r"\W+", "-", plot.accessibleName()).strip("-").lower()
    path = ask_save_path(plot, "Save figure", f"{name}.{suffix}", f"{suffix.upper()} image (*.{suffix})")
    if path is not None:
        with atomic_path(path, overwrite=True) as draft:
            draft.write_bytes(svg_of(plot) if suffix == "svg" else png_of(plot))


def _render(plot: Plot, device: QPaintDevice) -> None:
    finish_drawing(plot)
    with plot.standing_alone():
        finish_drawing(plot)
        with QPainter(device) as painter:
            plot.render(painter, QRectF(plot.rect()), plot.rect())
