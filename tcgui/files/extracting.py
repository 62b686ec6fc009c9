"""From the named arrays of a file to the observations of one tensor."""

from __future__ import annotations

import numpy as np

from tcgui.data.axis import Attributes
from tcgui.data.cells import Floats, Indices, Shape, cell_keys, checked_indices, sorted_keys
from tcgui.data.edits import DropIndices
from tcgui.data.labelled import plain_attributes
from tcgui.data.layout import RepeatRule
from tcgui.data.naming import listing
from tcgui.data.observations import Observations
from tcgui.data.repeats import combined, repeat_question
from tcgui.files.archive import Archive, beside
from tcgui.files.blocks import EXPORT_NOTE
from tcgui.files.conventions import decoded_values, value_attributes
from tcgui.files.labels import axes_of, grids_of, real_name, vectors_for
from tcgui.files.masks import apply_mask
from tcgui.files.options import ReadOptions
from tcgui.files.own_exports import FILE_OWNER, OWNER_MARK, recorded_modes
from tcgui.files.source import Source
from tcgui.files.tree import chosen_path, titled
from tcgui.progress import Progress, Task, check_cancelled

_UNNAMED = "__xarray_dataarray_variable__"


def extracting(archive: Archive, options: ReadOptions) -> Task[Source]:
    path = chosen_path(archive, options.variable, options.mask)
    variable = archive.variables[path]
    yield Progress(f"Reading {path}", 0.0)
    values, value_notes = decoded_values(variable, options.missing)
    mask_notes = apply_mask(archive, path, values, options)
    yield Progress("Finding the observed cells", 0.5)
    axes, attributes = axes_of(archive, path), _attributes(archive, path)
    name = real_name(archive, path).replace(_UNNAMED, "value")
    grids = grids_of(archive, path)
    if variable.cells is None:
        observations = Observations.from_array(
            values, axes=axes, name=name, attributes=attributes, grids=grids
        )
    else:
        entries = _distinct(variable.cells(), values, variable.shape, options.repeated)
        observations = Observations(*entries, variable.shape, axes, name, attributes, grids=grids)
    choice_notes = () if options.variable else _choice_notes(archive, path)
    export_notes = (EXPORT_NOTE,) if recorded_modes(variable) else ()
    return Source(
        observations,
        suggestions=tuple(DropIndices.of(axes[mode], left) for mode, left in variable.left_out.items()),
        notes=(
            *choice_notes,
            *export_notes,
            *variable.notes,
            *value_notes,
            *mask_notes,
        ),
        vectors=vectors_for(archive, path),
    )


def _distinct(
    cells: Indices, values: Floats, shape: Shape, rule: RepeatRule | None
) -> tuple[Indices, Floats]:
    """Listed cells in C order, each once."""
    cells, known = checked_indices(cells, shape), ~np.isnan(values)
    if not known.all():
        cells, values = cells[known], values[known]
    keys, order = sorted_keys(cell_keys(cells, shape))
    check_cancelled()
    values, repeated = values[order], np.flatnonzero(keys[1:] == keys[:-1])
    if len(repeated):
        if rule is None:
            first = repeated[0]
            cell = " ".join(map(str, cells[order[first]] + 1))
            raise repeat_question(
                f"Entries that repeat a cell: {len(repeated):,}. The cell {cell}, counted from 1, "
                f"has both {values[first]:g} and {values[first + 1]:g}."
            )
        starts, values = combined(keys, values, rule)
        order = order[starts]
    cells = cells.take(order, axis=0)
    # Observations need no copy of what nothing can write to.
    cells.flags.writeable = values.flags.writeable = False
    return cells, values


def _attributes(archive: Archive, path: str) -> Attributes:
    """The tensor's own attributes, then those of the file and of its map projection under their owners."""
    attributes = plain_attributes(value_attributes(archive.variables[path]))
    owners = {FILE_OWNER: archive.attributes}
    projection = str(attributes.get("grid_mapping", ""))
    if beside(path, projection) in archive.variables:
        owners[projection] = archive.variables[beside(path, projection)].attributes
    for owner, owned in owners.items():
        attributes |= {f"{owner}{OWNER_MARK}{name}": value for name, value in plain_attributes(owned).items()}
    return attributes


def _choice_notes(archive: Archive, path: str) -> tuple[str, ...]:
    if recorded_modes(archive.variables[path]):
        return ()
    others = [
        f"{other} (which cannot be read)" if variable.problem else other
        for other, variable in archive.variables.items()
        if other != path and (variable.problem or _has_two_long_modes(variable.shape))
    ]
    return (f"Read {titled(archive, path)}. The file also holds {listing(others)}.",) if others else ()


def _has_two_long_modes(shape: tuple[int, ...]) -> bool:
    return sum(length > 1 for length in shape) > 1
