import json
from pathlib import Path

import numpy as np
import xarray as xr


def test_the_pattern_is_described_in_words(command, array):
    ended = command("inspect in.npy")
    assert (ended.status, ended.err) == (0, "")
    assert f"{np.isfinite(array).sum()} of 504 cells" in ended.out
    assert "72 in empty slices" in ended.out
    assert "Warning" in ended.out


def test_json_is_all_that_is_printed(command, array):
    described = json.loads(command("inspect in.npy --json").out)
    assert described["shape"] == [7, 9, 8]
    assert described["missing"] == np.isnan(array).sum() == sum(described["holes"].values())
    assert [mode["empty_slices"] for mode in described["modes"]] == [1, 0, 0]
    assert "empty-slices" in [finding["name"] for finding in described["findings"]]


def test_a_missing_code_is_found_with_the_flag_that_declares_it(command, array):
    np.save("coded.npy", np.nan_to_num(array, nan=-9999))
    assert "--missing -9999." in command("inspect coded.npy").out
    assert (
        json.loads(command("inspect coded.npy --json --missing -9999").out)["missing"]
        == np.isnan(array).sum()
    )


def test_an_announced_edit_comes_with_the_flag_that_declines_it(command):
    rain = np.ones((3, 12, 14))
    rain[:, 2:10, :6] = np.nan
    places = {"lat": np.linspace(40, 45, 12), "lon": np.linspace(-8, -2, 14)}
    xr.DataArray(rain, places, ("time", "lat", "lon"), "rain").to_netcdf("rain.nc", engine="h5netcdf")
    assert "--fill-never-measured" in command("inspect rain.nc").out
    assert json.loads(command("inspect rain.nc --json").out)["excluded"] == 144
    assert json.loads(command("inspect rain.nc --json --fill-never-measured").out)["missing"] == 144


def test_an_ambiguous_table_names_the_flag_that_settles_it(command, refusal):
    Path("in.csv").write_text("shop,item,sales\na,x,2\na,y,5\nb,x,1\nb,y,7\na,x,4\n")
    assert "--repeated mean" in refusal("inspect in.csv --modes shop,item")
    assert json.loads(command("inspect in.csv --modes shop,item --repeated mean --json").out)["observed"] == 4


def test_labels_cannot_steer_the_terminal(command):
    Path("in.csv").write_text("shop,item,sales\na\x1b[2J,x,2.5\na\x1b[2J,y,5.5\nb,x,1.5\n")
    ended = command("inspect in.csv")
    assert "[2J" in ended.out
    assert "\x1b" not in ended.out


def test_a_missing_code_that_is_no_number_gets_advice(refusal):
    assert "Name the files before" in refusal("inspect --missing 0 in.npy")
    assert "--text-values" in refusal("inspect in.npy --missing none")
