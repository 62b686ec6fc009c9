"""The names and labels that a file gives the modes of a tensor."""

from __future__ import annotations

import math
import posixpath
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from tcgui.data.axis import Axis
from tcgui.data.grid import Grid
from tcgui.data.labelled import labelled_axis, plain_attributes, plain_labels, text_attribute
from tcgui.files.archive import Archive, Variable, beside
from tcgui.files.conventions import decoded_labels, decoded_values, value_attributes
from tcgui.files.own_exports import recorded_modes

_MOST_VECTORS = 200


def axes_of(archive: Archive, path: str) -> tuple[Axis, ...]:
    variable = archive.variables[path]
    recorded = recorded_modes(variable)
    axes: list[Axis] = []
    for mode, dimension in enumerate(variable.dimensions or ("",) * len(variable.shape)):
        axis = _axis(archive, path, mode, dimension)
        if dimension in recorded:
            axis = replace(axis, name=recorded[dimension].name, ordered=recorded[dimension].ordered)
        # One dimension may serve twice, as in a matrix of origins and destinations.
        while any(axis.name == earlier.name for earlier in axes):
            axis = replace(axis, name=f"{axis.name} {mode}")
        axes.append(axis)
    return tuple(axes)


def grids_of(archive: Archive, path: str) -> tuple[Grid, ...]:
    """The numeric coordinates that span several modes, or none."""
    tensor, grids = archive.variables[path], []
    for other in _coordinates(archive, path):
        found = archive.variables[other]
        modes = tuple(tensor.dimensions.index(name) for name in found.dimensions if name in tensor.dimensions)
        fits = (
            found.shape == tuple(tensor.shape[mode] for mode in modes) and len(set(modes)) == len(modes) != 1
        )
        if fits and not found.problem and found.dtype.kind in "iuf":
            values, attributes = decoded_values(found)[0], plain_attributes(value_attributes(found))
            grids.append(Grid(real_name(archive, other), modes, values, attributes))
    return tuple(grids)


def vectors_for(archive: Archive, path: str) -> dict[str, NDArray[Any]]:
    """The numbers and texts in the file that are as long as some mode, the nearest first."""
    lengths = set(archive.variables[path].shape) - {1}
    fitting = [
        other
        for other, variable in archive.variables.items()
        if other != path and any(_is_vector(variable, length) for length in lengths)
    ]
    fitting.sort(key=lambda other: -len(posixpath.commonpath([path, other])))
    return {other: _labels(archive.variables[other]) for other in fitting[:_MOST_VECTORS]}


def real_name(archive: Archive, path: str) -> str:
    """An export keeps a name here if its format could not spell it."""
    return text_attribute(archive.variables[path].attributes, "tcgui_name") or posixpath.basename(path)


def _axis(archive: Archive, path: str, mode: int, dimension: str) -> Axis:
    variable = archive.variables[path]
    name, size = dimension or f"mode {mode}", variable.shape[mode]

    def fits(other: str) -> bool:
        return other != path and other in archive.variables and _is_vector(archive.variables[other], size)

    scales = list(filter(fits, variable.scales.get(mode, (beside(path, dimension),))))
    named = _coordinates(archive, path)
    along = [other for other in filter(fits, named) if archive.variables[other].dimensions == (dimension,)]
    annotations = {
        real_name(archive, other): _labels(archive.variables[other])
        for other in scales + along
        if other not in scales[:1]
    }
    if not scales:
        return Axis(name, size, annotations=annotations)
    return labelled_axis(name, *decoded_labels(archive.variables[scales[0]]), annotations)


def _coordinates(archive: Archive, path: str) -> list[str]:
    names = text_attribute(archive.variables[path].attributes, "coordinates").split()
    return [other for name in names if (other := beside(path, name)) != path and other in archive.variables]


def _is_vector(variable: Variable, length: int) -> bool:
    readable = not variable.problem and variable.cells is None and variable.dtype.kind in "biufmMSU"
    return readable and math.prod(variable.shape) == length == max(variable.shape, default=0)


def _labels(variable: Variable) -> NDArray[Any]:
    return plain_labels(decoded_labels(variable)[0])
