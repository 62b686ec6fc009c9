"""MATLAB's structures, cells and toolbox objects, whichever version of the file held them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tcgui.data.axis import runs_one_way
from tcgui.data.cells import Integers, Shape
from tcgui.files.archive import Archive, Variable, listed_variable, loaded

OPAQUE = "It is a MATLAB object that only MATLAB can read, such as a table or a string. Save a plain array."


@dataclass(frozen=True, eq=False)
class Group:
    """A structure or an object by field, or a cell array by 1-based position in column-major order."""

    matlab_class: str
    members: dict[str, Item]
    shape: Shape = (1, 1)


Item: TypeAlias = "Variable | Group"


def archive_of(items: dict[str, Item]) -> Archive:
    return Archive({path: variable for name, item in items.items() for path, variable in _flat(name, item)})


def cell_group(items: list[Item], shape: Shape) -> Group:
    return Group("cell", {str(number): item for number, item in enumerate(items, 1)}, shape)


def sparse_matrix(row_count: int, starts: NDArray[Any], rows: NDArray[Any], values: NDArray[Any]) -> Variable:
    """`starts` says where each column's entries begin. `rows` and `values` may have room for more."""
    counts, total = np.subtract(starts[1:], starts[:-1], dtype=np.int64, casting="unsafe"), int(starts[-1])
    if starts[0] or (counts < 0).any() or total > min(len(rows), len(values)):
        raise ValueError("the columns of a sparse matrix do not match its entries")
    indices = np.column_stack([rows[:total].astype(np.int64), np.repeat(np.arange(len(counts)), counts)])
    return listed_variable((row_count, len(counts)), indices, values[:total])


def text_lines(codes: NDArray[Any]) -> NDArray[np.str_]:
    """The rows of a character matrix, which MATLAB pads with spaces to one length."""
    # MATLAB splits a rare character into the two halves of UTF-16, which other writers do not.
    halves = (row.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass") for row in codes)
    lines = [line.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for line in halves]
    return np.array([line.rstrip() for line in lines] if len(lines) > 1 else lines, str)


def _flat(path: str, item: Item) -> Iterator[tuple[str, Variable]]:
    if isinstance(item, Variable):
        yield path, item
    elif (texts := _texts(item)) is not None:
        yield path, texts
    elif item.matlab_class == "tensor" and (data := _arrays(item, "data", "size")):
        yield path, _reshaped(*data)
    elif item.matlab_class == "sptensor" and (data := _arrays(item, "subs", "vals", "size")):
        subscripts, values, size = map(loaded, data)
        yield (
            path,
            listed_variable(_shape(size), subscripts - 1.0, values.ravel()),
        )
    elif item.matlab_class == "dataset" and (data := _arrays(item, "data")):
        yield from _pls_dataset(path, item, *data)
    else:
        inner = dict(
            found for name, member in item.members.items() for found in _flat(f"{path}/{name}", member)
        )
        if len(item.members) == max(item.shape, default=0) > 1 and "1" in item.members:
            yield from _stacks(path, inner, len(item.members))
        yield from inner.items()


def _stacks(path: str, inner: dict[str, Variable], count: int) -> Iterator[tuple[str, Variable]]:
    """Arrays of one shape in a row of cells, or in one field of a row of structures, as `cat` joins them."""
    for field in [name[len(path) + 2 :] for name in inner if f"{name}/".startswith(f"{path}/1/")]:
        first = inner[f"{path}/1{field}"]
        parts = [inner.get(f"{path}/{number + 1}{field}", Variable()) for number in range(count)]
        is_plain = all(part.dtype.kind in "biuf" and not (part.problem or part.cells) for part in parts)
        if is_plain and {part.shape for part in parts} == {first.shape} and min(first.shape, default=0) > 1:
            yield (
                path + field,
                _stacked(parts, f"The arrays {path}/1{field} to {path}/{count}{field} are stacked"),
            )


def _stacked(parts: list[Variable], note: str) -> Variable:
    return Variable(
        (*parts[0].shape, len(parts)),
        np.result_type(*{part.dtype for part in parts}),
        lambda: np.stack([loaded(part) for part in parts], axis=-1),
        notes=(f"{note} along the last mode.",),
    )


def _arrays(group: Group, *names: str) -> list[Variable]:
    """The named fields, if all are readable arrays."""
    found = [
        item for name in names if isinstance(item := group.members.get(name), Variable) and not item.problem
    ]
    return found if len(found) == len(names) else []


def _texts(group: Group) -> Variable | None:
    """A row or column of cells that each hold one line of text."""
    lines = _arrays(group, *group.members) if group.matlab_class == "cell" else []
    if len(lines) != max(group.shape) or any(line.dtype.kind != "U" or line.shape > (1,) for line in lines):
        return None
    return Variable(
        (len(lines),), np.dtype(str), lambda: np.array(["".join(loaded(line)) for line in lines], str)
    )


def _shape(size: NDArray[Any]) -> Shape:
    return tuple(int(length) for length in size.ravel())


def _reshaped(data: Variable, size: Variable) -> Variable:
    """MATLAB drops trailing modes of length one, and a tensor object remembers them."""
    shape = _shape(loaded(size))
    return replace(data, shape=shape, load=lambda: loaded(data).reshape(shape, order="F"))


def _pls_dataset(path: str, dataset: Group, data: Variable) -> Iterator[tuple[str, Variable]]:
    dimensions, scales = [], {}
    left_out: dict[int, Integers] = {}
    for mode, size in enumerate(data.shape):
        texts, numbers, classes = (
            _sets(dataset, name, mode, size) for name in ("label", "axisscale", "class")
        )
        # Wavelengths label a mode better than their texts do, and sample names better than run numbers.
        measured = [(name, values) for name, values in numbers if runs_one_way(values)]
        labels = [*measured, *texts] if mode else [*texts, *measured]
        vectors = dict([*labels, *numbers, *classes])
        title = _cell(dataset, "title", mode)
        dimensions.append("".join(title.astype(str).ravel()) if title.size else "")
        paths = {
            f"{path}/{mode + 1}/{name.replace('/', ' per ')}": Variable.of(
                values, attributes={"long_name": name}
            )
            for name, values in vectors.items()
        }
        yield from paths.items()
        if labels:
            scales[mode] = tuple(paths)
        # Later versions of the toolbox spell the field in full.
        included = _cell(dataset, "includ" if "includ" in dataset.members else "include", mode)
        if included.size and len(excluded := np.setdiff1d(np.arange(size), included.astype(np.int64) - 1)):
            left_out[mode] = excluded
    attributes = {
        name: " ".join(loaded(text[0]))
        for name in ("author", "description")
        if (text := _arrays(dataset, name)) and text[0].dtype.kind == "U" and all(text[0].shape)
    }
    yield (
        path,
        replace(data, dimensions=tuple(dimensions), attributes=attributes, scales=scales, left_out=left_out),
    )


def _sets(dataset: Group, field: str, mode: int, size: int) -> list[tuple[str, NDArray[Any]]]:
    """A field is a cell array of modes × (values, their name) × sets."""
    cells = dataset.members.get(field)
    found = []
    for number in range(math.prod(cells.shape[2:]) if isinstance(cells, Group) else 0):
        values, name = (_cell(dataset, field, mode, 2 * number + column).ravel() for column in (0, 1))
        if len(values) == size:
            found.append(("".join(name.astype(str)) or f"{field} {number + 1}", values))
    return found


def _cell(dataset: Group, field: str, mode: int, column: int = 0) -> NDArray[Any]:
    cells = dataset.members.get(field)
    if not isinstance(cells, Group) or mode >= cells.shape[0]:
        return np.empty(0)
    found = _arrays(cells, str(1 + mode + column * cells.shape[0]))
    return loaded(found[0]) if found else np.empty(0)
