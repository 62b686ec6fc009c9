"""The project file: datasets with their sources, recipes and runs, as versioned HDF5."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tcgui.data.edits import Edit
from tcgui.data.observations import Observations
from tcgui.errors import InputError
from tcgui.files.archive import explained
from tcgui.files.atomic import atomic_path
from tcgui.files.kinds import PROJECT_SIGNATURE
from tcgui.progress import Task
from tcgui.workflow.dataset import Dataset

PROJECT_SUFFIX = ".tcgui"
PROJECT_VERSION = 1

_VERSION_ATTRIBUTE = "tcgui_project"
_USER_BLOCK = 512


def is_project(path: str | Path) -> bool:
    try:
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            return file.read(len(PROJECT_SIGNATURE)) == PROJECT_SIGNATURE
    except OSError:
        return False


def saving(datasets: Sequence[Dataset], path: str | Path, overwrite: bool = False) -> Task[None]:
    import h5py

    from tcgui.files.hdf5_stream import hdf5_stream
    from tcgui.workflow.storing import storing

    with atomic_path(path, overwrite) as draft, hdf5_stream(draft) as stream:
        # From v110, HDF5 checksums its metadata.
        with h5py.File(stream, "w", libver=("v110", "v110"), userblock_size=_USER_BLOCK) as file:
            file.attrs[_VERSION_ATTRIBUTE] = PROJECT_VERSION
            for progress in storing(tuple(datasets), file):
                stream.raise_failure()
                yield progress
        stream.seek(0)
        stream.write(PROJECT_SIGNATURE)


def loading(path: str | Path) -> Task[tuple[Dataset, ...]]:
    from tcgui.files.hdf5_stream import opened_hdf5
    from tcgui.workflow.storing import restoring

    name = Path(path).name
    if not is_project(path):
        raise InputError(f"{name} is not a tcgui project, or cannot be read.")
    with explained(Path(path)), opened_hdf5(Path(path)) as file:
        version = int(file.attrs[_VERSION_ATTRIBUTE])
        if version > PROJECT_VERSION:
            raise InputError(
                f"{name} is a project of version {version}, and this tcgui reads up to version "
                f"{PROJECT_VERSION}. Update tcgui to open it."
            )
        datasets = yield from restoring(tuple[Dataset, ...], file)
    return tuple(map(_sharing_observations, datasets))


def _sharing_observations(dataset: Dataset) -> Dataset:
    """Give runs on the same data one `Observations` again, so that its lookup tables are built once."""
    known: dict[tuple[Edit, ...], Observations] = {(): dataset.source.observations}
    runs = []
    for run in dataset.runs:
        observations = run.result.observations
        shared = known.setdefault(run.recipe.edits, observations)
        if shared.shape == observations.shape and np.may_share_memory(shared.values, observations.values):
            run = replace(run, result=replace(run.result, observations=shared))
        runs.append(run)
    return replace(dataset, runs=tuple(runs))
