import gzip
import subprocess
import sys
import threading

import numpy as np
import pytest
import xarray as xr

import tcgui
from tcgui.errors import AmbiguousInputError, InputError
from tcgui.files.options import ReadOptions
from tcgui.files.reading import reading
from tcgui.progress import CancelledError, cancellable, finish
from tcgui.workflow.project import saving
from tests.files.examples import WRITERS, plain_result, source_of


def test_several_tensors_are_a_question_and_a_lesser_array_a_note(tmp_path):
    np.savez(path := tmp_path / "data.npz", a=np.ones((2, 3, 4)), b=np.ones((3, 3, 3)))
    with pytest.raises(AmbiguousInputError) as question:
        tcgui.read(path)
    assert (question.value.option, list(question.value.choices.values())) == ("variable", ["a", "b"])
    with pytest.raises(InputError, match=r"no 'c'\. It holds a, b"):
        tcgui.read(path, "c")
    np.savez(path, a=np.ones((2, 3, 4)), b=np.ones((30, 30)))
    assert source_of(path).notes == ("Read a (2 × 3 × 4). The file also holds b.",)


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.ones(5), "2 to 8 modes"),
        (np.ones((1,) * 9), "2 to 8 modes"),
        (np.ones((0, 3)), "Modes need 1 to"),
        (np.full((2, 2), "a"), "holds text"),
    ],
)
def test_an_array_that_is_no_tensor(tmp_path, array, cause):
    np.save(tmp_path / "data.npy", array)
    with pytest.raises(InputError, match=cause):
        tcgui.read(tmp_path / "data.npy")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"CDF\x05" + bytes(50), "CDF-5"),
        (b"\x0e\x03\x13\x01" + bytes(50), "HDF4"),
        (gzip.compress(b"CDF\x01" + bytes(50)), "unpack it first"),
        (bytes(range(256)), "not the format that its name says"),
        (
            b"version https://git-lfs.github.com/spec/v1\noid sha256:4d\nsize 12\n",
            "not the format that its name",
        ),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, content, cause):
    (tmp_path / "data.nc").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        tcgui.read(tmp_path / "data.nc")


def test_bad_paths_and_options(tmp_path):
    np.save(path := tmp_path / "data.npy", np.ones((2, 2)))
    for arguments, options, cause in [
        (tmp_path / "absent.h5", {}, "no such file"),
        (tmp_path, {}, "a folder"),
        ([path, path], {}, "Only tables can be stacked"),
        (path, {"mising": 0}, "unknown field `mising`"),
        (path, {"missing": "none"}, "missing"),
    ]:
        with pytest.raises(InputError, match=cause):
            tcgui.read(arguments, **options)


@pytest.mark.parametrize("suffix", WRITERS)
def test_reading_stops_when_cancelled(tmp_path, suffix):
    tcgui.write(plain_result((3, 4)), tmp_path / f"out{suffix}")
    task, token = reading([tmp_path / f"out{suffix}"], ReadOptions()), threading.Event()
    next(task)
    token.set()
    with cancellable(token), pytest.raises(CancelledError):
        list(task)


def test_a_plain_file_opens_without_the_slow_imports(tmp_path):
    tcgui.write(plain_result((3, 4)), path := tmp_path / "out.h5")
    script = (
        "import sys, tcgui; tcgui.read(sys.argv[1]); print({'numba', 'pandas', 'xarray'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True).strip() == "set()"


@pytest.fixture(params=["f4", "f8"])
def hourly(tmp_path, request):
    """Its hours are fractions of a day, which no float holds exactly."""
    days = (100 + np.arange(72) / 24).astype(request.param)
    coordinates = {"time": ("time", days, {"units": "days since 2024-01-01"})}
    xr.Dataset({"flow": (("time", "site"), np.ones((72, 2)))}, coordinates).to_netcdf(tmp_path / "flow.nc")
    return tmp_path / "flow.nc"


def test_the_times_of_an_array_file_fold_like_a_table(hourly):
    found = tcgui.read(hourly, fold="day")
    assert found.shape == (3, 24, 2) and found.axes[1].label(1) == "01:00"


def test_an_option_of_tables_is_not_ignored(hourly):
    with pytest.raises(InputError, match="'modes' is for tables"):
        tcgui.read(hourly, modes=["site", "time"])


def test_a_project_is_not_read_as_the_arrays_inside_it(tmp_path):
    finish(saving([], tmp_path / "work.tcgui"))
    with pytest.raises(InputError, match="is a project"):
        tcgui.read(tmp_path / "work.tcgui")


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    tcgui.write(tcgui.complete(np.ones((2, 3)), rank=1), "~/out.npy")
    assert (tmp_path / "out.npy").exists() and tcgui.read("~/out.npy").shape == (2, 3)


def test_an_array_is_no_result_to_write(tmp_path):
    with pytest.raises(InputError, match="Result of `complete`, not ndarray"):
        tcgui.write(np.ones((2, 3)), tmp_path / "out.npy")


def test_a_truncated_file_shows_no_internals_of_hdf5(hourly):
    hourly.write_bytes(hourly.read_bytes()[:3000])
    with pytest.raises(InputError, match=r"damaged or cut short\.$"):
        tcgui.read(hourly)
