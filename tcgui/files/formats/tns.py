"""Tensor text, plain or gzipped: FROSTT's lines of indices and a value, and the Tensor Toolbox's forms."""

from __future__ import annotations

import json
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tcgui.data.cells import Floats, Indices, Shape, shape_text
from tcgui.data.observations import checked_shape
from tcgui.errors import InputError
from tcgui.files.archive import Archive, Variable, listed_variable
from tcgui.files.formats.tns_lines import Lines, opened_lines
from tcgui.files.own_exports import TNS_CLOSING, TNS_OPENING, described, recorded_modes
from tcgui.limits import MAX_ENTRIES, MAX_MODES, MIN_MODES, require_memory
from tcgui.progress import Task


def parsing(path: Path) -> Task[Archive]:
    with opened_lines(path) as lines:
        if lines.first.startswith(TNS_OPENING + "{"):
            return (yield from _export(lines))
        return Archive({"value": (yield from _tensor(lines))})


def _tensor(lines: Lines) -> Task[Variable]:
    opening = lines.peek()
    form = opening[0].lower() if len(opening) == 1 else ""
    if not opening:
        raise InputError(f"{lines.name} holds no entries.")
    if form in ("ktensor", "ttensor"):
        raise InputError(f"{lines.name} holds the factors of a model (a {form}), not measurements.")
    if form in ("tensor", "matrix", "sptensor"):
        lines.take()
        shape = _shape(lines, *lines.take_numbers("the number of modes", 1))
        if form != "sptensor":
            return (yield from _dense(lines, shape, column_major=form == "tensor"))
        return (yield from _sparse(lines, shape, *lines.take_numbers("the number of entries", 1)))
    if len(opening) > MIN_MODES:
        return (yield from _sparse(lines))
    # Some FROSTT files start with the number of modes, perhaps that of the entries, and then the shape.
    modes, *count = lines.take_numbers(f"at least {MIN_MODES} indices and a value", len(opening))
    return (yield from _sparse(lines, _shape(lines, modes), *count))


def _shape(lines: Lines, modes: int) -> Shape:
    return checked_shape(lines.take_numbers(f"the lengths of {modes} modes", modes))


def _dense(lines: Lines, shape: Shape, *, column_major: bool) -> Task[Variable]:
    size = math.prod(shape)
    require_memory(18 * size, f"An array of {shape_text(shape)}")
    parts, count = [], 0
    for block in lines.blocks():
        parts.append(lines.parsed(block, _numbers, "numbers"))
        if (count := count + len(parts[-1])) > size:
            raise InputError(f"{lines.name} holds more values than its shape of {shape_text(shape)}.")
        yield lines.progress
    _require_count(lines, count, size)
    return Variable.of(np.concatenate(parts).reshape(shape, order="F" if column_major else "C"))


def _sparse(lines: Lines, shape: Shape | None = None, count: int | None = None) -> Task[Variable]:
    indices, values = yield from _entries(lines, len(shape or lines.peek()[1:]))
    _require_count(lines, len(values), len(values) if count is None else count)
    from_zero = bool(indices.min(initial=1) == 0)
    indices -= not from_zero
    reached = tuple(int(column.max(initial=0)) + 1 for column in indices.T)
    if shape is not None and any(np.greater(reached, shape)):
        shapes = f"{shape_text(shape)}, but its indices reach {shape_text(reached)}"
        raise InputError(f"{lines.name} states the shape {shapes}, counted from {int(not from_zero)}.")
    variable = listed_variable(shape or reached, indices, values)
    notes = ("An index is 0, so all are counted from 0.",) if from_zero else ()
    return replace(variable, notes=(*variable.notes, *notes))


def _export(lines: Lines) -> Task[Archive]:
    description = json.loads(lines.first.removeprefix(TNS_OPENING))
    stated = description["variables"]
    completed = stated.pop("completed")
    labels = {name: _labels(part["values"], np.dtype(part["type"])) for name, part in stated.items()}
    archive = described(labels, description)
    modes = recorded_modes(Variable(attributes=completed["attributes"]))
    indices, values = yield from _entries(lines, len(modes))
    if not lines.last.startswith(TNS_CLOSING):
        raise InputError(f"{lines.name} is cut short: an export ends with the line '{TNS_CLOSING}'.")
    indices -= 1
    listed = listed_variable(tuple(mode.size for mode in modes.values()), indices, values)
    archive.variables["completed"] = replace(
        listed, dimensions=tuple(modes), attributes=completed["attributes"]
    )
    return archive


def _labels(values: list[object], dtype: np.dtype[Any]) -> Variable:
    # A stated width of text could ask for any amount of memory.
    return Variable.of(np.array(values, dtype if dtype.kind in "iuf" else str))


def _entries(lines: Lines, modes: int) -> Task[tuple[Indices, Floats]]:
    if not MIN_MODES <= modes <= MAX_MODES:
        raise InputError(f"A tensor needs {MIN_MODES} to {MAX_MODES} modes; {lines.name} has {modes}.")
    # Whole numbers parse faster, but `savetxt` and MATLAB write the indices as 1.0e+00.
    index_type = np.int32 if all(word.isdigit() for word in lines.peek()[:modes]) else np.float64
    record = np.dtype([("indices", index_type, (modes,)), ("value", np.float64)])

    def parse(block: list[str]) -> tuple[Indices, Floats]:
        rows = np.loadtxt(block, record, ndmin=1)
        listed = rows["indices"]
        if not ((listed >= 0) & (listed < 2**31) & (listed == np.floor(listed))).all():
            raise ValueError
        return listed.astype(np.int32), rows["value"]

    # Growing in place takes half the memory of joining parts.
    indices, values = bytearray(), bytearray()
    expected, next_check = f"{modes} whole indices and a value", 1 << 20
    for block in lines.blocks():
        more_indices, more_values = lines.parsed(block, parse, expected)
        indices += more_indices.tobytes()
        values += more_values.tobytes()
        if (count := len(values) // 8) > MAX_ENTRIES:
            raise InputError(f"{lines.name} has more entries than the limit of {MAX_ENTRIES:,}.")
        if count >= next_check:
            require_memory(count * (8 * modes + 32), f"Reading more than {count:,} entries")
            next_check += 1 << 20
        yield lines.progress
    return np.frombuffer(indices, np.int32).reshape(-1, modes), np.frombuffer(values, np.float64)


def _numbers(block: list[str]) -> Floats:
    return np.array([word for line in block for word in line.partition("#")[0].split()], np.float64)


def _require_count(lines: Lines, found: int, stated: int) -> None:
    if found != stated:
        raise InputError(
            f"{lines.name} is damaged or cut short: it states {stated:,} values and has {found:,}."
        )
