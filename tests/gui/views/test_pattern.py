import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from tcgui.data.observations import Observations
from tcgui.gui.plots.colours import HIGHLIGHT, MISSING, OBSERVED, SERIES
from tcgui.gui.views.pattern import PatternView
from tests.gui.looking import (
    area_pixels,
    cell_colour,
    click,
    colour_at,
    has,
    hover,
    labelled,
    pick,
    press,
    shown,
)
from tests.gui.user import settle

PAGES = ("Map", "Pairs", "Slices", "Holes")


@pytest.fixture
def view(qtbot, document):
    view = shown(qtbot, PatternView(document))
    document.place_requested.connect(view.show_place)
    return view


@pytest.fixture
def traffic(view, add_data):
    """Day 3 is lost, site c mostly so, and one more cell."""
    array = np.arange(1.0, 121).reshape(4, 6, 5)
    array[:, 3] = array[2, 1:] = array[0, 1, 2] = np.nan
    add_data(labelled(array, site=list("abcd"), day=range(6), hour=range(10, 15)))
    settle()
    return array


def turn_to(view, page):
    view.pages[page].click()
    settle()


def follow(document, name):
    document.show_place(next(each.place for each in document.report.findings if each.name == name))
    settle()


def test_without_data_it_says_what_to_do(view):
    assert view.placeholder.isVisible()
    assert "Open" in view.placeholder.text()


def test_other_modes_are_pooled_at_first_and_can_be_sliced(view, traffic):
    assert [cell_colour(view.map, 0, day) for day in (0, 3)] == [OBSERVED, MISSING]
    assert cell_colour(view.map, 0, 1) not in (OBSERVED, MISSING)
    press(view.chooser.indices[2].slider, "Right", "Right")
    drawn = [[cell_colour(view.map, site, day) == MISSING for day in range(6)] for site in range(4)]
    assert drawn == np.isnan(traffic[:, :, 2]).tolist()
    assert hover(view.map, view.map.pixel_at(0, 1)) == "site a, day 1\nmissing"


def test_an_empty_slice_says_so_and_the_colour_scale_stays(view, traffic):
    view.chooser.columns.setCurrentIndex(2)
    pick(view.colouring, "Values")
    press(view.chooser.indices[1].slider, "Right", "Right")
    key, colour = view.map.frame.key, cell_colour(view.map, 3, 0)
    press(view.chooser.indices[1].slider, "Right")
    assert (view.map.message, view.map.frame.key) == ("No observations", key)
    assert cell_colour(view.map, 3, 0) == MISSING
    assert len(np.unique(area_pixels(view.map))) > 2
    press(view.chooser.indices[1].slider, "Left")
    assert (view.map.message, cell_colour(view.map, 3, 0)) == ("", colour)


def test_sorting_puts_the_worst_first_and_clicks_still_name_the_right_cell(view, document, traffic):
    pick(view.order, "By coverage")
    assert [text for _, _, text in view.map.frame.y_ticks] == list("cabd")
    assert view.map.frame.x_ticks[0][2] == "3"
    assert cell_colour(view.map, 3, 0) == MISSING
    click(view.map, view.map.pixel_at(0, 0))
    assert document.selection == (2, 3, 0)


def test_the_selection_is_followed_to_its_slice_and_moves_with_the_keys(view, document, traffic):
    view.chooser.indices[2].all.click()
    document.select((1, 4, 3))
    settle()
    assert (view.chooser.slicing.fixed[2], view.map.marked) == (3, (1, 4))
    assert has(HIGHLIGHT, area_pixels(view.map))
    press(view.map, "Down", "Left")
    assert document.selection == (2, 3, 3)


def test_a_finding_leads_to_its_place(view, document, traffic):
    view.chooser.columns.setCurrentIndex(2)
    turn_to(view, "Holes")
    follow(document, "empty-slices")
    slicing = view.chooser.slicing
    assert view.map.isVisible()
    assert view.map.marked[(slicing.rows, slicing.columns).index(1)] == 3
    assert cell_colour(view.map, *view.map.marked) == MISSING


def test_disconnected_blocks_are_gathered_and_coloured(view, document, add_data):
    odd = np.indices((6, 6, 6)) % 3 == 1
    add_data(np.where(odd.all(axis=0) | ~odd.any(axis=0), np.arange(216.0).reshape(6, 6, 6), np.nan))
    follow(document, "disconnected-blocks")
    corners = [cell_colour(view.map, *corner) for corner in ((0, 0), (3, 3), (5, 5), (0, 5))]
    assert corners == [SERIES[0], SERIES[0], SERIES[1], MISSING]


def test_every_pair_of_modes_is_shown_and_opens_as_the_map(view, traffic):
    turn_to(view, "Pairs")
    assert [panel.caption for panel in view.pairs.panels] == ["site × day", "site × hour", "day × hour"]
    assert [has(MISSING, area_pixels(view.pairs, area)) for area in view.pairs.areas] == [True, False, True]
    click(view.pairs, view.pairs.areas[2].center())
    assert view.map.isVisible()
    assert (view.map.frame.y.title, view.map.frame.x.title) == ("day", "hour")


def test_slices_are_paged_and_open_from_the_keyboard(view, add_data):
    array = np.ones((4, 4, 40))
    array[..., 21] = np.nan
    add_data(array)
    turn_to(view, "Slices")
    gallery = view.slices.gallery
    assert {colour_at(gallery, area.center()) for area in gallery.areas} == {OBSERVED}
    view.slices.next.click()
    settle()
    assert not view.slices.next.isEnabled()
    assert gallery.panels[1].caption == "21 (0%)"
    assert not has(OBSERVED, area_pixels(gallery, gallery.areas[1]))
    press(gallery, "Right", "Right", "Return")
    assert view.chooser.slicing.fixed[2] == 21
    assert view.map.message == "No observations"


def test_holes_are_split_by_kind_with_the_lengths_of_gaps(view, add_data):
    array = np.ones((12, 10, 60))
    array[0] = array[3, 4] = array[7, 2, 30] = np.nan
    for site in range(4, 10):
        array[site, site, 3 * site : 3 * site + 9] = np.nan
    add_data(array)
    turn_to(view, "Holes")
    counts = {name: cells.text() for name, (cells, _) in view.holes.counts.items()}
    assert counts == {"Scattered": "1 cell", "Gaps": "54 cells", "Fibres": "60 cells", "Slices": "600 cells"}
    bars = (area_pixels(view.holes.kinds) == QColor(SERIES[0]).rgb()).mean(axis=1)
    assert bars.max() == pytest.approx(600 / 715, abs=0.02)
    gaps = view.holes.gaps
    assert gaps.frame.x.title == "length along mode 2"
    heights = [colour_at(gaps, gaps.box.mapViewToScene(QPointF(length, 5.5))) for length in (8, 9)]
    assert [each == SERIES[0] for each in heights] == [False, True]


def test_another_dataset_starts_afresh(view, add_data, traffic):
    pick(view.colouring, "Values")
    turn_to(view, "Slices")
    add_data(np.array([[1, np.nan], [1, 1]]))
    assert view.map.drawn is None
    settle()
    assert [cell_colour(view.map, 0, column) for column in (0, 1)] == [OBSERVED, MISSING]


@pytest.mark.parametrize(
    "data",
    [
        np.ones((1, 1)),
        np.full((3, 1, 2), np.nan),
        np.full((2, 3, 2), 1e-150),
        np.full((2,) * 8, 1e150),
        Observations([[0] * 4, [10**6 - 1] * 4], [1.0, 2.0], (10**6,) * 4),
    ],
)
def test_odd_tensors_draw_on_every_page(view, add_data, data):
    add_data(data)
    settle()
    for colouring in ("Holes", "Slice values"):
        pick(view.colouring, colouring)
        for page, plot in zip(
            PAGES, (view.map, view.pairs, view.slices.gallery, view.holes.kinds), strict=True
        ):
            if view.pages[page].isEnabled():
                turn_to(view, page)
                assert plot.isVisible()
                assert (area_pixels(plot) != QColor("white").rgb()).any()
    assert view.size().toTuple() == (780, 520)


def test_every_control_has_a_name_and_a_sentence_of_help(view, traffic):
    for page in PAGES:
        turn_to(view, page)
        reached = [
            w
            for w in view.findChildren(QWidget)
            if w.isVisible() and w.focusPolicy() & Qt.FocusPolicy.TabFocus
        ]
        controls = [each for each in reached if each.focusProxy() is None]
        assert controls
        assert [
            each for each in controls if not (each.accessibleName() and each.accessibleDescription())
        ] == []
