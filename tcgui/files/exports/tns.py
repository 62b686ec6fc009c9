"""FROSTT's tensor text: 1-based indices and a value, a line for each cell that has one."""

from __future__ import annotations

import gzip
import json
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

import numpy as np
import pyarrow as pa
from pyarrow import csv

from tcgui.data.cells import cell_keys
from tcgui.files.blocks import FIELDS, Choice, cell_blocks
from tcgui.files.exports.plan import Dialect, identifier, planned
from tcgui.files.exports.times import as_text
from tcgui.files.own_exports import TNS_CLOSING, TNS_OPENING
from tcgui.progress import Task

if TYPE_CHECKING:
    from tcgui.completion.result import Result

_LINES = csv.WriteOptions(include_header=False, delimiter=" ")


def writing(result: Result, path: Path, cells: Choice) -> Task[None]:
    with path.open("wb") as file:
        yield from _writing_text(result, file, cells)


def gzipping(result: Result, path: Path, cells: Choice) -> Task[None]:
    # With no name given, gzip would record the draft's. Higher levels take far longer and gain little.
    with path.open("wb") as file, gzip.GzipFile("", "wb", 1, file, mtime=0) as packed:
        yield from _writing_text(result, cast(IO[bytes], packed), cells)


def _writing_text(result: Result, file: IO[bytes], cells: Choice) -> Task[None]:
    if isinstance(cells, np.ndarray):
        # Readers add up or refuse a cell that is listed twice.
        first = np.unique(cell_keys(cells, result.observations.shape), return_index=True)[1]
        cells = cells[np.sort(first)]
    file.write(f"{TNS_OPENING}{_description(result)}\n".encode())
    for block in cell_blocks(result, cells):
        known = ~np.isnan(block.completed)
        columns = [*(indices[known] + 1 for indices in block.indices.T), block.completed[known]]
        lines = pa.BufferOutputStream()
        csv.write_csv(pa.table(columns, names=[""] * len(columns)), lines, _LINES)
        file.write(lines.getvalue())
        yield block.progress
    file.write(f"{TNS_CLOSING}\n".encode())


def _description(result: Result) -> str:
    plan = planned(result, None, Dialect(identifier, as_text))
    description = plan.description()
    for name in FIELDS[1:]:
        del description["variables"][name]
    for name, labels in plan.labels.items():
        kind = "U" if labels.dtype.kind == "U" else labels.dtype.name
        description["variables"][name] |= {"type": kind, "values": labels.load().tolist()}
    return json.dumps(description)
