"""netCDF as the netCDF library writes it."""

import netCDF4
import numpy as np
import pytest
import xarray as xr

import tcgui
from tcgui.errors import InputError
from tests.files.examples import source_of


@pytest.fixture(params=["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF4_CLASSIC", "NETCDF4"])
def netcdf(request, tmp_path):
    def write(values, dtype, fill=None, **attributes):
        with netCDF4.Dataset(tmp_path / "data.nc", "w", format=request.param) as file:
            file.createDimension("x", 2)
            file.createDimension("y", 2)
            variable = file.createVariable("v", dtype, ("x", "y"), fill_value=fill)
            variable.setncatts(attributes)
            variable.set_auto_maskandscale(False)
            variable[0] = values
        return tmp_path / "data.nc"

    write.format = request.param
    return write


def test_packed_values_are_unpacked_and_the_fill_is_missing(netcdf):
    path = netcdf([14124, 32767], "i2", 32767, scale_factor=0.001, add_offset=20.0, units="K")
    found = tcgui.read(path)
    assert (found.values.tolist(), found.attributes) == ([pytest.approx(34.124)], {"units": "K"})


@pytest.mark.parametrize("dtype", ["i2", "i4", "f4", "f8"])
def test_the_default_fill_is_missing(netcdf, dtype):
    assert tcgui.read(netcdf([0, 7], dtype)).values.tolist() == [0, 7]


def test_unsigned_bytes(netcdf):
    assert tcgui.read(netcdf([-56, 1], "i1", -1, _Unsigned="true")).values.tolist() == [200, 1]


def test_a_declared_code_is_found_in_single_precision_and_after_unpacking(netcdf):
    assert tcgui.read(netcdf([-999.9, 1], "f4"), missing=-999.9).values.tolist() == [1]
    assert tcgui.read(netcdf([-9999, 10], "i2", scale_factor=0.1), missing=[-999.9]).values.tolist() == [1]


def test_infinity_is_refused_with_its_place_unless_declared(netcdf):
    path = netcdf([1, np.inf], "f8")
    with pytest.raises(InputError, match="x = 0, y = 1 is infinite"):
        tcgui.read(path)
    assert tcgui.read(path, missing=np.inf).values.tolist() == [1]


def test_values_outside_the_valid_range_are_kept_and_counted(netcdf):
    source = source_of(netcdf([1, 200], "f8", valid_range=[0.0, 100.0]))
    assert source.observations.values.tolist() == [1, 200]
    assert any("outside the file's valid range: 1" in note for note in source.notes)


def test_times_texts_and_further_labels(netcdf, tmp_path):
    times = np.array(["1500-01-01T06", "2400-01-01"], "M8[s]")
    coordinates = {"time": times, "site": ["NA", "Köln", "007"], "height": ("site", [5.0, 2.0, 9.0])}
    array = xr.DataArray(np.ones((2, 3)), coordinates, ("time", "site"), name="rain")
    array.to_netcdf(tmp_path / "misnamed.mat", format=netcdf.format.removesuffix("_OFFSET"), engine="netcdf4")
    for found in (tcgui.read(tmp_path / "misnamed.mat"), tcgui.Observations.from_array(array)):
        time, site = found.axes
        assert (found.name, time.texts.tolist()) == ("rain", ["1500-01-01 06:00", "2400-01-01 00:00"])
        assert (site.labels.tolist(), site.annotations["height"].tolist()) == (
            ["NA", "Köln", "007"],
            [5, 2, 9],
        )
        assert (time.ordered, site.ordered) == (True, False)


def test_a_group_uses_the_coordinates_of_its_parent_and_months_stay_numbers(tmp_path):
    with netCDF4.Dataset(tmp_path / "data.nc", "w") as file:
        file.createDimension("time", 2)
        time = file.createVariable("time", "f8", "time")
        time[:], time.units = [0.5, 1.5], "months since 1960-01-01"
        file.createGroup("model").createVariable("covariance", "f8", ("time", "time"))[:] = 1
    first, second = tcgui.read(tmp_path / "data.nc").axes
    assert (first.name, second.name, second.labels.tolist()) == ("time", "time 1", [0.5, 1.5])
    assert first.attributes == {"units": "months since 1960-01-01"}


def test_records_past_the_end_of_one_variable_are_missing(netcdf, tmp_path):
    with netCDF4.Dataset(tmp_path / "data.nc", "w", format=netcdf.format) as file:
        file.createDimension("time", None)
        file.createDimension("x", 2)
        file.createVariable("time", "i4", "time")[:] = [10, 20, 30]
        file.createVariable("v", "f8", ("time", "x"))[:2] = 1
    found = tcgui.read(tmp_path / "data.nc")
    assert (found.shape, len(found), found.axes[0].labels.tolist()) == ((3, 2), 4, [10, 20, 30])
