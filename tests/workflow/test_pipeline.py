from dataclasses import replace

import numpy as np
import pytest
import xarray as xr

import tcgui
from tcgui import Settings, Status
from tcgui.data.edits import DropIndices, RenameMode
from tcgui.files.options import ReadOptions
from tcgui.files.source import Source
from tcgui.progress import finish
from tcgui.workflow.dataset import Dataset
from tcgui.workflow.pipeline import extending, opening, repeating, running
from tcgui.workflow.recipe import Recipe


def land_grid(path, coast):
    """Rainfall with no measurement west of `coast`."""
    rain = np.einsum("i,j,k", *(np.linspace(1, 2, length) for length in (5, 12, 14)))
    rain[:, 2:10, :coast] = np.nan
    places = {"lat": np.linspace(40, 45, 12), "lon": np.linspace(-8, -2, 14)}
    xr.DataArray(rain, places, ("time", "lat", "lon"), "rain").to_netcdf(path, engine="h5netcdf")
    return path


def test_the_sea_is_an_announced_edit_that_leaves_the_source_whole(tmp_path):
    dataset = finish(opening([land_grid(tmp_path / "rain.nc", 6)], ReadOptions()))
    (edit,) = dataset.recipe.edits
    assert edit.origin == "never-measured"
    assert dataset.source.observations.excluded == ()
    status = finish(running(dataset, Settings(rank=1))).result.status
    assert (status[:, 2:10, :6] == Status.EXCLUDED).all()
    assert (status == Status.EXCLUDED).sum() == 5 * 8 * 6


def test_a_recipe_finds_the_next_files_own_sea_and_then_makes_its_edits(tmp_path):
    first = finish(opening([land_grid(tmp_path / "a.nc", 6)], ReadOptions())).recipe
    recipe = Recipe(edits=(*first.edits, RenameMode("lat", "north")), offered=first.offered)
    edited = finish(repeating([land_grid(tmp_path / "b.nc", 4)], recipe)).edited()
    assert edited.axes[1].name == "north"
    assert edited.excluded[0].cell_count(edited.shape) == 5 * 8 * 4


def test_an_announced_edit_that_was_undone_is_not_made_again(tmp_path):
    first = finish(opening([land_grid(tmp_path / "a.nc", 6)], ReadOptions())).recipe
    again = finish(repeating([tmp_path / "a.nc"], Recipe(offered=first.offered))).recipe
    assert (again.edits, again.declined) == ((), ("never-measured",))


def test_the_sea_of_a_real_grid_is_not_applicable(public_data):
    path = next(public_data.rglob("nc3_bcsd_obs_1999.nc"))
    edited = finish(opening([path], ReadOptions(variable="tas"))).edited()
    assert edited.excluded[0].cell_count(edited.shape) == 7116 == edited.size - len(edited)


def test_a_files_own_exclusions_are_announced_edits(public_data):
    dataset = finish(opening([next(public_data.rglob("v5_pls_dataset_object.mat"))], ReadOptions()))
    assert {edit.origin for edit in dataset.recipe.edits} == {"file-exclusions"}
    assert dataset.edited().size < dataset.source.observations.size


def test_a_run_gives_the_numbers_of_the_api_and_keeps_its_recipe(fitted, sales):
    automatic, manual = fitted.runs
    np.testing.assert_array_equal(automatic.result.values, tcgui.complete(sales).values)
    assert automatic.recipe == Recipe(), "a recipe repeats the search, not the rank found"
    assert manual.recipe.edits == (DropIndices("shop", ("007",)),)
    assert manual.result.values.shape == (7, 14, 6)


def test_runs_get_distinct_names_that_say_what_they_are(fitted):
    assert [run.name for run in fitted.runs] == ["automatic", "rank 2, non-negative, smooth, sqrt"]
    assert finish(running(fitted, fitted.runs[1].recipe.settings)).name.endswith("sqrt (2)")


def test_a_saved_model_fills_a_new_slice():
    old = Dataset("old", Source(tcgui.Observations.from_array(np.einsum("i,j,k", [1, 2], [1, 3], [1, 2]))))
    run = finish(running(old, Settings(rank=1, ridge=0.0)))
    new = tcgui.Observations.from_array(np.array([[[4], [np.nan]], [[8], [np.nan]]]))
    applied = finish(extending(replace(old, source=Source(new)), run, 2))
    assert applied.name == "rank 1, ridge 0, applied"
    assert applied.result.values[:, 1, 0] == pytest.approx([12, 24])
