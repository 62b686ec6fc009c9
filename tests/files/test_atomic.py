"""Whatever goes wrong while writing, the earlier file is whole and no partial file passes for a result."""

import gc
import random
import stat
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

import tcgui
from tcgui.errors import InputError
from tcgui.files.atomic import atomic_path
from tests.files.examples import WRITERS, plain_result
from tests.processes import become_an_ordinary_user, context, in_child, linux_only

SHAPE = (30, 50, 50)


def export_for_ever(path, connection):
    result = plain_result(SHAPE)
    while True:
        start = time.perf_counter()
        tcgui.write(result, path, overwrite=True)
        connection.send(time.perf_counter() - start)


@linux_only
@pytest.mark.parametrize("suffix", WRITERS)
def test_a_killed_process_leaves_a_whole_file(tmp_path, suffix):
    path, moments = tmp_path / f"out{suffix}", random.Random(0)
    for _ in range(3):
        ours, theirs = context().Pipe()
        child = context().Process(target=export_for_ever, args=(path, theirs))
        child.start()
        theirs.close()
        try:
            time.sleep(ours.recv() * moments.random())
        finally:
            child.kill()
            child.join()
        np.testing.assert_array_equal(tcgui.read(path).to_array(), plain_result(SHAPE).whole().values)
    for leftover in set(tmp_path.iterdir()) - {path}:
        assert leftover.name.startswith(".")
        with pytest.raises(InputError, match="interrupted write"):
            tcgui.read(leftover)


def export_with_little_room(path):
    """A limit on the size of files makes the system refuse a write, as a full disk does."""
    import resource

    result, messages = plain_result(SHAPE), []
    for cells in (None, "filled"):
        tcgui.write(result, path, cells, overwrite=True)
        size = path.stat().st_size
        path.write_text("earlier")
        for room in (0, 100, size // 10, size // 2, size - 1):
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
            with pytest.raises(InputError) as refusal:
                tcgui.write(result, path, cells, overwrite=True)
            resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
            messages.append(str(refusal.value))
            assert path.read_text() == "earlier"
    del refusal
    gc.collect()
    return messages


@linux_only
@pytest.mark.parametrize("suffix", WRITERS)
def test_a_full_disk_keeps_the_earlier_file(tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    assert set(in_child(export_with_little_room, path)) == {f"Cannot write {path}: file too large."}
    assert list(tmp_path.iterdir()) == [path]


def export_as_an_ordinary_user(path):
    result, write = plain_result((3, 4)), tcgui.write
    become_an_ordinary_user()
    write(result, path, overwrite=True)


@linux_only
@pytest.mark.parametrize(
    ("folder_mode", "cause"), [(0o555, "folder is read-only"), (0o777, "file is read-only")]
)
def test_what_is_read_only_stays(folder_mode, cause):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "out.h5")
        path.write_text("earlier")
        path.chmod(0o444)
        path.parent.chmod(folder_mode)
        with pytest.raises(InputError, match=cause):
            in_child(export_as_an_ordinary_user, path)
        assert (path.read_text(), list(path.parent.iterdir())) == ("earlier", [path])


def hold_open(path, mode, connection):
    with h5py.File(path, mode) as file:
        connection.send("open")
        connection.recv()
        connection.send(file["completed"][...])


@linux_only
@pytest.mark.parametrize("mode", ["r", "r+"])
def test_a_file_held_open_stays_whole_for_its_holder(tmp_path, mode):
    path, earlier = tmp_path / "out.h5", plain_result((3, 4))
    tcgui.write(earlier, path)
    ours, theirs = context().Pipe()
    holder = context().Process(target=hold_open, args=(path, mode, theirs), daemon=True)
    holder.start()
    theirs.close()
    ours.recv()
    if mode == "r+":
        with pytest.raises(InputError, match="another program has it open for writing"):
            tcgui.read(path)
    tcgui.write(plain_result((5, 6)), path, overwrite=True)
    ours.send("go on")
    np.testing.assert_array_equal(ours.recv(), earlier.whole().values)
    holder.join()
    assert tcgui.read(path).shape == (5, 6)


def test_where_an_open_file_cannot_be_replaced_it_stays(tmp_path, monkeypatch):
    def refuse_as_windows_does(*_):
        raise PermissionError(13, "Access is denied")

    path = tmp_path / "out.npy"
    path.write_text("earlier")
    monkeypatch.setattr(Path, "replace", refuse_as_windows_does)
    with pytest.raises(InputError, match="another program has it open"):
        tcgui.write(plain_result((3, 4)), path, overwrite=True)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("earlier", [path])


@linux_only
def test_replacing_keeps_permissions_and_links(tmp_path):
    private, link = tmp_path / "private", tmp_path / "link"
    private.touch(0o600)
    link.symlink_to(private)
    with atomic_path(link, overwrite=True) as draft:
        assert stat.S_IMODE(draft.stat().st_mode) == 0o600
        draft.write_text("new")
    assert (link.is_symlink(), private.read_text()) == (True, "new")


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(InputError, match="a folder or a device"), atomic_path(tmp_path, overwrite=True):
        pass
