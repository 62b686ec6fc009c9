"""MATLAB's files of version 7.3: HDF5, with the axes of every array reversed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from tcgui.data.labelled import text_attribute
from tcgui.errors import InputError
from tcgui.files.archive import Archive, Variable, loaded
from tcgui.files.formats.hdf5_storage import (
    LIBRARY_ERRORS,
    filter_problem,
    member,
    problem_of,
    require_inside,
    stored_values,
)
from tcgui.files.formats.matlab import OPAQUE, Group, Item, archive_of, cell_group, sparse_matrix, text_lines
from tcgui.files.hdf5_stream import opened_hdf5
from tcgui.progress import check_cancelled

_CLASSDEF_OBJECT = 3


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    with opened_hdf5(path) as file:
        yield archive_of(_members(file, (file.id,)))


def _members(group: h5py.Group, parents: tuple[Any, ...]) -> dict[str, Item]:
    # Groups whose names start with # hold what cells and objects refer to.
    return {str(name): _item(partial(member, group, name), parents) for name in group if name[:1] != "#"}


def _item(reach: Callable[[], Any], parents: tuple[Any, ...]) -> Item:
    check_cancelled()
    try:
        stored = reach()
        if stored.id in parents:
            raise InputError("It holds itself.")
        if stored.attrs.get("MATLAB_object_decode") == _CLASSDEF_OBJECT:
            raise InputError(OPAQUE)
        convert = _group if isinstance(stored, h5py.Group) else _array
        return convert(stored, text_attribute(stored.attrs, "MATLAB_class"), (*parents, stored.id))
    except LIBRARY_ERRORS as error:
        return Variable(problem=problem_of(error))


def _group(group: h5py.Group, matlab_class: str, parents: tuple[Any, ...]) -> Item:
    if "MATLAB_sparse" not in group.attrs:
        return Group(matlab_class, _members(group, parents))
    starts, rows, values = (loaded(_numbers(member(group, name))) for name in ("jc", "ir", "data"))
    return sparse_matrix(int(group.attrs["MATLAB_sparse"]), starts, rows, values)


def _array(dataset: h5py.Dataset, matlab_class: str, parents: tuple[Any, ...]) -> Item:
    numbers = _numbers(dataset)
    # An empty array stores its shape in place of its values.
    if dataset.attrs.get("MATLAB_empty"):
        return Variable.of(np.empty(0, str) if matlab_class == "char" else np.empty((0, 0)))
    if h5py.check_ref_dtype(dataset.dtype):
        references = loaded(numbers).ravel("F")
        if not all(references):
            raise ValueError("a cell refers to nothing")
        items = [_item(partial(dataset.file.__getitem__, reference), parents) for reference in references]
        return cell_group(items, numbers.shape)
    if matlab_class == "char":
        return Variable(
            numbers.shape[:1], np.dtype(str), lambda: text_lines(loaded(numbers)), problem=numbers.problem
        )
    if matlab_class == "logical":
        return Variable(numbers.shape, np.dtype(bool), numbers.load, problem=numbers.problem)
    return numbers


def _numbers(dataset: h5py.Dataset) -> Variable:
    require_inside(dataset)
    dtype = np.dtype(complex) if dataset.dtype.names == ("real", "imag") else dataset.dtype
    # MATLAB has written every cell, so a chunk that is absent holds its zeros.
    return Variable(
        dataset.shape[::-1],
        dtype,
        lambda: np.ma.getdata(stored_values(dataset)).T,
        problem=filter_problem(dataset),
    )
