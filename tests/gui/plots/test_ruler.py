import itertools

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont

from tcgui.data.axis import Axis
from tcgui.gui.plots.frame import Frame
from tcgui.gui.plots.ruler import Ruler


def texts(ruler, low, high):
    return [text for _, text in ruler.ticks(low, high, 400, lambda _: 50)]


def test_a_mode_is_ruled_by_its_labels_in_the_order_shown():
    axis = Axis("emission", 4, np.array([250.0, 255, 265, 290]), attributes={"units": "nm"})
    assert Ruler.of(axis).title == "emission (nm)"
    assert texts(Ruler.of(axis), -0.5, 3.5) == ["250", "255", "265", "290"]
    assert texts(Ruler.of(axis, np.array([3, 0, 2, 1])), -0.5, 3.5) == ["290", "250", "265", "255"]


def test_numbers_get_round_ticks():
    assert texts(Ruler(), 0, 1) == ["0", "0.2", "0.4", "0.6", "0.8", "1.0"]
    assert texts(Ruler(whole=True), 0.5, 3.2) == ["1", "2", "3"]
    assert texts(Ruler(log=True), -6, 0)[::3] == ["10⁻⁶", "0.001", "1"]


@pytest.mark.parametrize("span", [(0, 1e-150), (-1e150, 1e150), (1e9, 1e9 + 1), (0.99999, 1.00001)])
def test_ticks_differ_at_any_size(span):
    ticks = texts(Ruler(), *span)
    assert len(set(ticks)) == len(ticks) >= 2


@pytest.mark.parametrize("size", [1, 3, 12, 200, 5000])
@pytest.mark.parametrize("bounds", [QRectF(0, 0, 220, 160), QRectF(0, 0, 1200, 700)])
def test_long_labels_neither_overlap_nor_leave_the_plot(size, bounds):
    ruler = Ruler.of(Axis("site", size, np.array([f"a long name of a station {n}" for n in range(size)])))
    frame = Frame("Title", ruler, ruler)
    frame.arrange(bounds, QFont(), (-0.5, size - 0.5), (-0.5, size - 0.5), y_down=True)
    for ticks in (frame.x_ticks, frame.y_ticks):
        boxes = [box for box, _, _ in ticks]
        assert boxes and all(map(bounds.contains, boxes))
        assert not any(first.intersects(second) for first, second in itertools.pairwise(boxes))


def test_dates_are_never_shortened(qapp):
    hours = Axis("time", 500, np.datetime64("2019-04-09T01") + np.arange(500))
    frame = Frame("", Ruler.of(hours), Ruler.of(hours))
    frame.arrange(QRectF(0, 0, 280, 240), QFont(), (-0.5, 499.5), (-0.5, 499.5), True)
    for ticks in (frame.x_ticks, frame.y_ticks):
        assert ticks and {text for _, _, text in ticks} <= set(hours.texts)
