import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor

from tcgui.data.axis import Axis
from tcgui.data.observations import Observations
from tcgui.gui.maps.mask import MaskMap
from tcgui.gui.plots import export
from tcgui.gui.plots.colours import MISSING, OBSERVED, RING
from tcgui.gui.theme import DARK, Appearance, theme
from tests.gui.looking import (
    area_pixels,
    cell_colour,
    click,
    colour_at,
    drag,
    has,
    hover,
    labelled,
    press,
    shown,
)
from tests.gui.user import settle


@pytest.fixture
def show(qtbot):
    def show(data):
        mask = MaskMap()
        mask.show_observations(data if isinstance(data, Observations) else Observations.from_array(data))
        return shown(qtbot, mask)

    return show


@pytest.mark.parametrize("hole", [True, False])
@pytest.mark.parametrize(
    ("shape", "cell"), [((100_000, 3), (77_777, 1)), ((2, 1_000_000), (1, 999_999)), ((900, 900), (0, 0))]
)
def test_one_odd_cell_shows_at_any_zoom_and_its_ring_finds_it(show, shape, cell, hole):
    array = np.full(shape, 1.0 if hole else np.nan)
    array[cell] = np.nan if hole else 1.0
    mask, located = show(array), []
    mask.located.connect(located.append)
    click(mask, mask.pixel_at(*cell) + QPointF(1, 1) * (1 if cell == (0, 0) else -1))
    assert located == [cell]
    mask.mark(None)
    mask.readout.hide()
    for _ in range(3):
        spot = QRectF(mask.pixel_at(*cell) - QPointF(2, 2), QSizeF(4, 4)).intersected(mask.frame.area)
        assert (area_pixels(mask, spot) != QColor(OBSERVED if hole else MISSING).rgb()).any()
        mask.zoom(0.04, 0.04, mask.pixel_at(*cell))
        settle()
    mask.show_all()
    settle()
    assert has(RING, area_pixels(mask, mask.frame.area.adjusted(-8, -8, 8, 8)))


def test_zoomed_in_a_lone_hole_has_the_colour_of_missing(show):
    array = np.ones((100_000, 3))
    array[77_777, 1] = np.nan
    mask = show(array)
    mask.show_range((77_770, 77_790), (-0.5, 2.5))
    settle()
    assert [cell_colour(mask, row, 1) for row in (77_776, 77_777)] == [OBSERVED, MISSING]


def test_uneven_axis_values_invent_no_holes(show):
    mask = show(labelled(np.ones((2, 4)), sample=["a", "b"], emission=[250, 255, 265, 290]))
    assert [text for _, _, text in mask.frame.x_ticks] == ["250", "255", "265", "290"]
    assert (area_pixels(mask) == QColor(OBSERVED).rgb()).all()


def test_a_sparse_tensor_in_a_huge_shape_shows_each_observation(show):
    cells = np.random.default_rng(0).integers((10**6, 10**5, 10**3), size=(60, 3))
    mask = show(Observations(cells, np.ones(60), (10**6, 10**5, 10**3)))
    drawn, corner = area_pixels(mask) != QColor(MISSING).rgb(), mask.frame.area.topLeft()
    for row, column, _ in cells.tolist():
        at = (mask.pixel_at(row, column) - corner).toPoint()
        assert drawn[max(0, at.y() - 1) : at.y() + 2, max(0, at.x() - 1) : at.x() + 2].any()
    assert drawn.mean() < 0.01


def test_bars_and_read_outs_give_the_coverage_in_plain_labels(show):
    array = np.ones((2, 2, 4))
    array[0, 0, 1:] = array[0, 1, 1:] = np.nan
    mask = show(labelled(array, site=["<b>x</b>", "=1+1"], day=["Mon", "Tue"], hour=range(4)))
    near, far = (QPointF(mask.frame.area.right() + reach, mask.pixel_at(0, 0).y()) for reach in (12, 30))
    assert [colour_at(mask, near), colour_at(mask, far)] == [OBSERVED, MISSING]
    assert hover(mask, near) == "site <b>x</b>\n2 observed (25%)"
    assert hover(mask, mask.pixel_at(1, 1)) == "site =1+1, day Tue\n4 of 4 observed (100%)"
    assert mask.readout.textFormat() == Qt.TextFormat.PlainText


def test_keys_zoom_and_dragging_pans(show):
    mask = show(np.ones((100, 100)))
    press(mask, "Plus")
    assert np.allclose(mask.ranges, [(24.5, 74.5)] * 2)
    drag(mask, (50, 50), (40, 60))
    assert np.allclose(mask.ranges, [(14.5, 64.5), (34.5, 84.5)], atol=0.3)
    press(mask, "0")
    assert np.allclose(mask.ranges, [(-0.5, 99.5)] * 2)


def test_north_is_at_the_top(show):
    latitude = Axis("lat", 3, np.array([10, 20, 30]), attributes={"units": "degrees_north"})
    mask = show(Observations.from_array([[1, 1], [1, 1], [np.nan] * 2], axes=(latitude, Axis("lon", 2))))
    assert colour_at(mask, mask.frame.area.topLeft() + QPointF(9, 9)) == MISSING
    assert min(mask.frame.y_ticks, key=lambda tick: tick[1])[2] == "30"
    click(mask, mask.pixel_at(1, 0))
    press(mask, "Up")
    assert mask.marked == (2, 0)


def test_the_dark_theme_changes_the_paper_but_not_the_meaning(show):
    mask = show([[1, np.nan], [1, 1]])
    theme().choose(Appearance.DARK)
    assert colour_at(mask, QPointF(2, 2)) == DARK.surface
    assert [cell_colour(mask, 0, column) for column in (0, 1)] == [OBSERVED, MISSING]


def test_at_twice_the_density_cells_have_sharp_edges(show):
    mask = show(np.where(np.indices((31, 47)).sum(axis=0) % 2, 1, np.nan))
    image, area = export.image_of(mask), mask.frame.area
    line = {
        image.pixelColor(x, int(2 * area.center().y())).name()
        for x in range(int(2 * area.left()), int(2 * area.right()))
    }
    assert line == {OBSERVED, MISSING}
