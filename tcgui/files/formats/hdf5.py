"""HDF5, and with it netCDF-4 and NeXus."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from tcgui.data.labelled import plain_labels, text_attribute
from tcgui.files.archive import Archive, Variable
from tcgui.files.conventions import netcdf_default_fill, with_joined_characters
from tcgui.files.formats.hdf5_storage import (
    LIBRARY_ERRORS,
    filter_problem,
    member,
    own_fill_value,
    problem_of,
    require_inside,
    stored_values,
)
from tcgui.files.hdf5_stream import opened_hdf5
from tcgui.progress import check_cancelled

_BARE_DIMENSION = "This is a netCDF dimension but not a netCDF variable"
_NETCDF_MARKS = frozenset({"_NCProperties", "_nc3_strict", "_Netcdf4Dimid", "_Netcdf4Coordinates"})


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    with opened_hdf5(path) as file:
        found = list(_walk(file, "", {file.id}))
        paths = {item.id: name for name, item, _ in reversed(found) if not isinstance(item, str)}
        file_attributes = _attributes(file)
        variables = {}
        for name, item, group_attributes in found:
            check_cancelled()
            try:
                variable = (
                    Variable(problem=item)
                    if isinstance(item, str)
                    else _variable(item, paths, group_attributes, file_attributes)
                )
            except LIBRARY_ERRORS as error:
                variable = Variable(problem=problem_of(error))
            if not text_attribute(variable.attributes, "NAME").startswith(_BARE_DIMENSION):
                variables[name] = with_joined_characters(variable)
        yield Archive(variables, file_attributes)


def _walk(group: h5py.Group, path: str, seen: set[Any]) -> Iterator[tuple[str, Any, dict[str, Any]]]:
    """Each dataset, or the reason why it is out of reach, with its path and its group's attributes."""
    attributes = _attributes(group)
    for name in group:
        check_cancelled()
        inner = posixpath.join(path, name if isinstance(name, str) else name.decode(errors="replace"))
        try:
            item = member(group, name)
            if isinstance(item, h5py.Dataset):
                yield inner, item, attributes
            # A group is listed under its own name, not under a soft link's. Hard links may form a loop.
            is_own_name = isinstance(group.get(name, getlink=True), h5py.HardLink)
            if isinstance(item, h5py.Group) and is_own_name and item.id not in seen:
                seen.add(item.id)
                yield from _walk(item, inner, seen)
        except LIBRARY_ERRORS as error:
            yield inner, problem_of(error), attributes


def _variable(
    dataset: h5py.Dataset,
    paths: dict[Any, str],
    group_attributes: dict[str, Any],
    file_attributes: dict[str, Any],
) -> Variable:
    require_inside(dataset)
    attributes, shape, file = _attributes(dataset), dataset.shape or (), dataset.file
    is_text = h5py.check_string_dtype(dataset.dtype) and dataset.dtype != "S1"
    attached, notes = {}, []
    for mode, references in enumerate(attributes.get("DIMENSION_LIST", ())):
        try:
            attached[mode] = {paths[scale.id]: scale for scale in map(file.__getitem__, references)}
        except LIBRARY_ERRORS:
            # Copying a dataset out of its file leaves its references behind.
            notes.append(f"The labels of mode {mode} are not in the file.")
    scales = {mode: tuple(found) for mode, found in attached.items() if found}
    if _NETCDF_MARKS & (file_attributes.keys() | attributes.keys()):
        default_fill = netcdf_default_fill(dataset.dtype, attributes)
        # Along an unlimited dimension, a variable is stored only as far as it was written.
        lengths = {
            mode: attached[mode][names[0]].shape[0]
            for mode, names in scales.items()
            if dataset.maxshape[mode] is None
        }
        shape = tuple(max(length, lengths.get(mode, 0)) for mode, length in enumerate(shape))
    else:
        # A fill of zero is what writers put where they mean zero.
        default_fill = own_fill_value(dataset) or None
    stated = _stated_dimensions(attributes, group_attributes, len(shape))
    named = (posixpath.basename(scales[mode][0]) if mode in scales else "" for mode in range(len(shape)))
    return Variable(
        shape,
        np.dtype(str) if is_text else dataset.dtype,
        lambda: _padded(stored_values(dataset), shape),
        dimensions=tuple(own or scale for own, scale in zip(stated, named, strict=True)),
        attributes=attributes,
        problem=filter_problem(dataset),
        scales=scales,
        default_fill=default_fill,
        identity=dataset.id,
        notes=tuple(notes),
    )


def _padded(values: NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    if values.shape == shape:
        return values
    whole: NDArray[Any] = np.ma.masked_array(np.zeros(shape, values.dtype), True)
    whole[tuple(map(slice, values.shape))] = values
    return whole


def _stated_dimensions(attributes: dict[str, Any], group_attributes: dict[str, Any], count: int) -> list[str]:
    """HDF5's own dimension labels, or the axes of NeXus, where a dot stands for none."""
    stated = attributes.get("DIMENSION_LABELS", attributes.get("axes", group_attributes.get("axes", ())))
    names: list[str] = plain_labels(np.ravel(stated)).astype(str).tolist()
    names = re.split(r"[:,]", names[0]) if len(names) == 1 else names
    return [name.strip().removesuffix(".") for name in names] if len(names) == count else [""] * count


def _attributes(item: Any) -> dict[str, Any]:
    attributes = {}
    for name in item.attrs:
        # Some types have no NumPy form. Damage is an OSError, and must not hide a fill value.
        with suppress(TypeError):
            value = item.attrs[name]
            attributes[str(name)] = "" if isinstance(value, h5py.Empty) else value
    return attributes
