import numpy as np
import pytest

from tcgui.files.source import Source
from tcgui.workflow.dataset import Dataset
from tcgui.workflow.recipe import Recipe
from tests.gui.user import pause, settle, wait_until
from tests.gui.views.completed import AUTOMATIC, panel, run_of


@pytest.fixture
def opened(user, holey_file):
    user.open(holey_file[0])
    return user


def start_endless_fit(user):
    """Too high a rank with no tolerance creeps on for ever."""
    user.click("Manual")
    user.click("More settings")
    for name, text in (("Rank", "6"), ("Ridge", "0"), ("Tolerance", "0"), ("Sweep limit", "9999999")):
        user.type(name, text)
    user.click("Complete", wait=False)
    wait_until(lambda: user.document.live.fit is not None)


def test_cancel_then_continue_takes_up_the_same_descent(opened):
    start_endless_fit(opened)
    assert not opened.window.model.complete.isEnabled()
    reached = opened.document.live.fit.traces[0].objective
    opened.click(opened.window.model.cancel)
    assert opened.document.live is None
    assert "cancelled" in opened.window.status.message.text()

    opened.click("Continue", wait=False)
    wait_until(lambda: opened.document.live.fit is not None)
    resumed = opened.document.live.fit.traces[0].objective
    assert len(resumed) > len(reached)
    np.testing.assert_array_equal(resumed[: len(reached)], reached)


def test_a_fit_that_hit_its_sweep_limit_can_be_continued(opened):
    opened.click("More settings")
    opened.type("Sweep limit", "2")
    opened.complete(2)
    opened.click("Continue")
    first, second = (run.result.fit for run in opened.document.runs)
    assert second.traces[second.best].objective[-1] < first.traces[first.best].objective[-1]


def test_closing_during_a_fit_is_clean(opened):
    start_endless_fit(opened)
    assert opened.window.close()


def test_closing_the_dataset_stops_its_fit(opened):
    start_endless_fit(opened)
    opened.menu("File", "Close dataset")
    assert not opened.window.fitting.busy
    assert opened.window.start.isVisible()


def test_a_fit_lands_on_its_own_dataset_after_a_switch(opened, holey_file):
    opened.open(holey_file[0])
    first, second = opened.document.opened
    opened.click("Manual")
    opened.click("Complete", wait=False)
    opened.click_row(opened.window.data.datasets, 0)
    assert (len(first.dataset.runs), len(second.dataset.runs)) == (0, 1)
    assert opened.document.result is None
    assert not opened.window.model.export.isEnabled()


def test_a_range_of_ranks_gives_a_run_each_and_compares_them(opened):
    opened.click("Manual")
    opened.spin("Rank", 1)
    opened.spin("Up to rank", 3)
    opened.click("Complete")
    assert [run.result.model.rank for run in opened.document.runs] == [1, 2, 3]
    assert opened.window.tabs.tabText(opened.window.tabs.currentIndex()) == "Compare"
    opened.click_row(opened.window.model.runs, 1)
    assert opened.document.result.model.rank == 2


def test_a_bad_setting_gets_one_line_and_starts_nothing(opened):
    opened.click("Manual")
    opened.type("Ridge", "-1")
    opened.click("Complete")
    assert "ridge" in opened.message
    opened.click("OK")
    assert opened.document.runs == ()


def test_automatic_shows_a_first_result_that_cancel_keeps(opened, monkeypatch):
    from tcgui.completion import complete
    from tcgui.progress import Progress

    real = complete.completing

    def dawdling(*arguments, **keywords):
        result = yield from real(*arguments, **keywords)
        while True:
            yield Progress("Improving", detail=result)

    monkeypatch.setattr(complete, "completing", dawdling)
    opened.click("Complete", wait=False)
    wait_until(lambda: opened.document.result is not None)
    pause(20)
    assert "A first result is ready" in opened.reads()
    opened.click(opened.window.status.cancel)
    assert [run.name for run in opened.document.runs] == ["stopped early"]
    assert opened.window.model.export.isEnabled()


def test_test_me_reports_the_error_and_leaves_the_data_alone(opened):
    before = opened.document.observations
    opened.click("Manual")
    opened.menu("Model", "Test me")
    opened.find("mode 1 to").setValue(1)
    opened.find("mode 2 to").setValue(2)
    settle()
    opened.click("Test")
    trial = opened.document.trial
    assert len(trial.indices) == np.isfinite(before.to_array()[:, :2, :3]).sum()
    assert trial.error < 0.2
    assert opened.document.observations is before
    assert not opened.document.modified


def test_a_saved_model_fills_new_slices(opened, holey_file, tmp_path):
    opened.complete(2)
    model = opened.document.result.model
    opened.write("Save project", tmp_path / "model.tcgui")
    opened.menu("File", "Close dataset")
    np.save(tmp_path / "new.npy", 2 * holey_file[1][:2])
    opened.open(tmp_path / "new.npy")
    opened.menu("Model", "Apply a saved model")
    with opened.picking(tmp_path / "model.tcgui"):
        opened.click(opened.dialog.browse)
    opened.click("Apply")
    result = opened.document.result
    np.testing.assert_array_equal(result.model.factors[1], model.factors[1])
    cells = np.argwhere(np.isnan(holey_file[1][:2]))
    np.testing.assert_allclose(result.at(cells).values, 2 * model.at(cells), rtol=0.05)
    assert opened.view is opened.window.tabs.view("Result")


def test_continue_fits_every_rank_left_after_an_early_cancel(opened):
    opened.click("Manual")
    opened.spin("Rank", 1)
    opened.type("Up to rank", "3\t")
    opened.window.fitting.complete()
    opened.window.fitting.cancel()
    settle()
    assert not opened.document.runs
    opened.click("Continue")
    assert [run.recipe.settings.rank for run in opened.document.runs] == [1, 2, 3]


def test_the_scheduler_reaches_the_fit_and_stays_on_view(opened, monkeypatch):
    from tcgui.gui.commands import fitting

    asked, running = [], fitting.running
    monkeypatch.setattr(fitting, "running", lambda *given: asked.append(given[-1]) or running(*given[:-1]))
    opened.click("More settings")
    opened.type("Dask scheduler", "tcp://cluster.invalid:8786")
    opened.click("More settings")
    opened.complete(1)
    assert asked == ["tcp://cluster.invalid:8786"]
    assert "Fits run on tcp://cluster.invalid:8786" in opened.reads()


def test_runs_can_be_renamed_and_deleted(opened):
    opened.complete(1)
    opened.complete(2)
    opened.menu("Model", "Rename run")
    opened.dialog.setTextValue("<b>best</b>")
    opened.click("OK")
    assert opened.window.model.runs.currentItem().text(0) == "<b>best</b>"
    opened.menu("Model", "Delete run")
    opened.click("Delete")
    assert [run.name for run in opened.document.runs] == ["rank 1"]


def test_a_dragged_region_is_tested(opened):
    opened.click("Manual")
    chart = opened.view.map
    opened.drag(chart.viewport(), chart.pixel_at(0, 0).toPoint(), chart.pixel_at(1, 1).toPoint())
    opened.click("Test me")
    assert opened.document.trial.indices[:, :2].max() == 1
    assert opened.document.trial.description in opened.reads(opened.view)


def test_complete_shows_the_live_curves_whichever_page_was_last_open(opened):
    opened.complete(rank=1)
    opened.tab("Fit")
    opened.click("Surprises")
    opened.tab("Pattern")
    start_endless_fit(opened)
    assert opened.view.overview.isVisible()
    assert "holey.h5" in opened.window.status.message.text()
    opened.click(opened.window.model.cancel)


def test_a_range_of_ranks_ends_on_the_table_of_runs_with_the_last_in_sight(opened):
    opened.window.tabs.view("Compare").open_page("Starts")
    opened.click("Manual")
    opened.click("More settings")
    for name, text in (("Rank", "1"), ("Up to rank", "9"), ("Ridge", "1"), ("Sweep limit", "3")):
        opened.type(name, text)
    opened.click("Complete")
    assert opened.view.runs.isVisible()
    runs = opened.window.model.runs
    assert runs.verticalScrollBar().maximum() > 0
    assert runs.viewport().rect().contains(runs.visualItemRect(runs.currentItem()))


def test_the_result_opens_on_a_fill(user, tmp_path):
    values = np.einsum("i,j,k->ijk", *[np.arange(1.0, 7)] * 3)
    values[4, 2, 3] = np.nan
    np.save(tmp_path / "one.npy", values)
    user.open(tmp_path / "one.npy")
    user.complete(rank=1)
    assert user.document.selection == (4, 2, 3)
    assert user.view.chooser.slicing.fixed[2] == 3


def test_no_error_is_given_in_mixed_units(user):
    observations = panel()
    runs = (run_of(observations, AUTOMATIC),)
    user.document.add(Dataset("panel", Source(observations), Recipe(), runs), observations)
    settle()
    scores = user.reads(user.window.model)
    assert "Relative error" in scores and "Held-out error" not in scores


def test_completing_data_without_holes_says_so(user, tmp_path):
    np.save(tmp_path / "whole.npy", np.outer(np.arange(1.0, 7), np.arange(1.0, 6)))
    user.open(tmp_path / "whole.npy")
    user.complete(rank=1)
    assert "no holes to fill" in user.reads()
