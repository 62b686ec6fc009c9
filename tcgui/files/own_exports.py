"""What tcgui's exports record beyond their arrays, so that they reopen as they were.

Every export has netCDF's model of dimensions and attributes. Formats without it carry both as JSON.
"""

from __future__ import annotations

import json
from dataclasses import replace
from functools import cache
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from tcgui.data.cells import Indices, cell_keys, checked_indices
from tcgui.data.labelled import text_attribute
from tcgui.files.archive import Archive, Variable, loaded
from tcgui.files.blocks import FIELDS

DESCRIPTION = "tcgui"
"""The name of the JSON text."""
TNS_OPENING, TNS_CLOSING = "# tcgui ", "# end of the cells"
"""Tensor text has the JSON in its first comment. Its last comment shows that it is whole."""
OWNER_MARK = "#"
"""An attribute `owner#name` of the observations belongs to the file or to a map projection."""
FILE_OWNER = "global"


class RecordedMode(msgspec.Struct):
    name: str
    size: int
    ordered: bool


def recorded_modes(variable: Variable) -> dict[str, RecordedMode]:
    """The modes of an exported tensor by dimension, in order. Other variables have none."""
    text = text_attribute(variable.attributes, "tcgui_modes") or "{}"
    return msgspec.json.decode(text, type=dict[str, RecordedMode])


def restored(archive: Archive) -> Archive:
    """An export with its description applied and its listed cells made tensors. Other files are unchanged."""
    text = archive.variables.get(DESCRIPTION)
    if text is not None and text.dtype.kind == "U":
        archive = described(archive.variables, json.loads(loaded(text).item()))
    variables = dict(archive.variables)
    completed = variables.get("completed")
    if completed is None or not (modes := recorded_modes(completed)):
        return archive
    indices = {text_attribute(found.attributes, "instance_dimension"): found for found in variables.values()}
    if indices.keys() >= modes.keys():
        fields = {name: variables[name] for name in FIELDS if name in variables}
        variables |= listed_tensors(fields, modes, [indices[dimension] for dimension in modes])
    return Archive(variables, archive.attributes)


def described(variables: dict[str, Variable], description: dict[str, Any]) -> Archive:
    known = {name: variable for name, variable in variables.items() if name != DESCRIPTION}
    for name in known.keys() & description["variables"].keys():
        variable, details = known[name], description["variables"][name]
        dimensions = tuple(details["dimensions"])
        # MATLAB has no vectors, only columns.
        if len(dimensions) == 1 and variable.shape[1:] == (1,):
            variable = _flattened(variable)
        fitting = dimensions if len(dimensions) == len(variable.shape) else ()
        known[name] = replace(variable, dimensions=fitting, attributes=details["attributes"])
    return Archive(known, description["attributes"])


def listed_tensors(
    fields: dict[str, Variable], modes: dict[str, RecordedMode], columns: list[Variable]
) -> dict[str, Variable]:
    """Vectors with one value a listed cell, as tensors. `columns` has the cells' indices in each mode."""
    shape = tuple(mode.size for mode in modes.values())

    @cache
    def distinct() -> tuple[Indices, NDArray[np.intp]]:
        """A list may name a cell twice."""
        listed = np.column_stack(
            [loaded(column) - column.attributes.get("start_index", 0) for column in columns]
        )
        listed = checked_indices(listed, shape)
        rows = np.unique(cell_keys(listed, shape), return_index=True)[1]
        return listed[rows], rows

    def cells() -> Indices:
        return distinct()[0]

    def tensor(field: Variable) -> Variable:
        return replace(
            field,
            shape=shape,
            dimensions=tuple(modes),
            cells=cells,
            scales={},
            load=lambda: loaded(field)[distinct()[1]],
        )

    return {name: tensor(field) for name, field in fields.items()}


def _flattened(column: Variable) -> Variable:
    return replace(column, shape=column.shape[:1], load=lambda: loaded(column).ravel())
