from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs

from tcgui.completion.analysis.comparing import result_match
from tcgui.completion.settings import Settings
from tcgui.data.edits import DropIndices
from tcgui.gui.plots.colours import MISSING, series_colour
from tcgui.gui.views.compare import CompareView
from tcgui.gui.views.compare.runs import _families
from tcgui.workflow.recipe import Recipe
from tests.gui.looking import area_pixels, cell_colour, click, has
from tests.gui.user import settle
from tests.gui.views.completed import HOLE, LOST_DAY, MANUAL, click_row, opened, run_of, traffic, turn

SIMPLER = Settings(rank=1, ridge=0.01, starts=1)


def test_runs_are_listed_side_by_side_and_chosen_in_the_table_or_the_plot(qtbot, document):
    page = opened(qtbot, document, CompareView, traffic(), SIMPLER, MANUAL).runs
    first, second = document.runs
    assert [page.table.text(row, "Rank") for row in (0, 1)] == ["1", "2"]
    assert page.table.text(0, "Held out") == f"{first.result.validation.relative_error:.3g}"
    misses = first.result.fitted(traffic().indices) - traffic().values
    assert page.answer.training[0] == pytest.approx(np.sqrt(np.mean(misses**2)) / traffic().values.std())
    assert page.table.text(0, "Factor match") == f"{result_match(first.result, second.result):.3f}"
    assert page.table.text(0, "Stability") == "–"
    assert has(series_colour(0), area_pixels(page.errors))
    click_row(qtbot, page.table, 0)
    assert document.run is first
    assert page.table.text(0, "Factor match") == "1.000"
    click(page.errors, page.errors.pixel_of(1))
    assert document.run is second


def test_the_map_shows_where_the_fills_differ(qtbot, document):
    page = opened(qtbot, document, CompareView, traffic(), SIMPLER, MANUAL, page="Fills").fills
    document.select(HOLE)
    settle()
    other, current = (run.result for run in document.runs)
    difference = (current.values - other.values)[np.isnan(traffic().to_array())]
    assert page.answer.mean == pytest.approx(np.nanmean(np.abs(difference)))
    (wanted,) = page.answer.scale.pixels(current.at([HOLE]).values - other.at([HOLE]).values)
    assert cell_colour(page.in_slice, *HOLE[:2]) == f"#{wanted & 0xFFFFFF:06x}"
    assert cell_colour(page.pooled, *HOLE[:2]) != MISSING
    assert cell_colour(page.pooled, 5, LOST_DAY) == cell_colour(page.in_slice, 5, LOST_DAY) == MISSING


def test_a_run_from_before_an_index_was_dropped_is_compared_by_labels(qtbot, document):
    view = opened(qtbot, document, CompareView, traffic(), MANUAL)
    edit = DropIndices("site", ("site 2",))
    fewer = edit.apply(traffic())
    document.set_edits(document.current, (edit,), fewer)
    refit = replace(run_of(fewer, MANUAL), recipe=Recipe(edits=(edit,)))
    document.set_runs(document.current, (*document.runs, refit))
    settle()
    assert view.runs.table.text(0, "Run").endswith("(stale)")
    assert float(view.runs.table.text(0, "Factor match")) > 0.95
    assert turn(view, "Fills").answer.mean < 0.1


def test_starts_are_compared_and_a_lone_run_or_start_says_what_to_do(qtbot, document):
    view = opened(qtbot, document, CompareView, traffic(), MANUAL, page="Starts")
    assert view.starts.table.text(0, "Start").endswith("(kept)")
    assert view.starts.answer.matches.shape == (2, 2)
    assert has(series_colour(0), area_pixels(view.starts.chart))
    assert "Complete again" in turn(view, "Fills").placeholder.text()
    document.set_runs(document.current, (run_of(traffic(), SIMPLER),))
    assert "more starts" in turn(view, "Starts").placeholder.text()


def test_only_runs_that_differ_in_rank_alone_are_joined_by_a_line():
    signed = structs.replace(SIMPLER, nonnegative=True)
    every = structs.replace(SIMPLER, rank=2), signed, SIMPLER
    assert _families(tuple(run_of(traffic(), each) for each in every), np.zeros(3, bool)) == [[2, 0], [1]]
