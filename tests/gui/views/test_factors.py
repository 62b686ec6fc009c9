import numpy as np
import pytest

from tcgui.completion.settings import Settings
from tcgui.data.edits import DropIndices
from tcgui.diagnostics.concentration import coherence
from tcgui.diagnostics.findings.finding import Place, View
from tcgui.gui.plots.colours import HIGHLIGHT, series_colour
from tcgui.gui.views.factors import FactorsView
from tests.gui.looking import area_pixels, click, colour_at, has, hover, pick
from tests.gui.user import settle
from tests.gui.views.completed import LOST_DAY, MANUAL, NOISY_SITE, opened, pixel_of, traffic


def test_every_mode_shows_the_chosen_components(qtbot, document):
    page = opened(qtbot, document, FactorsView, traffic(), MANUAL).components
    assert [chart.accessibleName() for chart in page.charts] == ["site", "day", "hour"]
    assert all(has(series_colour(n), area_pixels(chart)) for chart in page.charts for n in (0, 1))
    pick(page.shown, "2")
    assert has(series_colour(1), area_pixels(page.charts[0]))
    assert not has(series_colour(0), area_pixels(page.charts[0]))


def test_an_index_without_observations_is_a_gap_and_not_a_zero(qtbot, document):
    page = opened(qtbot, document, FactorsView, traffic(), MANUAL).components
    assert np.flatnonzero(np.isnan(page.answer.curves[1][0][1])).tolist() == [LOST_DAY]


def test_coherence_is_shown_in_its_range(qtbot, document):
    bar = opened(qtbot, document, FactorsView, traffic(), MANUAL).components.coherence.bars[0]
    value = coherence(document.result.model.factors[0])
    assert (bar.name, bar.text) == ("site", f"{value:.3g} of 6")
    assert bar.length == pytest.approx(100 * (value - 1) / 5)


def test_a_finding_leads_to_its_row_which_is_flagged(qtbot, document):
    view = opened(qtbot, document, FactorsView, traffic(), Settings(rank=2, ridge=0.0))
    document.place_requested.connect(view.show_place)
    document.show_place(Place(View.FACTORS, (1,), (None, LOST_DAY, None)))
    settle()
    rows = view.rows
    assert rows.isVisible() and view.mode.currentText() == "day"
    assert all(has(HIGHLIGHT, area_pixels(chart)) for chart in rows.charts)
    assert colour_at(rows.counts, pixel_of(rows.counts, LOST_DAY, 0)) == series_colour(3)
    assert hover(rows.conditions, rows.conditions.pixel_of(LOST_DAY)) == "day 8: singular"
    assert hover(rows.counts, rows.counts.pixel_of(0)) == f"day 1: cells {traffic().counts[1][0]}"


def test_an_outlying_index_is_picked_and_dropped_with_the_mouse(qtbot, document):
    page = opened(qtbot, document, FactorsView, traffic(), MANUAL, page="Outliers").outliers
    assert page.table.text(0, "site") == f"site {NOISY_SITE}"
    assert not page.drop.isEnabled()
    click(page.chart, page.chart.pixel_of(0))
    with qtbot.waitSignal(document.edit_requested) as asked:
        page.drop.click()
    (edit,) = asked.args
    assert edit == DropIndices("site", (f"site {NOISY_SITE}",))

    document.set_edits(document.current, (edit,), edit.apply(traffic()))
    settle()
    assert not page.drop.isEnabled()
    # The run is stale now, and its positions are no longer those of the data.
    click(page.chart, page.chart.pixel_of(page.answer.indices.tolist().index(11)))
    with qtbot.waitSignal(document.edit_requested) as asked:
        page.drop.click()
    assert asked.args == [DropIndices("site", ("site 11",))]
