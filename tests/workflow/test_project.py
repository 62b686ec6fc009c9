"""`python -m tests.workflow.test_project` stores a project of the present version in `projects/`."""

import dataclasses
import os
import signal
import subprocess
import tempfile
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import pytest

from tcgui import InputError, Settings
from tcgui.data.areas import Box, Labels
from tcgui.data.edits import DropIndices, FoldMode, MarkNotApplicable, RenameMode
from tcgui.data.planted import PlantedSpec
from tcgui.files.options import ReadOptions
from tcgui.progress import finish
from tcgui.workflow.pipeline import opening, running
from tcgui.workflow.project import PROJECT_VERSION, is_project, loading, saving
from tcgui.workflow.recipe import Recipe
from tcgui.workflow.samples import planting
from tests.processes import become_an_ordinary_user, in_child, linux_only

STORED = Path(__file__).with_name("projects")
ANSWERS = ("values", "lower", "upper", "status", "reason")


def assert_same(first, second, place="dataset"):
    if isinstance(first, np.ndarray):
        assert first.dtype.kind == second.dtype.kind or first.dtype.kind in "OT", place
        np.testing.assert_array_equal(first, second, place)
    elif dataclasses.is_dataclass(first):
        assert type(first) is type(second), place
        for field in dataclasses.fields(first):
            assert_same(getattr(first, field.name), getattr(second, field.name), f"{place}.{field.name}")
    elif isinstance(first, dict):
        assert list(first) == list(second), place
        assert_same(tuple(first.values()), tuple(second.values()), place)
    elif isinstance(first, tuple | list):
        for number, pair in enumerate(zip(first, second, strict=True)):
            assert_same(*pair, f"{place}[{number}]")
    else:
        assert first == second or (first != first and second != second), place


def reopened(datasets, path):
    finish(saving(datasets, path, overwrite=True))
    return finish(loading(path))


def planted_with_runs():
    dataset = finish(planting(PlantedSpec(shape=(7, 8, 6), rank=2, missing=0.3)))
    edits = (
        RenameMode("mode 0", "site"),
        DropIndices("site", ("2",)),
        MarkNotApplicable(Box((Labels("site", ("0",)), Labels("mode 1", ("1", "3"))))),
    )
    dataset = replace(dataset, recipe=Recipe(edits=edits))
    runs = (finish(running(dataset, settings)) for settings in (Settings(), Settings(rank=2, ridge=0.01)))
    return replace(dataset, runs=tuple(runs))


@pytest.fixture
def project(fitted, tmp_path):
    finish(saving([fitted], tmp_path / "work.tcgui"))
    return tmp_path / "work.tcgui"


def test_datasets_come_back_whole(fitted, tmp_path):
    datasets = (fitted, planted_with_runs())
    again = reopened(datasets, tmp_path / "work.tcgui")
    assert_same(datasets, again)
    assert [again[0].is_stale(run) for run in again[0].runs] == [True, False]


def test_reopened_runs_answer_as_before_and_are_not_refitted(fitted, project, monkeypatch):
    monkeypatch.setattr("tcgui.engine.problem.Problem.__init__", lambda *_: pytest.fail("It was refitted."))
    (again,) = finish(loading(project))
    for old, new in zip(fitted.runs, again.runs, strict=True):
        for name in ANSWERS:
            np.testing.assert_array_equal(getattr(new.result, name), getattr(old.result, name))
        np.testing.assert_array_equal(new.result.plain().values, old.result.plain().values)


def test_a_folded_mode_keeps_its_timestamps(fitted, tmp_path):
    dataset = replace(fitted, recipe=Recipe(edits=(FoldMode("day", "week"),)), runs=())
    dataset = replace(dataset, runs=(finish(running(dataset, Settings(rank=1))),))
    assert_same((dataset,), reopened([dataset], tmp_path / "work.tcgui"))


def test_runs_on_the_same_data_store_and_hold_them_once(tmp_path):
    dataset = finish(planting(PlantedSpec(shape=(30, 30, 30), missing=0.2)))
    run = finish(running(dataset, Settings(rank=1, ridge=1.0, starts=1)))
    reopened([replace(dataset, runs=(run,))], tmp_path / "one.tcgui")
    (again,) = reopened([replace(dataset, runs=(run,) * 5)], tmp_path / "five.tcgui")
    assert (tmp_path / "five.tcgui").stat().st_size < 1.2 * (tmp_path / "one.tcgui").stat().st_size
    assert all(run.result.observations is again.source.observations for run in again.runs)


def test_every_public_file_that_opens_can_be_kept(public_data, tmp_path):
    kept = 0
    for path in sorted(
        [*(public_data / "formats").rglob("*.*"), *(public_data / "data" / "files").iterdir()]
    ):
        try:
            dataset = finish(opening([path], ReadOptions()))
        except InputError:
            continue
        assert_same((dataset,), reopened([dataset], tmp_path / "work.tcgui"), path.name)
        kept += 1
    assert kept > 10


@pytest.mark.parametrize("version", range(1, PROJECT_VERSION + 1))
def test_a_stored_project_of_each_version_opens_whole(version):
    path = STORED / f"version-{version}.tcgui"
    (dataset,) = finish(loading(path))
    assert [run.name for run in dataset.runs] == ["automatic", "rank 2, ridge 0.01"]
    assert len(dataset.truth) == len(dataset.recipe.edits) == 3
    with np.load(path.with_suffix(".npz")) as expected:
        for number, run in enumerate(dataset.runs):
            np.testing.assert_array_equal(run.result.observations.to_array(), dataset.edited().to_array())
            for name in ANSWERS:
                np.testing.assert_allclose(getattr(run.result, name), expected[f"{name}{number}"], rtol=1e-9)


def test_a_newer_version_is_refused_by_name(fitted, tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr("tcgui.workflow.project.PROJECT_VERSION", PROJECT_VERSION + 1)
        finish(saving([fitted], tmp_path / "later.tcgui"))
    with pytest.raises(
        InputError, match=rf"later\.tcgui is a project of version {PROJECT_VERSION + 1}.*Update"
    ):
        finish(loading(tmp_path / "later.tcgui"))


@pytest.mark.parametrize("share", [0.0005, 0.1, 0.6, 0.999])
def test_a_truncated_project_says_so(project, share):
    os.truncate(project, int(share * project.stat().st_size))
    with pytest.raises(InputError, match=r"work\.tcgui.*damaged or cut short"):
        finish(loading(project))


def test_a_changed_byte_never_changes_the_data(fitted, project):
    whole, refused = project.read_bytes(), 0
    for place in np.random.default_rng(0).integers(len(whole), size=20):
        project.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            assert_same((fitted,), finish(loading(project)))
        except InputError as error:
            assert "work.tcgui" in str(error)
            refused += 1
    assert refused > 10


def test_a_project_reads_no_other_file(project, tmp_path):
    (tmp_path / "other.h5").write_bytes(project.read_bytes())
    with h5py.File(project, "r+") as file:
        name = next(iter(file))
        del file[name]
        file[name] = h5py.ExternalLink(tmp_path / "other.h5", name)
    with pytest.raises(InputError, match="not in the file"):
        finish(loading(project))


def test_other_files_are_not_projects(tmp_path):
    h5py.File(tmp_path / "plain.tcgui", "w").close()
    assert not any(map(is_project, (tmp_path / "plain.tcgui", tmp_path / "absent.tcgui", tmp_path)))
    with pytest.raises(InputError, match="not a tcgui project"):
        finish(loading(tmp_path / "plain.tcgui"))


def test_a_cancelled_or_unasked_save_leaves_the_earlier_file(fitted, project):
    earlier, renamed = project.read_bytes(), [replace(fitted, name="other")]
    task = saving(renamed, project, overwrite=True)
    next(task), next(task), next(task)
    task.close()
    with pytest.raises(InputError, match="already exists"):
        finish(saving(renamed, project))
    assert project.read_bytes() == earlier
    assert list(project.parent.iterdir()) == [project]


def save_with_little_room(path):
    import resource

    datasets, size, messages = finish(loading(path)), path.stat().st_size, set()
    for room in (0, 600, size // 10, size // 2, size - 1):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
        with pytest.raises(InputError) as refusal:
            finish(saving(datasets, path, overwrite=True))
        messages.add(str(refusal.value))
    return messages


@linux_only
def test_a_full_disk_leaves_the_earlier_file(project):
    earlier = project.read_bytes()
    assert in_child(save_with_little_room, project) == {f"Cannot write {project}: file too large."}
    assert project.read_bytes() == earlier
    assert list(project.parent.iterdir()) == [project]


def save_as_an_ordinary_user(source, path):
    datasets = reopened(finish(loading(source)), source)
    become_an_ordinary_user()
    finish(saving(datasets, path, overwrite=True))


@linux_only
def test_a_read_only_folder_keeps_the_earlier_file(project):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "work.tcgui")
        path.write_text("earlier")
        path.parent.chmod(0o555)
        with pytest.raises(InputError, match="folder is read-only"):
            in_child(save_as_an_ordinary_user, project, path)
        assert (path.read_text(), list(path.parent.iterdir())) == ("earlier", [path])


@linux_only
def test_a_project_held_open_stays_whole_for_its_holder(fitted, project):
    earlier = project.read_bytes()
    with project.open("rb") as held:
        holder = subprocess.Popen(
            ["sh", "-c", f"read go; cat /dev/fd/{held.fileno()}"],
            pass_fds=[held.fileno()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
    with holder:
        (again,) = reopened([replace(fitted, name="other")], project)
        assert holder.communicate(b"go\n")[0] == earlier
    assert again.name == "other"


def save_until_killed(path, steps):
    datasets = [replace(dataset, name="other") for dataset in finish(loading(path))]
    for step, _ in enumerate(saving(datasets, path, overwrite=True)):
        if step == steps:
            os.kill(os.getpid(), signal.SIGKILL)


@linux_only
def test_a_killed_save_leaves_the_earlier_file_and_no_other_project(project):
    earlier = project.read_bytes()
    for steps in np.random.default_rng(0).integers(40, size=3):
        with pytest.raises(BrokenProcessPool):
            in_child(save_until_killed, project, steps)
    assert project.read_bytes() == earlier
    assert [is_project(path) for path in sorted(project.parent.iterdir())] == [False, False, False, True]


if __name__ == "__main__":
    stored, target = planted_with_runs(), STORED / f"version-{PROJECT_VERSION}.tcgui"
    STORED.mkdir(exist_ok=True)
    finish(saving([stored], target))
    results = enumerate(run.result for run in stored.runs)
    answers = {f"{name}{number}": getattr(result, name) for number, result in results for name in ANSWERS}
    np.savez_compressed(target.with_suffix(".npz"), **answers)
