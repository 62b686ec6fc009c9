import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from tcgui.completion.settings import Settings
from tcgui.completion.status import Status
from tcgui.data.observations import Observations
from tcgui.diagnostics.findings.finding import Place, View
from tcgui.files.source import Source
from tcgui.gui.maps.tiles import Tiles
from tcgui.gui.plots.colours import MISSING, RING, STATUS_COLOURS, series_colour
from tcgui.gui.plots.export import svg_of
from tcgui.gui.views.result import ResultView
from tcgui.gui.views.result.scales import quantity_of, scales_of
from tcgui.gui.views.result.sheet import Sheet
from tcgui.wording import number_text
from tcgui.workflow.dataset import Dataset
from tcgui.workflow.recipe import Recipe
from tests.gui.looking import area_pixels, cell_colour, click, colour_at, has, hover, labelled, pick
from tests.gui.user import settle
from tests.gui.views.completed import (
    HOLE,
    LOST_DAY,
    MANUAL,
    SPIKE,
    click_row,
    opened,
    panel,
    pixel_of,
    run_of,
    traffic,
    turn,
)

QUICK = Settings(rank=1, ridge=0.01, starts=1, max_sweeps=5)


def colours_in(heatmap, row, column):
    inside = QRectF(heatmap.pixel_at(row - 0.25, column - 0.25), heatmap.pixel_at(row + 0.25, column + 0.25))
    return {QColor(int(each)).name() for each in np.unique(area_pixels(heatmap, inside))}


def at_hour(view, hour):
    view.chooser.indices[2].slider.setValue(hour)
    settle()


def test_fills_are_hatched_and_undetermined_cells_stay_missing(qtbot, document):
    view = opened(qtbot, document, ResultView, traffic(), MANUAL)
    page, hole = view.slices, HOLE[:2]
    at_hour(view, HOLE[2])
    assert cell_colour(page.observed, *hole) == cell_colour(page.residuals, *hole) == MISSING
    assert len(colours_in(page.completed, *hole) - {MISSING}) == 2
    assert colours_in(page.completed, 3, LOST_DAY) == {MISSING}
    at_hour(view, SPIKE[2])
    assert colours_in(page.completed, *SPIKE[:2]) == {cell_colour(page.observed, *SPIKE[:2])}
    assert cell_colour(page.residuals, *SPIKE[:2]) == "#b2182b"


def test_the_maps_zoom_together_and_share_the_selection(qtbot, document):
    view = opened(qtbot, document, ResultView, traffic(), MANUAL)
    page = view.slices
    page.observed.zoom(0.6, 0.6)
    assert np.allclose(page.residuals.box.viewRange(), page.observed.box.viewRange())
    click(page.completed, page.completed.pixel_at(5, 4))
    assert document.selection == (5, 4, 0)
    assert page.observed.marked == page.residuals.marked == (5, 4)
    assert page.fibre.chart.accessibleName() == "site site 5, hour 8"
    document.select(HOLE)
    settle()
    assert view.chooser.slicing.fixed[2] == HOLE[2]
    fill = document.result.at([HOLE])
    text = hover(page.completed, page.completed.pixel_at(*HOLE[:2]))
    assert f"{fill.values[0]:.4g} ({fill.lower[0]:.4g} to {fill.upper[0]:.4g})" in text


def test_an_empty_slice_says_so_and_keeps_the_colour_scale(qtbot, document):
    view = opened(qtbot, document, ResultView, traffic(), MANUAL)
    pick(view.chooser.columns, "hour")
    key = view.slices.observed.frame.key
    view.chooser.indices[1].slider.setValue(LOST_DAY)
    settle()
    assert view.slices.observed.message == "No observations"
    assert view.slices.observed.frame.key == key


def test_a_finding_leads_to_the_status_of_its_cell(qtbot, document):
    view = opened(qtbot, document, ResultView, traffic(), MANUAL)
    document.place_requested.connect(view.show_place)
    document.show_place(Place(View.RESULT, cell=HOLE))
    settle()
    statuses, page = document.result.status[:, :, HOLE[2]], view.trust
    assert page.isVisible() and page.statuses.marked == HOLE[:2]
    for row, column in ((1, 2), (6, LOST_DAY), (8, 0), (10, 4)):
        assert cell_colour(page.statuses, row, column) == STATUS_COLOURS[statuses[row, column]]
    assert cell_colour(page.widths, 6, LOST_DAY) == MISSING
    assert cell_colour(page.widths, *HOLE[:2]) not in (MISSING, "#ffffff")
    assert cell_colour(page.widths, *np.argwhere(statuses == Status.OBSERVED)[-1]) == "#ffffff"


def test_each_variable_has_its_own_scale_and_together_they_are_standardised(qtbot, document):
    view = opened(qtbot, document, ResultView, panel(), MANUAL)
    assert view.slices.answer.values.high < 10
    at_hour(view, 2)
    assert view.slices.answer.values.low > 1e5
    pick(view.chooser.columns, "variable")
    assert view.slices.answer.values.title == "standardised"
    assert view.slices.answer.values.high < 4


def test_a_week_of_one_site_has_points_fills_and_a_band(qtbot, document):
    page = opened(qtbot, document, ResultView, traffic(), MANUAL, page="Series").series
    document.select(HOLE)
    settle()
    pick(page.over, "day")
    fibre, chart = page.fibre.answer, page.fibre.chart
    assert fibre.cells.tolist() == [[1, day, hour] for day in range(2, 9) for hour in range(8)]
    assert np.array_equal(fibre.answer.values, document.result.values[1, 2:9].ravel(), equal_nan=True)
    measured = int(np.flatnonzero(fibre.answer.status == Status.OBSERVED)[-1])
    assert colour_at(chart, chart.pixel_of(measured)) == series_colour(0)
    click(chart, chart.pixel_of(measured))
    assert document.selection == tuple(fibre.cells[measured])
    assert page.fibre.answer is fibre

    x, value, upper = fibre.places[3], fibre.answer.values[3], fibre.answer.upper[3]
    chart.box.setRange(xRange=(x - fibre.step, x + fibre.step), yRange=(value, 2 * upper - value))
    assert colour_at(chart, pixel_of(chart, x + fibre.step / 4, (value + 3 * upper) / 4)) != "#ffffff"
    assert "90% interval" in [entry.name for entry in chart.frame.key.entries]


def test_the_least_supported_index_comes_first(qtbot, document):
    view = opened(qtbot, document, ResultView, traffic(), MANUAL, page="Support")
    pick(view.mode, "day")
    page, status = view.support, document.result.status
    assert [page.table.text(0, name) for name in ("day", "Undetermined")] == ["8", "100%"]
    assert "no observations" in page.table.text(0, "Why")
    for kind in Status:
        assert np.allclose(page.answer.shares[:, kind], (status == kind).mean((0, 2))[page.answer.indices])
    assert colour_at(page.chart, pixel_of(page.chart, 0, 50)) == MISSING
    click_row(qtbot, page.table, 0)
    assert document.selection[1] == LOST_DAY


def test_among_equally_doubtful_indices_the_emptiest_comes_first(qtbot, document):
    answer = opened(qtbot, document, ResultView, traffic(), MANUAL, page="Support").support.answer
    tied = answer.shares[answer.shares[:, Status.WEAK] == 0, Status.OBSERVED]
    assert len(set(tied)) > 2 and (np.diff(tied) >= 0).all()


def test_one_hole_in_a_long_mode_shows_when_zoomed_out(qtbot, document):
    array = np.outer(np.linspace(1, 2, 20_000), [1, 2, 3])
    array[12_345, 1] = np.nan
    page = opened(qtbot, document, ResultView, Observations.from_array(array), QUICK, page="Trust").trust
    assert has(STATUS_COLOURS[document.result.at([(12_345, 1)]).status[0]], area_pixels(page.statuses))


def test_a_huge_sparse_shape_is_shown_without_a_dense_array(qtbot, document):
    shape = (100_000, 100_000, 2)
    cells = np.column_stack([np.arange(1000) * 97, np.arange(1000) * 89, np.zeros(1000, int)])
    view = opened(qtbot, document, ResultView, Observations(cells, np.linspace(1, 2, 1000), shape), QUICK)
    assert len(np.unique(area_pixels(view.slices.observed))) > 20
    assert "random sample" in turn(view, "Support").caption.text()


def test_a_lone_fill_in_a_long_mode_is_ringed(qtbot, document):
    values = np.outer(np.linspace(1, 2, 3000), [1, 2, 3])
    values[1234, 1] = np.nan
    page = opened(qtbot, document, ResultView, Observations.from_array(values), QUICK).slices
    assert has(RING, area_pixels(page.completed))


def test_an_empty_series_says_why_and_another_dataset_starts_afresh(qtbot, document):
    series = opened(qtbot, document, ResultView, traffic(), MANUAL, page="Series").series
    document.select((5, LOST_DAY, 0))
    settle()
    assert "no observations" in series.fibre.chart.message
    document.add(Dataset("panel", Source(panel()), Recipe(), (run_of(panel(), QUICK),)), panel())
    settle()
    assert [each.index for each in series.indices[:3]] == [0, 0, 0]


def test_a_saved_map_has_the_labels_and_the_scale_of_its_neighbour(qtbot, document):
    sites = [f"a site with a long name {number}" for number in range(12)]
    view = opened(
        qtbot,
        document,
        ResultView,
        labelled(traffic().to_array(), site=sites, day=range(10), hour=range(8)),
        MANUAL,
    )
    completed = view.slices.completed
    key = completed.frame.key
    assert not any(text for *_, text in completed.frame.y_ticks)
    figure = svg_of(completed).decode()
    assert ">site<" in figure
    assert all(
        f">{text}<" in figure
        for text in ("filled", number_text(view.slices.observed.frame.key.entries[0].high, 3))
    )
    assert not any(text for *_, text in completed.frame.y_ticks)
    assert completed.frame.key is key


def test_a_tile_of_several_fills_shows_their_mean(qtbot, document):
    values = np.outer([1.0, 9, 5, 5], np.ones(6))
    values[:2, 0] = np.nan
    view = opened(qtbot, document, ResultView, Observations.from_array(values), Settings(rank=1, ridge=0))
    slicing = view.chooser.slicing
    sheet = Sheet(scales_of(document.result, quantity_of(document.result, slicing)), slicing)
    pixels = sheet.completed(Tiles(np.array([0, 2, 4]), np.arange(7))).pixels
    assert np.ptp(pixels[0, :2, None].view(np.uint8), axis=0).max() <= 4
