"""NumPy's .npy. Pickled objects are never loaded."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from tcgui.files.archive import Archive, Variable, loaded
from tcgui.files.own_exports import RecordedMode, listed_tensors
from tcgui.progress import checked_spans

_BYTES_AT_ONCE = 1 << 22


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    variable = array_variable(lambda: path.open("rb"))
    is_export = not variable.problem and "completed" in (variable.dtype.names or ())
    yield Archive(_listed_cells(variable) if is_export else {"value": variable})


def array_variable(open_stream: Callable[[], Any]) -> Variable:
    """One array, known by its header until it is loaded."""
    with open_stream() as stream:
        is_first_version = npy_format.read_magic(stream) == (1, 0)
        read_header = (
            npy_format.read_array_header_1_0 if is_first_version else npy_format.read_array_header_2_0
        )
        shape, is_column_major, dtype = read_header(stream)
        start = stream.tell()

    def load() -> NDArray[Any]:
        content = np.empty(math.prod(shape) * dtype.itemsize, np.uint8).data
        with open_stream() as stream:
            stream.read(start)
            for span in checked_spans(len(content), _BYTES_AT_ONCE):
                piece = content[span]
                if stream.readinto(piece) < len(piece):
                    raise ValueError("an array ends early")
        return np.frombuffer(content, dtype).reshape(shape, order="F" if is_column_major else "C")

    problem = "It holds pickled Python objects, which could run code." if dtype.hasobject else ""
    return Variable(shape, dtype, load, problem=problem)


def _listed_cells(variable: Variable) -> dict[str, Variable]:
    """An exported list of cells is an array of records. The title of each index field records its mode."""
    records = loaded(variable)
    fields: Any = records.dtype.fields
    columns = {name: Variable.of(records[name]) for name in records.dtype.names or ()}
    titles = {name: title for name in columns for title in fields[name][2:]}
    recorded = (msgspec.json.decode(title, type=RecordedMode) for title in titles.values())
    modes = {mode.name: mode for mode in recorded}
    indices = [columns.pop(name) for name in titles]
    return listed_tensors(columns, modes, indices) if modes else columns
