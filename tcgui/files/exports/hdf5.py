"""HDF5 and netCDF-4: one file that is both."""

from __future__ import annotations

import re
import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING, Any

import h5netcdf
import h5py
import numpy as np

from tcgui.files.archive import Variable
from tcgui.files.blocks import CELLS_AT_ONCE, Choice, cell_blocks, cell_count, slab_shape, slabs
from tcgui.files.exports.plan import Dialect, Plan, planned
from tcgui.files.exports.times import as_counts
from tcgui.files.hdf5_stream import hdf5_stream
from tcgui.progress import Task, check_cancelled

if TYPE_CHECKING:
    from tcgui.completion.result import Result


def writing(result: Result, path: Path, cells: Choice) -> Task[None]:
    plan = planned(result, cells, Dialect(_netcdf_name, as_counts, holds_grids=True))
    with hdf5_stream(path) as stream, h5netcdf.File(stream, "w") as file:
        file.dimensions = {name: mode.size for name, mode in plan.modes.items()}
        _annotate(file, plan.attributes)
        for name, labels in plan.labels.items():
            _write_labels(file, name, labels)
        steps = (
            _writing_arrays(file, plan, result) if cells is None else _writing_list(file, plan, result, cells)
        )
        for progress in steps:
            stream.raise_failure()
            yield progress


def _writing_arrays(file: h5netcdf.File, plan: Plan, result: Result) -> Task[None]:
    shape = result.observations.shape
    stored = _created(file, plan, slab_shape(shape))
    for slab, block in zip(slabs(shape), cell_blocks(result, None), strict=True):
        for name, values in plan.columns_of(block):
            stored[name][slab] = values.reshape([part.stop - part.start for part in slab])
        yield block.progress


def _writing_list(file: h5netcdf.File, plan: Plan, result: Result, cells: Choice) -> Task[None]:
    # How many cells were filled is known only once all have been asked for.
    file.dimensions[plan.cell_dimension] = None
    stored = _created(file, plan, slab_shape((max(1, cell_count(result.observations, cells)),)))
    start = 0
    for block in cell_blocks(result, cells):
        if len(block.indices):
            stop = start + len(block.indices)
            file.resize_dimension(plan.cell_dimension, stop)
            for name, values in plan.columns_of(block):
                stored[name][start:stop] = values
            start = stop
        yield block.progress


def _created(file: h5netcdf.File, plan: Plan, chunks: tuple[int, ...]) -> dict[str, Any]:
    """Measured values hardly compress. A checksum a chunk lets any reader notice damage."""
    stored = {}
    for name, column in plan.columns.items():
        fill = np.nan if column.dtype.kind == "f" else None
        stored[name] = file.create_variable(
            name, column.dimensions, column.dtype, fillvalue=fill, chunks=chunks, fletcher32=True
        )
        _annotate(stored[name], column.attributes)
    return stored


def _write_labels(file: h5netcdf.File, name: str, labels: Variable) -> None:
    values = labels.load()
    if labels.dtype.kind == "U":
        stored = file.create_variable(name, labels.dimensions, h5py.string_dtype())
        for (part,) in slabs(values.shape, CELLS_AT_ONCE // 4):
            check_cancelled()
            stored[part] = np.array([text.replace("\0", "") for text in values[part].tolist()], object)
    else:
        # netCDF has no half precision.
        values = values.astype(np.float32) if values.dtype == np.float16 else values
        stored = file.create_variable(name, labels.dimensions, data=values)
    _annotate(stored, labels.attributes)


def _annotate(owner: Any, attributes: dict[str, Any]) -> None:
    for name, value in attributes.items():
        typed = np.array(value, np.uint8) if isinstance(value, list) else value
        owner.attrs[_netcdf_name(name)] = typed.replace("\0", "") if isinstance(typed, str) else typed


def _netcdf_name(name: str) -> str:
    plain = re.sub(r"[/\x00-\x1f\x7f]", "_", unicodedata.normalize("NFC", name))
    plain = plain.encode(errors="replace")[:240].decode(errors="ignore").strip()
    return plain if plain[:1].isalnum() else f"x{plain}"
