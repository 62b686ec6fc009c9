"""The variables of an export, in netCDF's model of dimensions and attributes, whatever the format."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import TYPE_CHECKING, Any, TypeAlias

import msgspec
import numpy as np
from numpy.typing import NDArray

from tcgui.completion.status import Status
from tcgui.data.axis import Axis
from tcgui.data.labelled import plain_labels
from tcgui.files.archive import Variable
from tcgui.files.blocks import FIELDS, Block, Choice
from tcgui.files.conventions import exported_attributes, with_ranges_renamed
from tcgui.files.own_exports import DESCRIPTION, FILE_OWNER, OWNER_MARK, RecordedMode

if TYPE_CHECKING:
    from tcgui.completion.result import Result

Namer: TypeAlias = Callable[[str], str]

# NumPy's own `savez` could not write arrays of the last two names again.
_RESERVED = (*FIELDS, DESCRIPTION, "file", "allow_pickle")


@dataclass(frozen=True)
class Dialect:
    """How a format differs from the others."""

    spelled: Namer
    """The nearest name that it allows."""
    encoded: Callable[[Variable], Variable] = lambda labels: labels
    """Labels in a type that it has."""
    first_index: int = 0
    holds_grids: bool = False


@dataclass(frozen=True, eq=False)
class Plan:
    modes: dict[str, RecordedMode]
    """By the name of their dimension."""
    cell_dimension: str | None
    """What a list of cells runs along, or None if all cells go out as whole arrays."""
    labels: dict[str, Variable]
    """What is small enough to write at once."""
    columns: dict[str, Variable]
    """What is streamed: the four fields, then the indices of listed cells."""
    attributes: dict[str, Any]
    first_index: int

    def columns_of(self, block: Block) -> Iterator[tuple[str, NDArray[Any]]]:
        indices = () if self.cell_dimension is None else block.indices.T + self.first_index
        return zip(self.columns, (*block.fields.values(), *indices), strict=True)

    def description(self) -> dict[str, Any]:
        """The dimensions and attributes, for the formats that have no place for them."""
        variables = {
            name: {"dimensions": variable.dimensions, "attributes": variable.attributes}
            for name, variable in (self.columns | self.labels).items()
        }
        return {"attributes": self.attributes, "variables": variables}


def identifier(name: str) -> str:
    """A name that MATLAB allows, with room to number it."""
    plain = re.sub(r"\W+", "_", name, flags=re.ASCII).strip("_")
    return (plain if plain[:1].isalpha() else f"x{plain}")[:55]


def planned(result: Result, cells: Choice, dialect: Dialect) -> Plan:
    observations, free = result.observations, _namer(dialect.spelled)
    axes = {free(axis.name): axis for axis in observations.axes}
    modes = {name: RecordedMode(axis.name, axis.size, bool(axis.ordered)) for name, axis in axes.items()}
    labels = {
        name: dialect.encoded(vector)
        for dimension, axis in axes.items()
        for name, vector in _vectors(dimension, axis, free)
    }
    for grid in observations.grids if dialect.holds_grids else ():
        spanned = tuple(list(axes)[mode] for mode in grid.modes)
        attributes = exported_attributes(grid.attributes)
        labels[free("_".join(grid.name.split()))] = Variable.of(
            grid.values, dimensions=spanned, attributes=attributes
        )
    own: dict[str, Any] = dict(observations.attributes)
    of_file = _taken_out(own, FILE_OWNER) | {"tcgui_method": result.method}
    shared: dict[str, Any] = {}
    if further := [name for name in labels if name not in axes]:
        shared["coordinates"] = " ".join(further)
    if projection := _taken_out(own, owner := str(own.get("grid_mapping"))):
        shared["grid_mapping"] = name = free(owner)
        labels[name] = Variable.of(np.zeros((), np.int32), attributes=projection)
    recorded = json.dumps(msgspec.to_builtins(modes))
    own = with_ranges_renamed(exported_attributes(own))
    own |= shared | {"tcgui_name": observations.name, "tcgui_modes": recorded}
    cell_dimension = None if cells is None else free("cell")
    along = tuple(axes) if cell_dimension is None else (cell_dimension,)
    columns = {name: replace(field, dimensions=along) for name, field in _fields(own, shared).items()}
    for dimension in axes if cell_dimension else ():
        details = {"instance_dimension": dimension, "start_index": dialect.first_index}
        index = Variable(dtype=np.dtype(np.int32), dimensions=along, attributes=details)
        columns[free(f"{dimension}_index")] = index
    return Plan(modes, cell_dimension, labels, columns, of_file, dialect.first_index)


def _namer(spelled: Namer) -> Namer:
    taken = set(_RESERVED)

    def free(wanted: str) -> str:
        name = spelled(wanted)
        numbered = (name if number == 1 else f"{name}_{number}" for number in count(1))
        name = next(candidate for candidate in numbered if candidate not in taken)
        taken.add(name)
        return name

    return free


def _vectors(dimension: str, axis: Axis, free: Namer) -> Iterator[tuple[str, Variable]]:
    def vector(values: NDArray[Any], attributes: dict[str, Any]) -> Variable:
        return Variable.of(plain_labels(values), dimensions=(dimension,), attributes=attributes)

    if axis.labels is not None:
        yield dimension, vector(axis.labels, exported_attributes(axis.attributes))
    for name, values in axis.annotations.items():
        # The attribute that lists these separates them by spaces.
        yield free("_".join(name.split())), vector(np.asarray(values), {"tcgui_name": name})


def _taken_out(attributes: dict[str, Any], owner: str) -> dict[str, Any]:
    prefix = owner + OWNER_MARK
    names = [name for name in attributes if name.startswith(prefix)]
    return exported_attributes({name.removeprefix(prefix): attributes.pop(name) for name in names})


def _fields(own: dict[str, Any], shared: dict[str, Any]) -> dict[str, Variable]:
    bound = shared | ({"units": own["units"]} if "units" in own else {})
    flags = {
        "long_name": "status of the cell",
        "flag_values": [int(status) for status in Status],
        "flag_meanings": " ".join(status.name.lower() for status in Status),
    }
    attributes = (
        own | {"ancillary_variables": " ".join(FIELDS[1:])},
        bound | {"long_name": "lower bound of the 90% interval"},
        bound | {"long_name": "upper bound of the 90% interval"},
        shared | flags,
    )
    types = (np.float64, np.float64, np.float64, np.uint8)
    return {
        name: Variable(dtype=np.dtype(kind), attributes=details)
        for name, kind, details in zip(FIELDS, types, attributes, strict=True)
    }
