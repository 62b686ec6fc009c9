"""A built bundle, as someone without Python runs it. TCGUI_BUNDLE is the path of its executable."""

import json
import os
from pathlib import Path

import h5py
import hdf5plugin
import numpy as np
import pandas as pd
import pytest

import tcgui
from tcgui.bundled import RESOURCES

pytestmark = pytest.mark.skipif("TCGUI_BUNDLE" not in os.environ, reason="TCGUI_BUNDLE is not set")

SAMPLE = RESOURCES / "samples" / "il2.nc"
TIMED = pd.DataFrame(
    [(site, hour, float(hour.hour)) for site in "éb" for hour in pd.date_range("2024", periods=9, freq="h")],
    columns=["site", "time", "count"],
)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture
def program():
    return Path(os.environ["TCGUI_BUNDLE"]).resolve()


@pytest.fixture
def bundle(start, program, home):
    def run(*words, **settings):
        ended = start(program, *words, HOME=home, **settings)
        assert ended.returncode == 0, ended.stderr
        return ended.stdout

    return run


def test_the_self_test_passes(bundle):
    assert bundle("--self-test", QT_QPA_PLATFORM="offscreen").endswith("The self-test passed.\n")


def test_it_fills_as_the_library_does(bundle, tmp_path):
    bundle("complete", SAMPLE, "--rank", "2", "-o", "out.npy", "-o", "out.tcgui", "--factors", "factors.xlsx")
    expected = tcgui.complete(tcgui.read(SAMPLE), rank=2).values
    np.testing.assert_allclose(np.load(tmp_path / "out.npy"), expected, rtol=1e-6)
    assert json.loads(bundle("inspect", "out.tcgui", "--json"))["shape"] == list(expected.shape)


def test_kernels_are_compiled_once_whatever_the_working_folder(bundle, program, tmp_path):
    for name in ("first", "second"):
        (folder := tmp_path / name).mkdir()
        log = bundle("complete", SAMPLE, "--rank", "2", "-o", "out.npy", cwd=folder, NUMBA_DEBUG_CACHE=1)
        assert [path.name for path in folder.iterdir()] == ["out.npy"]
    assert "data loaded" in log and "data saved" not in log
    assert not list(program.parents[program.parent.name == "MacOS"].rglob("*.nbi"))


@pytest.mark.parametrize(
    "name", ["Bitshuffle", "Blosc", "Blosc2", "BZip2", "LZ4", "SZ", "SZ3", "Zfp", "Zstd"]
)
def test_it_has_the_hdf5_filters(bundle, tmp_path, name):
    values = np.arange(1.0, 4097).reshape(16, 16, 16)
    with h5py.File(tmp_path / "in.h5", "w") as file:
        stored = file.create_dataset("values", data=values, **getattr(hdf5plugin, name)())
        assert stored.id.get_storage_size() < values.nbytes
    assert json.loads(bundle("inspect", "in.h5", "--json"))["observed"] == values.size


WRITERS = {
    "classic.nc": lambda table, path: cube(table).to_netcdf(path, engine="scipy"),
    "calendar.nc": lambda table, path: cube(table).convert_calendar("noleap").to_netcdf(path),
    "windows.csv": lambda table, path: table.to_csv(path, sep=";", decimal=",", encoding="cp1252"),
    "table.csv.gz": lambda table, path: table.to_csv(path),
    "table.xlsx": lambda table, path: table.to_excel(path, index=False),
    "zoned.parquet": lambda table, path: table.assign(
        time=table.time.dt.tz_localize("Europe/London")
    ).to_parquet(path, compression="zstd"),
}


def cube(table):
    return table.set_index(["site", "time"]).to_xarray()


@pytest.mark.parametrize("name", WRITERS)
def test_it_reads_what_other_programs_write(bundle, tmp_path, name):
    WRITERS[name](TIMED, tmp_path / name)
    found = json.loads(bundle("inspect", name, "--json"))
    assert (found["shape"], found["observed"]) == (list(tcgui.read(tmp_path / name).shape), len(TIMED))
