import numpy as np
import pytest
import xarray as xr

import tcgui
from tcgui.data.edits import Crop, FoldMode, RenameMode, ReorderModes, apply_edits


@pytest.fixture
def curvilinear():
    coordinates = {
        "lat": (("y", "x"), np.arange(12.0).reshape(4, 3), {"units": "degrees_north"}),
        "height": 2.0,
    }
    return xr.DataArray(np.ones((6, 4, 3)), coordinates, ("time", "y", "x"), name="rain")


def exported(observations, path):
    tcgui.write(tcgui.complete(observations, rank=1, ridge=1e-3), path)
    return xr.load_dataset(path)["completed"]


@pytest.mark.parametrize("is_saved", [False, True])
def test_coordinates_of_several_modes_or_none_survive(curvilinear, tmp_path, is_saved):
    curvilinear.to_netcdf(tmp_path / "in.nc")
    found = exported(tcgui.read(tmp_path / "in.nc") if is_saved else curvilinear, tmp_path / "out.nc")
    for name in ("lat", "height"):
        assert found.coords[name].identical(curvilinear.coords[name])
    assert tcgui.read(tmp_path / "out.nc").shape == curvilinear.shape


def test_they_follow_the_edits(curvilinear, tmp_path):
    edits = [
        FoldMode("time", 3),
        Crop("y", "1", "2"),
        ReorderModes(("x", "cycle", "y", "step")),
        RenameMode("x", "east"),
    ]
    found = exported(apply_edits(tcgui.Observations.from_array(curvilinear), edits), tmp_path / "out.nc")
    assert found["lat"].dims == ("y", "east")
    assert np.array_equal(found["lat"], curvilinear["lat"][1:3])
