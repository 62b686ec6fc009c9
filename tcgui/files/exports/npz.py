"""NumPy's .npz, with nothing pickled."""

from __future__ import annotations

import json
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.lib import format as npy_format

from tcgui.files.blocks import Choice, cell_blocks
from tcgui.files.exports.npy import write_header
from tcgui.files.exports.plan import Dialect, identifier, planned
from tcgui.files.exports.spool import Spool
from tcgui.files.own_exports import DESCRIPTION
from tcgui.progress import Task

if TYPE_CHECKING:
    from tcgui.completion.result import Result


def writing(result: Result, path: Path, cells: Choice) -> Task[None]:
    plan = planned(result, cells, Dialect(identifier))
    small = {name: labels.load() for name, labels in plan.labels.items()}
    small[DESCRIPTION] = np.array(json.dumps(plan.description()))
    with Spool.beside(path, plan) as spool, zipfile.ZipFile(path, "w") as archive:
        yield from spool.filling(cell_blocks(result, cells))
        for name, column in plan.columns.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                write_header(member, column.dtype, spool.shape)
                yield from spool.emptying(name, member)
        for name, values in small.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                npy_format.write_array(member, values, allow_pickle=False)
