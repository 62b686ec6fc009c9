import shutil
import threading
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest

import tcgui
from tcgui.data.observations import Observations
from tcgui.errors import InputError
from tcgui.files.writing import export_size, require_exportable, writing
from tcgui.progress import CancelledError, cancellable, finish
from tests.files.examples import WRITERS, KnownResult, plain_result


def sparse(shape):
    return Observations([[0] * len(shape)], [1.0], shape)


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_file_is_replaced_only_when_asked(tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    path.write_text("earlier")
    with pytest.raises(InputError, match="already exists"):
        tcgui.write(plain_result((3, 4)), path)
    assert path.read_text() == "earlier"
    tcgui.write(plain_result((3, 4)), path, overwrite=True)
    assert tcgui.read(path).shape == (3, 4)
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_that_appears_meanwhile_is_not_replaced(tmp_path):
    path = tmp_path / "out.npy"
    with pytest.raises(InputError, match="already exists"):
        finish(writing(plain_result((3, 4)), path), lambda _: path.write_text("another's"))
    assert (path.read_text(), list(tmp_path.iterdir())) == ("another's", [path])


@pytest.mark.parametrize("cells", [None, "filled"])
@pytest.mark.parametrize("suffix", WRITERS)
def test_cancelling_keeps_the_earlier_file(tmp_path, suffix, cells):
    path, token, seen = tmp_path / f"out{suffix}", threading.Event(), []
    path.write_text("earlier")

    def cancel_midway(progress):
        seen.append(progress.fraction)
        if progress.fraction > 0:
            token.set()

    with cancellable(token), pytest.raises(CancelledError):
        finish(writing(KnownResult(sparse((100, 100, 100))), path, cells, overwrite=True), cancel_midway)
    assert seen[-1] < 0.1
    assert (path.read_text(), list(tmp_path.iterdir())) == ("earlier", [path])


@pytest.mark.parametrize("suffix", WRITERS)
def test_the_size_is_stated_first_and_progress_rises(tmp_path, suffix):
    path, result, seen = tmp_path / f"out{suffix}", plain_result((50, 50, 50)), []
    finish(writing(result, path), seen.append)
    assert seen[0].message.startswith("Exporting about ")
    fractions = [progress.fraction for progress in seen]
    assert fractions == sorted(fractions)
    assert 0.5 < path.stat().st_size / export_size(result.observations, path) < 1.1


@pytest.mark.parametrize("suffix", [".h5", ".mat", ".npz", ".npy"])
def test_memory_does_not_follow_the_size_of_the_export(tmp_path, suffix):
    def peak(length):
        tracemalloc.start()
        try:
            tcgui.write(KnownResult(sparse((length, 256, 256))), tmp_path / f"{length}{suffix}")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(3) * 1.5 > peak(30)


def test_a_dense_export_of_a_huge_shape_states_its_size_and_offers_a_list(tmp_path):
    with pytest.raises(
        InputError, match=r"100000 × 100000 × 2 cells needs about 500 GB.*list of chosen cells"
    ):
        tcgui.write(KnownResult(sparse((100_000, 100_000, 2))), tmp_path / "out.h5")
    assert not list(tmp_path.iterdir())


def test_what_the_disk_or_the_format_cannot_hold_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**10))
    with pytest.raises(InputError, match="the disk has 10 GB free"):
        require_exportable(sparse((1000, 1000, 1000)), tmp_path / "out.h5")
    with pytest.raises(InputError, match="A MATLAB file holds at most"):
        require_exportable(sparse((1000, 1000, 300)), tmp_path / "out.mat")


@pytest.mark.parametrize(
    ("name", "cells", "cause"),
    [
        ("out.xyz", None, "does not say which format"),
        ("absent/out.h5", None, "folder does not exist"),
        ("out.h5", "some", "'filled', a list"),
        ("out.h5", [[3, 0]], "outside the shape"),
        ("out.h5", np.zeros((2, 3)), "needs 2 indices"),
    ],
)
def test_a_bad_request_names_its_cause(tmp_path, name, cells, cause):
    with pytest.raises(InputError, match=cause):
        tcgui.write(plain_result((3, 4)), tmp_path / name, cells)
    assert not list(tmp_path.iterdir())
