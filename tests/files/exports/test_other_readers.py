"""Exports of a real completion, as other libraries read them."""

import gzip

import h5py
import netCDF4
import numpy as np
import pytest
import scipy.io
import xarray as xr

import tcgui
from tcgui.data.axis import Axis
from tcgui.data.observations import Observations
from tests.files.examples import KnownResult, labelled_observations

LISTED = np.array([[2, 3, 4], [0, 0, 0], [1, 2, 3]])


@pytest.fixture(scope="module")
def result():
    observations = labelled_observations()
    return tcgui.complete(observations.keeping(observations.indices[:, 2] < 4), rank=1, ridge=0.1)


@pytest.fixture
def exported(result, tmp_path):
    def export(suffix, cells=None):
        tcgui.write(result, tmp_path / f"out{suffix}", cells)
        return tmp_path / f"out{suffix}"

    return export


def assert_fields(found, answer):
    for name, expected in zip(("completed", "lower", "upper", "status"), answer, strict=True):
        np.testing.assert_array_equal(np.squeeze(found[name]), expected)


def assert_whole(found, result):
    assert_fields(found, (result.values, result.lower, result.upper, result.status))
    completed, observations = np.asarray(found["completed"]), result.observations
    np.testing.assert_array_equal(completed[tuple(observations.indices.T)], observations.values)
    assert np.isnan(completed[..., 4]).all(), "an empty slice stays missing"


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
@pytest.mark.parametrize("suffix", [".h5", ".nc"])
def test_xarray_reads_all_cells(result, exported, suffix, engine):
    with xr.open_dataset(exported(suffix), engine=engine) as found:
        assert_whole(found, result)
        assert found.completed.dims == ("station", "time", "depth")
        for axis in result.observations.axes:
            np.testing.assert_array_equal(found[axis.name], axis.labels)
        assert found.completed.home_city.values.tolist() == [*"ABA"]
        assert (found.completed.units, found.upper.units, found.depth.units) == ("µg/m³", "µg/m³", "m")
        assert found.attrs == {"title": "A survey", "tcgui_method": result.method}
        assert found.status.flag_meanings.split()[3] == "undetermined"


def test_xarray_reads_the_filled_cells(result, exported):
    filled = np.argwhere(np.isin(result.status, (1, 2)))
    assert len(filled)
    with xr.open_dataset(exported(".nc", "filled")) as found:
        assert_fields(found, result.at(filled))
        stations = found.station.values[found.station_index]
        np.testing.assert_array_equal(stations, result.observations.axes[0].labels[filled[:, 0]])


def test_netcdf4_reads_values_and_times(result, exported):
    with netCDF4.Dataset(exported(".nc")) as found:
        assert_whole({name: np.ma.filled(found[name][...]) for name in found.variables}, result)
        time = found["time"]
        assert str(netCDF4.num2date(time[1], time.units, time.calendar)) == "2024-02-28 18:00:00"


def test_h5py_finds_the_fields_at_the_root(result, exported):
    with h5py.File(exported(".h5")) as found:
        assert_whole(found, result)
        assert [scales[0].name for scales in found["completed"].dims] == ["/station", "/time", "/depth"]


def test_scipy_reads_all_cells(result, exported):
    found = scipy.io.loadmat(exported(".mat"), simplify_cells=True)
    assert_whole(found, result)
    assert found["station"].tolist() == ["007", "=1+1", "Zürich"]
    assert (found["time"][1], found["depth"].tolist()) == ("2024-02-28T18:00", [0.5, 1, 2, 4, 8])


def test_matlab_lists_count_from_one(result, exported):
    found = scipy.io.loadmat(exported(".mat", LISTED), simplify_cells=True)
    assert_fields(found, result.at(LISTED))
    assert found["depth_index"].tolist() == [5, 1, 4]


def test_numpy_reads_an_archive(result, exported):
    with np.load(exported(".npz")) as found:
        assert_whole(found, result)
        for axis in result.observations.axes:
            np.testing.assert_array_equal(found[axis.name], axis.labels, strict=True)


def test_numpy_reads_an_array(result, exported):
    np.testing.assert_array_equal(np.load(exported(".npy")), result.values, strict=True)


def test_numpy_reads_a_list_as_records(result, exported):
    found = np.load(exported(".npy", LISTED))
    assert_fields(found, result.at(LISTED))
    assert found["depth_index"].tolist() == [4, 0, 3]


@pytest.mark.parametrize("suffix", [".tns", ".tns.gz"])
def test_loadtxt_reads_tensor_text(result, exported, suffix):
    path = exported(suffix)
    rows, known = np.loadtxt(path), ~np.isnan(result.values)
    np.testing.assert_array_equal(rows, np.column_stack([np.argwhere(known) + 1, result.values[known]]))
    if suffix == ".tns.gz":
        assert gzip.decompress(path.read_bytes()) == exported(".tns").read_bytes()


def test_durations_and_model_calendars_stay_times_for_xarray(tmp_path):
    dates = xr.date_range("2000-02-29", periods=2, calendar="360_day", use_cftime=True)
    xr.DataArray(np.ones((2, 3)), {"time": dates, "x": [1, 2, 3]}).to_netcdf(tmp_path / "in.nc")
    time = tcgui.read(tmp_path / "in.nc").axes[0]
    lead = Axis("lead", 2, np.array([30, 90], "m8[m]"))
    tcgui.write(KnownResult(Observations.from_array(np.ones((2, 2)), axes=(time, lead))), tmp_path / "out.nc")
    with xr.open_dataset(tmp_path / "out.nc") as found:
        assert found.time.values.tolist() == list(dates)
        np.testing.assert_array_equal(found.lead, lead.labels)
    assert tcgui.read(tmp_path / "out.nc").axes[0].label(1) == "2000-02-30 00:00:00"
