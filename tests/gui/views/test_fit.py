from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from tcgui.completion.fills import CP_PART
from tcgui.completion.records import Fit, Part, PathPoint, Search, Trace
from tcgui.gui.document import Live
from tcgui.gui.plots.colours import HIGHLIGHT, series_colour
from tcgui.gui.views.fit import FitView
from tcgui.gui.views.fit.descent import DATA, OBJECTIVE, PENALTY
from tests.gui.looking import area_pixels, click, colour_at, has
from tests.gui.user import settle
from tests.gui.views.completed import MANUAL, SPIKE, click_row, opened, panel, pixel_of, run_of, traffic


def descent(sweeps):
    falling = 1000 / np.arange(1.0, sweeps + 1) ** 2
    return Fit(run_of(traffic(), MANUAL).result.model, 0.5, (Trace(falling, falling / 50, falling),), 0, None)


def test_the_search_and_then_the_descent_are_drawn_as_they_happen(qtbot, document):
    view = opened(qtbot, document, FitView, traffic())
    page = view.overview
    document.set_live(document.current, Live(search=Search((PathPoint(1, 2.0, 0.4, 0.5),))))
    settle()
    assert page.searches[0].isVisible() and not page.objective.isVisible()
    for sweeps in (5, 40):
        document.set_live(document.current, Live(fit=descent(sweeps)))
        qtbot.waitUntil(lambda sweeps=sweeps: sweeps <= page.objective.box.viewRange()[0][1] < 1.1 * sweeps)
        assert all(has(colour, area_pixels(page.objective)) for colour in (OBJECTIVE, DATA, PENALTY))
        assert has(OBJECTIVE, area_pixels(page.residual))
    assert page.objective.frame.y.log and page.residual.frame.y.log
    assert "rank 2 with ridge 0.5" in view.summary.text()


def test_a_burst_of_sweeps_is_not_drawn_one_by_one(qtbot, document, monkeypatch):
    view, drawn = opened(qtbot, document, FitView, traffic()), []
    monkeypatch.setattr(view.overview.objective, "show_fit", drawn.append)
    fits = [descent(sweeps) for sweeps in range(1, 31)]
    for fit in fits:
        document.set_live(document.current, Live(fit=fit))
        qtbot.wait(1)
    qtbot.waitUntil(lambda: fits[-1] in drawn)
    assert len(drawn) < len(fits) / 2


def test_an_earlier_run_s_residuals_are_not_shown_under_a_new_descent(qtbot, document):
    view = opened(qtbot, document, FitView, traffic(), MANUAL)
    document.set_live(document.current, Live(fit=descent(3)))
    settle()
    assert not view.overview.residuals.histogram.isVisible()
    document.set_live(document.current, None)
    settle()
    assert view.overview.residuals.histogram.isVisible()


def test_the_histogram_counts_every_observation(qtbot, document):
    residuals = opened(qtbot, document, FitView, traffic(), MANUAL).overview.residuals
    misfit, observations = residuals.answer, traffic()
    misses = observations.values - document.result.fitted(observations.indices)
    assert misfit.counts.sum() == len(observations)
    assert misfit.rmse == pytest.approx(np.sqrt(np.mean(misses**2)))
    peak = misfit.counts.argmax()
    inside = pixel_of(residuals.histogram, misfit.centres[peak + 1], misfit.counts[peak + 1] / 2)
    assert colour_at(residuals.histogram, inside) == series_colour(0)


def test_the_spike_heads_the_surprises_and_can_be_picked_in_the_table_or_the_plot(qtbot, document):
    page = opened(qtbot, document, FitView, traffic(), MANUAL, page="Surprises").surprises
    assert [page.table.text(0, name) for name in ("site", "day", "hour")] == ["site 4", "6", "9"]
    click_row(qtbot, page.table, 0)
    assert document.selection == SPIKE
    assert has(HIGHLIGHT, area_pixels(page.agreement))
    document.select(None)
    click(page.agreement, page.agreement.pixel_of(0))
    assert document.selection == SPIKE
    assert page.table.selectionModel().isRowSelected(0)


def test_a_sorted_table_still_selects_the_right_cell(qtbot, document):
    page = opened(qtbot, document, FitView, traffic(), MANUAL, page="Surprises").surprises
    page.table.sortByColumn(3, Qt.SortOrder.DescendingOrder)
    click_row(qtbot, page.table, 0)
    listed = page.answer.pairs.measured[: len(page.answer.surprises)]
    assert traffic().at(np.array([document.selection])) == listed.max()


def test_it_says_how_much_of_the_result_is_the_cp_model(qtbot, document):
    view = opened(qtbot, document, FitView, traffic(), MANUAL)
    assert "makes all of the fills" in view.summary.text()
    result = document.result
    fills = replace(result.fills, parts=(Part(CP_PART, 0.3, 0.2), Part("Kriging", 0.7, 0.1)))
    document.set_live(document.current, Live(result=replace(result, fills=fills)))
    settle()
    assert "has 30% of the weight" in view.summary.text()


def test_variables_of_very_different_size_share_logarithmic_rulers(qtbot, document):
    chart = opened(qtbot, document, FitView, panel(), MANUAL).overview.residuals.agreement
    assert chart.frame.x.log and chart.frame.y.log
