"""What an xarray DataArray says beside its values."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from tcgui.data.axis import Attributes, Axis

if TYPE_CHECKING:
    import xarray as xr


def details_of(array: xr.DataArray) -> dict[str, Any]:
    """The axes, name and attributes, as keywords for `Observations`."""
    return {
        "axes": tuple(_axis(array, dimension) for dimension in array.dims),
        "name": "value" if array.name is None else str(array.name),
        "attributes": plain_attributes(array.attrs),
    }


def plain_attributes(attributes: Mapping[Any, Any]) -> Attributes:
    plain: Attributes = {}
    for name, value in attributes.items():
        array = np.asarray(value)
        if array.dtype.kind in "iuf":
            plain[str(name)] = array.item() if array.size == 1 else tuple(array.ravel().tolist())
        elif array.dtype.kind in "USb":
            plain[str(name)] = ", ".join(array.astype(str).ravel())
    return plain


def _axis(array: xr.DataArray, dimension: Any) -> Axis:
    along = {str(name): labels for name, labels in array.coords.items() if labels.dims == (dimension,)}
    own = along.pop(str(dimension), None)
    annotations = {name: labels.to_numpy() for name, labels in along.items()}
    if own is None:
        return Axis(str(dimension), array.sizes[dimension], annotations=annotations)
    index = own.to_index()
    ordered = own.dtype.kind in "iufmM" and (index.is_monotonic_increasing or index.is_monotonic_decreasing)
    return Axis(str(dimension), own.size, own.to_numpy(), ordered, plain_attributes(own.attrs), annotations)
