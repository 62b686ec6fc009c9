"""Reaching the objects of an HDF5 file without leaving it, and reading its datasets."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import h5py
import hdf5plugin
import numpy as np
from numpy.typing import NDArray

from tcgui.data.labelled import plain_labels
from tcgui.errors import InputError
from tcgui.files.archive import cause_of
from tcgui.files.blocks import slabs
from tcgui.limits import require_memory
from tcgui.progress import check_cancelled

LIBRARY_ERRORS = (OSError, KeyError, RuntimeError, TypeError, ValueError)
_CELLS_AT_ONCE = 1 << 20
_MOST_LINKS = 16
_STAYS_INSIDE = "tcgui reads only the file that you open."

# Blosc, Zstandard, LZ4 and others. They must replace those that netCDF4 offers, which belong to its own
# copy of HDF5. One that an open file is using cannot be replaced, and evidently works.
with suppress(RuntimeError):
    hdf5plugin.register(force=True)


def member(group: h5py.Group, name: str, links: int = 0) -> Any:
    """The object that a name leads to. h5py would follow a link into another file without a word."""
    link = group.get(name, getlink=True)
    if isinstance(link, h5py.HardLink):
        return group[name]
    if isinstance(link, h5py.ExternalLink):
        raise InputError(f"It is a link to another file, {link.filename}. {_STAYS_INSIDE}")
    if link is None or links > _MOST_LINKS:
        raise InputError("It is a link that leads nowhere.")
    target = group.file if link.path.startswith("/") else group
    for step in link.path.split("/"):
        target = target if step in ("", ".") else member(target, step, links + 1)
    return target


def require_inside(dataset: h5py.Dataset) -> None:
    """To be asked first: even the shape of a virtual dataset can open other files."""
    if dataset.is_virtual:
        raise InputError(f"It is a virtual dataset, put together from others. {_STAYS_INSIDE}")
    if dataset.external:
        raise InputError(f"Its values are stored in another file, {dataset.external[0][0]}. {_STAYS_INSIDE}")


def filter_problem(dataset: h5py.Dataset) -> str:
    properties = dataset.id.get_create_plist()
    for number, _, _, name in map(properties.get_filter, range(properties.get_nfilters())):
        if not h5py.h5z.filter_avail(number):
            known_as = f" ({name.decode(errors='replace')})" if name else ""
            return f"It is compressed with filter {number}{known_as}, which is not installed."
    return ""


def problem_of(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else f"{cause_of(error).capitalize()}."


def own_fill_value(dataset: h5py.Dataset) -> float | None:
    """The fill value that the writer chose for the dataset, if it chose one."""
    chosen = dataset.id.get_create_plist().fill_value_defined() == h5py.h5d.FILL_VALUE_USER_DEFINED
    return dataset.fillvalue.item() if chosen and dataset.dtype.kind in "iuf" else None


def stored_values(dataset: h5py.Dataset) -> NDArray[Any]:
    """The values, masked where never written: the library would make those zeros."""
    if h5py.check_string_dtype(dataset.dtype) and dataset.dtype != "S1":
        require_memory(8 * dataset.nbytes, f"The text of {dataset.name}")
        return plain_labels(np.asarray(dataset[()]))
    if dataset.size == 0 or dataset.ndim == 0:
        return np.asarray(dataset[()])
    values = np.empty(dataset.shape, dataset.dtype)
    for box in _boxes(dataset):
        check_cancelled()
        dataset.read_direct(values, box, box)
    unwritten = None if own_fill_value(dataset) is not None else _unwritten(dataset)
    return values if unwritten is None else np.ma.masked_array(values, unwritten)


def _boxes(dataset: h5py.Dataset) -> Iterator[tuple[slice, ...]]:
    """Boxes of whole chunks, so that none is decompressed twice."""
    chunk = dataset.chunks or (1,) * dataset.ndim
    for slab in slabs(_chunk_counts(dataset.shape, chunk), max(1, _CELLS_AT_ONCE // math.prod(chunk))):
        yield tuple(slice(part.start * n, part.stop * n) for part, n in zip(slab, chunk, strict=True))


def _unwritten(dataset: h5py.Dataset) -> NDArray[np.bool_] | None:
    chunk = dataset.chunks
    if chunk is None:
        return None if dataset.id.get_storage_size() else np.ones(dataset.shape, np.bool_)
    if dataset.id.get_num_chunks() >= math.prod(_chunk_counts(dataset.shape, chunk)):
        return None
    unwritten = np.ones(dataset.shape, np.bool_)

    def mark(stored: Any) -> None:
        unwritten[tuple(slice(at, at + n) for at, n in zip(stored.chunk_offset, chunk, strict=True))] = False

    dataset.id.chunk_iter(mark)
    return unwritten


def _chunk_counts(shape: tuple[int, ...], chunk: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(-(-length // n) for length, n in zip(shape, chunk, strict=True))
