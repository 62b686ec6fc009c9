from dataclasses import replace

import numpy as np
import pytest

from tcgui.completion.records import Part, PathPoint, Search
from tcgui.completion.settings import Settings
from tcgui.data.observations import Observations
from tcgui.data.region import IndexSet, Region
from tcgui.gui.document import Live
from tcgui.gui.plots.colours import series_colour
from tcgui.gui.views.base import TRIAL_PLACE
from tcgui.gui.views.parts.search import CHOSEN, HELD_OUT, TRAINING
from tcgui.gui.views.validation import ValidationView
from tcgui.gui.views.validation.path import settings_at
from tcgui.progress import finish
from tcgui.workflow.trial import trying
from tests.gui.looking import area_pixels, click, has, hover, press
from tests.gui.user import settle
from tests.gui.views.completed import AUTOMATIC, MANUAL, click_row, opened, run_of, traffic, turn


def test_error_and_coverage_are_those_of_the_held_out_cells(qtbot, document):
    page = opened(qtbot, document, ValidationView, traffic(), MANUAL).accuracy
    validation = document.result.validation
    assert {bar.name: bar.length for bar in page.errors.bars} == {
        "The fills": validation.relative_error,
        **{part.name: part.relative_error for part in validation.baselines},
    }
    assert page.coverage.bars[0].length == pytest.approx(100 * validation.coverage)
    click(page.agreement, page.agreement.pixel_of(int(validation.measured.argmax())))
    assert document.selection == tuple(validation.indices[validation.measured.argmax()])


def test_seven_parts_each_get_a_bar_as_long_as_their_weight(qtbot, document):
    view = opened(qtbot, document, ValidationView, traffic(), MANUAL)
    weights, result = np.arange(7, 0, -1) / 28, document.result
    parts = tuple(Part(f"Part {number}", weight, 0.5) for number, weight in enumerate(weights))
    document.set_live(
        document.current, Live(result=replace(result, fills=replace(result.fills, parts=parts)))
    )
    settle()
    pixels = area_pixels(view.accuracy.weights)
    middles = ((np.arange(7) + 0.5) / 7 * len(pixels)).astype(int)
    lengths = [np.mean([has(series_colour(0), each) for each in pixels[middle]]) for middle in middles]
    assert lengths == pytest.approx(weights, abs=0.01)
    assert len(view.accuracy.errors.bars) == 10
    assert hover(view.accuracy.weights, view.accuracy.weights.frame.area.center()) == "Part 3: 14.3%"


def test_too_few_observations_give_no_estimate_and_say_so(qtbot, document):
    few = Observations.from_array([[1, 2], [2, np.nan]])
    page = opened(qtbot, document, ValidationView, few, Settings(rank=1)).accuracy
    assert page.placeholder.isVisible() and "no estimate of error" in page.placeholder.text()


def test_the_search_is_live_and_gives_way_to_the_result(qtbot, document):
    view = opened(qtbot, document, ValidationView, traffic())
    points = (PathPoint(1, 1.0, 0.4, 0.5), PathPoint(1, 0.1, 0.3, 0.45), PathPoint(2, 0.1, 0.1, 0.2))
    document.set_live(document.current, Live(search=Search(points)))
    settle()
    for chart in (view.path.ranks, view.path.ridges):
        assert chart.isVisible() and all(has(colour, area_pixels(chart)) for colour in (HELD_OUT, TRAINING))
    with qtbot.assertNotEmitted(document.fit_requested):
        click(view.path.ranks, view.path.ranks.pixel_of(2))
    document.set_runs(document.current, (run_of(traffic(), MANUAL),))
    document.set_live(document.current, None)
    settle()
    assert view.accuracy.isVisible()
    assert "Nothing was searched for" in turn(view, "Rank and ridge").placeholder.text()


def test_a_point_is_used_by_a_click_or_by_enter_but_not_by_an_arrow(qtbot, document):
    chart = opened(qtbot, document, ValidationView, traffic(), AUTOMATIC, page="Rank and ridge").path.ridges
    result = document.result
    assert has(CHOSEN, area_pixels(chart))
    with qtbot.waitSignal(document.fit_requested) as asked:
        click(chart, chart.pixel_of(0))
    assert asked.args == [settings_at(result, result.search.points[0])]
    with qtbot.assertNotEmitted(document.fit_requested):
        press(chart, "Right")
    with qtbot.waitSignal(document.fit_requested) as asked:
        press(chart, "Return")
    assert asked.args[0].rank is not None


@pytest.mark.parametrize("warp", ["none", "sqrt"])
def test_the_settings_of_a_point_give_its_ridge_in_the_manual_fit_s_units(warp):
    data = traffic(1000.0)
    found = run_of(data, Settings(transform=warp, scale_modes=(), ridge=3.0)).result
    again = run_of(data, settings_at(found, found.search.points[found.search.chosen])).result
    misses = [np.std(each.fitted(data.indices) - data.values) for each in (found, again)]
    assert again.model.rank == found.model.rank
    assert misses[1] == pytest.approx(misses[0], rel=0.02)


def test_test_me_shows_its_outcome_without_any_run(qtbot, document):
    view = opened(qtbot, document, ValidationView, traffic())
    trial = finish(trying(traffic(), Region((IndexSet((0, 1), np.array([[4, 5], [2, 3]])),)), MANUAL))
    document.set_trial(document.current, trial)
    settle()
    page = view.trial
    assert page.isVisible() and page.caption.text() == trial.description
    assert page.coverage.bars[0].length == pytest.approx(100 * trial.coverage)
    assert has(series_colour(3), area_pixels(page.agreement))
    click_row(qtbot, page.table, 0)
    assert document.selection == tuple(trial.indices[np.abs(trial.refilled.values - trial.measured).argmax()])
    turn(view, "Accuracy")
    view.show_place(TRIAL_PLACE)
    assert page.isVisible()
