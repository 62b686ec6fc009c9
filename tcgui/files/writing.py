"""The one way out: the table of export formats, and what every export has in common."""

from __future__ import annotations

import os
import pkgutil
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from tcgui.data.axis import Axis
from tcgui.data.cells import shape_text
from tcgui.data.observations import Observations
from tcgui.errors import InputError
from tcgui.files.atomic import atomic_path
from tcgui.files.blocks import cell_count, checked_choice
from tcgui.progress import Progress, Task, check_cancelled, finish
from tcgui.wording import size_text

if TYPE_CHECKING:
    from tcgui.completion.result import Result

MAX_SCANNED_CELLS = 10**10


@dataclass(frozen=True)
class ExportFormat:
    """Functions are named, not imported, so that a format's library loads only when it is used."""

    name: str
    suffixes: tuple[str, ...]
    writer: str
    """A task of (result, path, cells) that writes to an empty draft, whose suffix means nothing."""
    cell_bytes: int = 25
    index_bytes: int | None = 4
    """The size of a cell's place along one mode, or None where that is written as its labels."""
    has_arrays: bool = False
    """All cells go out as whole arrays, with no indices."""
    holds_status: bool = True
    """The status and interval of each cell are written beside its value."""
    check: str | None = None
    """A function of (observations, cells) that refuses what the format cannot hold."""


EXPORT_FORMATS = (
    ExportFormat("HDF5", (".h5", ".hdf5"), "exports.hdf5:writing", has_arrays=True),
    ExportFormat("netCDF", (".nc", ".nc4"), "exports.hdf5:writing", has_arrays=True),
    ExportFormat("CSV", (".csv",), "tables.writing:writing_csv", 66, None),
    ExportFormat("TSV", (".tsv",), "tables.writing:writing_tsv", 66, None),
    ExportFormat(
        "Excel", (".xlsx",), "tables.writing:writing_excel", 50, check="tables.writing:require_excel_fit"
    ),
    ExportFormat("Parquet", (".parquet",), "tables.writing:writing_parquet", 25, 1),
    ExportFormat(
        "MATLAB", (".mat",), "exports.matlab:writing", has_arrays=True, check="exports.matlab:require_fit"
    ),
    ExportFormat("NumPy archive", (".npz",), "exports.npz:writing", has_arrays=True),
    ExportFormat("NumPy array", (".npy",), "exports.npy:writing", 8, has_arrays=True, holds_status=False),
    ExportFormat("Tensor text", (".tns",), "exports.tns:writing", 20, holds_status=False),
    ExportFormat("Gzipped tensor text", (".tns.gz",), "exports.tns:gzipping", 10, 1, holds_status=False),
)


def export_format(path: str | os.PathLike[str]) -> ExportFormat:
    for candidate in EXPORT_FORMATS:
        if Path(path).name.lower().endswith(candidate.suffixes):
            return candidate
    known = ", ".join(candidate.suffixes[0] for candidate in EXPORT_FORMATS)
    raise InputError(f"The name '{Path(path).name}' does not say which format to write. End it in {known}.")


def export_size(
    observations: Observations, path: str | os.PathLike[str], cells: ArrayLike | None = None
) -> int:
    """About how many bytes the export takes, before any is written."""
    form, choice, axes = export_format(path), checked_choice(observations, cells), observations.axes
    count = cell_count(observations, choice)
    if form.has_arrays and choice is None:
        return count * form.cell_bytes
    place = sum(form.index_bytes or _label_width(axis) for axis in axes)
    return count * (form.cell_bytes + place)


def require_exportable(
    observations: Observations, path: str | os.PathLike[str], cells: ArrayLike | None = None
) -> None:
    """Refuse, stating its size, an export that the disk or the format cannot hold."""
    form, choice = export_format(path), checked_choice(observations, cells)
    size, folder = export_size(observations, path, choice), Path(path).absolute().parent
    needs = f"Exporting the listed cells needs about {size_text(size)}"
    advice = ""
    if not isinstance(choice, np.ndarray):
        needs = f"Exporting {shape_text(observations.shape)} cells needs about {size_text(size)}"
        advice = " Export a list of chosen cells instead."
        if observations.size > MAX_SCANNED_CELLS:
            raise InputError(f"{needs}, and is past the limit of {MAX_SCANNED_CELLS:,} cells.{advice}")
    if os.access(folder, os.W_OK) and size > (free := shutil.disk_usage(folder).free):
        raise InputError(f"{needs}, and the disk has {size_text(free)} free.{advice}")
    if form.check is not None:
        pkgutil.resolve_name(f"tcgui.files.{form.check}")(observations, choice)


def write(
    result: Result, path: str | os.PathLike[str], cells: ArrayLike | None = None, overwrite: bool = False
) -> None:
    """Export in the format that the suffix names. `cells` is None for all, "filled", or (n, K) indices."""
    if not hasattr(result, "observations"):
        raise InputError(f"The first argument must be the Result of `complete`, not {type(result).__name__}.")
    finish(writing(result, Path(path).expanduser(), cells, overwrite))


def writing(
    result: Result, path: str | os.PathLike[str], cells: ArrayLike | None = None, overwrite: bool = False
) -> Task[None]:
    observations = result.observations
    choice = checked_choice(observations, cells)
    require_exportable(observations, path, choice)
    with atomic_path(path, overwrite) as draft:
        yield Progress(f"Exporting about {size_text(export_size(observations, path, choice))}", 0.0)
        yield from pkgutil.resolve_name(f"tcgui.files.{export_format(path).writer}")(result, draft, choice)
        check_cancelled()


def _label_width(axis: Axis) -> int:
    middle = axis.size // 2
    texts = [axis.label(middle), *(str(values[middle]) for values in axis.annotations.values())]
    return sum(len(text) + 1 for text in texts)
