"""Axes and attributes from what labelled arrays say beside their values."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tcgui.data.axis import Attributes, Axis
from tcgui.data.grid import Grid
from tcgui.errors import InputError
from tcgui.limits import require_memory

if TYPE_CHECKING:
    import xarray as xr

# These say how values were stored or name other variables, and would be false of an export.
_STORAGE_ATTRIBUTES = frozenset({
    "add_offset", "ancillary_variables", "bounds", "cell_measures", "climatology", "coordinates",
    "missing_value", "scale_factor", "CLASS", "DIMENSION_LABELS", "DIMENSION_LIST", "NAME", "REFERENCE_LIST",
})  # fmt: skip


def details_of(array: xr.DataArray) -> dict[str, Any]:
    """The axes, name, attributes and further coordinates, as keywords for `Observations`."""
    return {
        "axes": tuple(_axis(array, dimension) for dimension in array.dims),
        "name": "value" if array.name is None else str(array.name),
        "attributes": plain_attributes(array.attrs),
        "grids": tuple(
            Grid(str(name), array.get_axis_num(grid.dims), grid.to_numpy(), plain_attributes(grid.attrs))
            for name, grid in array.coords.items()
            if grid.ndim != 1 and grid.dtype.kind in "iuf"
        ),
    }


def unstacked(table: Any) -> xr.DataArray:
    """A pandas Series or DataFrame, with a mode for each level of its index and of its columns."""
    import xarray as xr

    levels = [name for index in table.axes for name in index.names]
    names = [
        f"mode {mode}" if name is None or levels.count(name) > 1 else name for mode, name in enumerate(levels)
    ]
    if any(index.has_duplicates for index in table.axes):
        raise InputError("The labels of a pandas table must tell its rows, and its columns, apart.")
    if any(dtype.kind not in "biuf" for dtype in (table.dtypes if table.ndim > 1 else [table.dtype])):
        raise InputError("A pandas table must hold only numbers: move its labels to the index.")
    values = table.to_numpy(np.float64, na_value=np.nan)
    labels, places = [], []
    for side, index in enumerate(table.axes):
        for level in range(index.nlevels):
            codes, distinct = index.get_level_values(level).factorize(
                sort=index.nlevels > 1, use_na_sentinel=False
            )
            labels.append(
                np.asarray(distinct.tz_convert(None) if getattr(distinct, "tz", None) else distinct)
            )
            places.append(codes[:, None] if side < values.ndim - 1 else codes)
    shape = [len(each) for each in labels]
    require_memory(8 * math.prod(shape), "Unstacking the table")
    dense = np.full(shape, np.nan)
    dense[tuple(places)] = values
    return xr.DataArray(
        dense, list(zip(names, labels, strict=True)), name=table.name if table.ndim == 1 else None
    )


def labelled_axis(
    name: str, labels: NDArray[Any], attributes: Mapping[Any, Any], annotations: dict[str, NDArray[Any]]
) -> Axis:
    """An axis that is ordered if its labels are numbers or times that run one way."""
    # Dates in a model's calendar, such as one of 360 days, are objects: they compare, and become text.
    comparable = labels.dtype.kind in "iufmM" or all(hasattr(label, "calendar") for label in labels)
    ordered = comparable and any((run[1:] >= run[:-1]).all() for run in (labels, labels[::-1]))
    return Axis(name, len(labels), plain_labels(labels), ordered, plain_attributes(attributes), annotations)


def plain_labels(values: NDArray[Any]) -> NDArray[Any]:
    """Numbers and times as they are, in this machine's byte order, and anything else as text."""
    if values.dtype.kind in "iufmMU":
        return values.astype(values.dtype.newbyteorder("="))
    return np.array([_text(value) for value in values.ravel().tolist()], str).reshape(values.shape)


def plain_attributes(attributes: Mapping[Any, Any]) -> Attributes:
    """The numbers and texts that describe the values themselves."""
    plain: Attributes = {}
    for key, value in attributes.items():
        name = str(key)
        if name in _STORAGE_ATTRIBUTES or name.startswith(("_", "tcgui_", "MATLAB_")):
            continue
        items = np.asarray(value, object).ravel().tolist()
        if all(isinstance(item, str | bytes | bool | np.bool_) for item in items):
            plain[name] = ", ".join(map(_text, items))
        elif all(isinstance(item, int | float | np.integer | np.floating) for item in items):
            numbers = np.array(items).tolist()
            plain[name] = numbers[0] if len(numbers) == 1 else tuple(numbers)
    return plain


def text_attribute(attributes: Mapping[str, Any], name: str) -> str:
    """An attribute as text, however the file stored it, or "" if there is none."""
    return " ".join(map(_text, np.ravel(attributes.get(name, ())).tolist()))


def _text(value: object) -> str:
    stored = value if isinstance(value, bytes) else str(value).encode(errors="surrogateescape")
    return stored.decode(errors="replace")


def _axis(array: xr.DataArray, dimension: Any) -> Axis:
    along = {str(name): labels for name, labels in array.coords.items() if labels.dims == (dimension,)}
    own = along.pop(str(dimension), None)
    annotations = {name: plain_labels(labels.to_numpy()) for name, labels in along.items()}
    if own is None:
        return Axis(str(dimension), array.sizes[dimension], annotations=annotations)
    return labelled_axis(str(dimension), own.to_numpy(), own.attrs, annotations)
