from xml.etree import ElementTree

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFileDialog

from tcgui.gui.maps.mask import MaskMap
from tcgui.gui.plots import export
from tcgui.gui.plots.colours import MISSING, OBSERVED
from tcgui.gui.plots.plot import Plot
from tests.gui.looking import labelled, press, shown


@pytest.fixture
def mask(qtbot):
    mask = MaskMap()
    mask.show_observations(labelled([[1, np.nan], [3, 4]], site=["<b>x</b>", "a & b"], day=[1, 2]))
    return shown(qtbot, mask, (400, 300))


def from_svg(content, size):
    image = QImage(size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(content).render(painter)
    return image


def top_row(mask, image):
    scale = image.width() / mask.width()
    return [image.pixelColor((mask.pixel_at(0, column) * scale).toPoint()).name() for column in (0, 1)]


@pytest.mark.parametrize("suffix", ["png", "svg"])
def test_the_menu_saves_what_is_on_screen(mask, suffix, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "figure"), ""))
    menu = mask.context_menu()
    next(action for action in menu.actions() if suffix.upper() in action.text()).trigger()
    content = (tmp_path / f"figure.{suffix}").read_bytes()
    image = QImage.fromData(content) if suffix == "png" else from_svg(content, mask.size())
    assert image.width() == (800 if suffix == "png" else 400)
    assert top_row(mask, image) == [OBSERVED, MISSING]


def test_labels_are_text_in_svg(mask):
    words = {each.text for each in ElementTree.fromstring(export.svg_of(mask)).iter()}
    assert {"<b>x</b>", "a & b", "site", "day", "missing"} <= words


def test_copy_puts_the_figure_on_the_clipboard(mask):
    press(mask, "C", modifier=Qt.KeyboardModifier.ControlModifier)
    assert top_row(mask, QGuiApplication.clipboard().image()) == [OBSERVED, MISSING]


def test_a_line_of_three_points_is_drawn_where_it_belongs_in_svg(qtbot):
    plot = shown(qtbot, Plot("Line", "Three points."), (400, 300))
    plot.add(pg.PlotCurveItem([0, 1, 2], [0, 1, 4], pen=pg.mkPen("#ff0000", width=7)))
    image = from_svg(export.svg_of(plot), plot.size())
    assert image.pixelColor(plot.box.mapViewToScene(pg.Point(1.5, 2.5)).toPoint()).name() == "#ff0000"
