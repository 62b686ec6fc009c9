import numpy as np
import pytest

from tcgui.gui.plots.chart import Chart
from tcgui.gui.plots.ruler import Ruler
from tcgui.workflow.thinning import extremes
from tests.gui.looking import click, colour_at, hover, press, shown
from tests.gui.views.completed import pixel_of

RED = "#ff0000"


@pytest.fixture
def chart(qtbot):
    return shown(qtbot, Chart("Title", "Help."))


@pytest.mark.parametrize("size", [1e-150, 1.0, 1e150])
def test_a_line_is_drawn_where_it_belongs_at_any_size_and_has_gaps(chart, size):
    chart.begin("x", "y")
    chart.line(range(5), size * np.array([1, 3, np.nan, 3, 1]), RED, 4)
    assert colour_at(chart, pixel_of(chart, 0.5, 2 * size)) == RED
    assert colour_at(chart, pixel_of(chart, 1.5, 3 * size)) != RED


def test_constant_values_get_a_readable_range(chart):
    chart.begin("x", "y")
    chart.dots([1, 2], [7, 7 + 1e-9], RED)
    chart.grab()
    assert chart.box.viewRange()[1] == pytest.approx([6.3, 7.7])


def test_the_zoom_stays_until_the_drawing_changes(chart):
    def draw(top):
        chart.begin("x", "y")
        chart.line([0, 1], [0, top], RED)
        chart.grab()
        return chart.box.viewRect().height()

    whole = draw(1)
    chart.zoom(0.5, 0.5)
    assert draw(1) == pytest.approx(whole / 2)
    assert draw(2) == pytest.approx(2 * whole)


def test_points_are_read_and_picked_by_pointer_and_keys(qtbot, chart):
    picks = []
    chart.picked.connect(picks.append)
    chart.picked.connect(chart.mark)
    chart.begin("x", Ruler("y", log=True))
    chart.dots([3, 1, 2, 4], [10, 1, 100, 0], RED)
    chart.offer([3, 1, 2, 4], [10, 1, 100, 0], "<b>{}</b>".format, keys=[30, 10, 20, 40])
    assert hover(chart, chart.pixel_of(20)) == "<b>20</b>"
    click(chart, pixel_of(chart, 1.5, 10))
    click(chart, chart.pixel_of(10))
    press(chart, "Right", "Right", "Right")
    assert picks == [10, 20, 30, 30]


def test_a_long_series_keeps_its_lone_peak_and_dip():
    values = np.zeros(1_000_003)
    values[[123_457, 1_000_002]], values[:5000] = (5, -5), np.nan
    kept = extremes(values)
    assert len(kept) <= 1400 and {123_457, 1_000_002} <= set(kept.tolist())
