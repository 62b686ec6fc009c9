"""MATLAB's files of versions 5 to 7."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from scipy import sparse
from scipy.io import matlab

from tcgui.data.cells import Shape
from tcgui.files.archive import Archive, Variable
from tcgui.files.formats.matlab import OPAQUE, Group, Item, archive_of, cell_group, listed_variable
from tcgui.progress import check_cancelled

_NUMERIC = {"double": "float64", "single": "float32", "logical": "bool"} | {
    f"{sign}int{bits}": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)
}


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    with path.open("rb") as file:
        listed = matlab.whosmat(file, chars_as_strings=False)
        yield archive_of({name: _top_item(file, name, shape, kind) for name, shape, kind in listed})


def _top_item(file: IO[bytes], name: str, shape: Shape, matlab_class: str) -> Item:
    """A plain array waits until it is chosen. The file does not say what others hold without reading them."""
    if matlab_class in _NUMERIC:
        return Variable(shape, np.dtype(_NUMERIC[matlab_class]), lambda: _load(file, name))
    return _item(_load(file, name))


def _load(file: IO[bytes], name: str) -> Any:
    check_cancelled()
    with warnings.catch_warnings(action="ignore"):
        return matlab.loadmat(file, variable_names=[name])[name]


def _item(value: Any) -> Item:
    if sparse.issparse(value):
        entries = value.tocoo()
        return listed_variable(entries.shape, np.column_stack(entries.coords), entries.data)
    if not isinstance(value, np.ndarray) or isinstance(value, matlab.MatlabOpaque | matlab.MatlabFunction):
        return Variable(problem=OPAQUE)
    if value.dtype.names:
        matlab_class = getattr(value, "classname", "struct")
        fields = value.dtype.names
        records: list[Item] = [
            Group(matlab_class, {name: _item(record[name]) for name in fields}) for record in value.ravel("F")
        ]
        return records[0] if len(records) == 1 else cell_group(records, value.shape)
    if value.dtype.kind == "O":
        return cell_group([_item(inner) for inner in value.ravel("F")], value.shape)
    # The rows of a character matrix are padded with spaces to one length.
    return Variable.of(np.strings.rstrip(value) if value.dtype.kind == "U" and value.size > 1 else value)
