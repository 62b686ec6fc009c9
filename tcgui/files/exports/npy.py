"""NumPy's .npy: the completed tensor, or one record a listed cell."""

from __future__ import annotations

import json
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import msgspec
import numpy as np
from numpy.lib import format as npy_format

from tcgui.files.blocks import FIELDS, Choice, cell_blocks
from tcgui.files.exports.plan import Dialect, Plan, identifier, planned
from tcgui.progress import Task

if TYPE_CHECKING:
    from tcgui.completion.result import Result


def writing(result: Result, path: Path, cells: Choice) -> Task[None]:
    with path.open("wb") as file:
        if cells is None:
            write_header(file, np.dtype(np.float64), result.observations.shape)
            for block in cell_blocks(result, None):
                file.write(block.completed.tobytes())
                yield block.progress
        else:
            yield from _writing_records(result, file, cells)


def write_header(file: IO[bytes], dtype: np.dtype[Any], shape: tuple[int, ...]) -> None:
    header = {"descr": npy_format.dtype_to_descr(dtype), "fortran_order": False, "shape": shape}
    npy_format.write_array_header_1_0(file, header)


def _writing_records(result: Result, file: IO[bytes], cells: Choice) -> Task[None]:
    plan = planned(result, cells, Dialect(identifier))
    dtype, count = _record_type(plan), 0
    write_header(file, dtype, (count,))
    for block in cell_blocks(result, cells):
        records = np.empty(len(block.indices), dtype)
        for name, values in plan.columns_of(block):
            records[name] = values
        file.write(records.tobytes())
        count += len(records)
        yield block.progress
    # NumPy pads the header, so that it keeps its length as the first mode grows.
    file.seek(0)
    write_header(file, dtype, (count,))


def _record_type(plan: Plan) -> np.dtype[Any]:
    """The indices come first, and the title of each records the name and size of its mode."""
    titles = (json.dumps(msgspec.to_builtins(mode)) for mode in plan.modes.values())
    indices = zip(titles, list(plan.columns)[len(FIELDS) :], strict=True)
    fields: list[Any] = [(titled, np.int32) for titled in indices]
    return np.dtype(fields + [(name, plan.columns[name].dtype) for name in FIELDS])
