"""The netCDF conventions for fill values, packing, times and text, which HDF5 files follow too."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tcgui.data.axis import Attributes
from tcgui.data.cells import Flags, Floats
from tcgui.data.labelled import plain_attributes, plain_labels, text_attribute
from tcgui.files.archive import Variable, loaded
from tcgui.files.times import as_times, without_rounding_errors

_FILL_ATTRIBUTES = frozenset({"fillvalue", "missingvalue", "nodata", "nodatavalue"})
_PACKING = ("scale_factor", "add_offset", "_Unsigned")
_RANGES = ("valid_range", "valid_min", "valid_max", "actual_range")
# Bytes have too few values to spare one, so netCDF tells readers to assume no default fill for them.
_DEFAULT_FILLS = {
    "i2": -32767,
    "u2": 65535,
    "i4": -2147483647,
    "u4": 4294967295,
    "i8": -9223372036854775806,
    "u8": 18446744073709551614,
    "f4": 9.969209968386869e36,
    "f8": 9.969209968386869e36,
}


def netcdf_default_fill(dtype: np.dtype[Any], attributes: dict[str, Any]) -> float | None:
    return None if "_FillValue" in attributes else _DEFAULT_FILLS.get(dtype.str[1:])


def decoded_values(variable: Variable, declared: tuple[float, ...] = ()) -> tuple[Floats, tuple[str, ...]]:
    """The numbers that a variable stands for, NaN where it marks them missing, and notes on that.

    `declared` are the user's own codes for a missing value, in the units that are shown.
    """
    stored = loaded(variable)
    raw, absent, notes = np.ma.getdata(stored), np.ma.getmaskarray(stored), []
    if absent.any():
        notes.append(f"Cells read as missing because they were never written: {absent.sum():,}.")
    for code in _fill_values(variable):
        if count := np.count_nonzero(coded := _holds(raw, code) & ~absent):
            absent = absent | coded
            notes.append(f"Cells read as missing because they hold the fill value {code:.6g}: {count:,}.")
    if count := np.count_nonzero(_is_invalid(raw, variable.attributes) & ~absent):
        notes.append(f"Values kept although they lie outside the file's valid range: {count:,}.")
    unpacked = _decoded(raw, variable, _PACKING) if _is_packed(variable) else raw
    # Unpacking rounds: -9999 times 0.1 is not quite -999.9.
    slack = abs(float(np.ravel(variable.attributes.get("scale_factor", 0))[0])) / 1000
    for code in declared:
        coded = _holds(unpacked, code) | (np.isclose(unpacked, code, 0, slack) if slack else False)
        notes.append(
            f"Cells read as missing because they hold {code:.6g}: {np.count_nonzero(coded & ~absent):,}."
        )
        absent = absent | coded
    # Casting warns of a signalling NaN, which is missing like any other.
    with np.errstate(invalid="ignore"):
        values = unpacked.astype(np.float64, order="C", copy=not unpacked.flags.writeable)
    values[absent] = np.nan
    return values, tuple(notes)


def value_attributes(variable: Variable) -> dict[str, Any]:
    """The attributes that still hold once the values are decoded."""
    stale = _RANGES if _is_packed(variable) else ()
    return {
        name: value for name, value in variable.attributes.items() if name not in stale and not _is_fill(name)
    }


def exported_attributes(attributes: Mapping[str, Any]) -> Attributes:
    """Without those by which a reader would unpack or hide values."""
    return {name: value for name, value in plain_attributes(attributes).items() if not _is_fill(name)}


def with_ranges_renamed(attributes: Attributes) -> Attributes:
    """Fills may lie outside the range that the source stated, and readers would hide them."""
    return {f"source_{name}" if name in _RANGES else name: value for name, value in attributes.items()}


def decoded_labels(variable: Variable) -> tuple[NDArray[Any], dict[str, Any]]:
    """A vector's labels, with times as times, and the attributes that still hold."""
    attributes = value_attributes(variable)
    labels = np.ma.getdata(loaded(variable)).ravel()
    if labels.dtype.kind in "iuf":
        if _is_packed(variable) or any(_holds(labels, code).any() for code in _fill_values(variable)):
            labels = decoded_values(variable)[0].ravel()
        if " since " in text_attribute(attributes, "units"):
            # Months since a date have no fixed length: they stay numbers, with their units.
            with suppress(ValueError, OverflowError):
                labels = without_rounding_errors(_decoded(labels, variable, ("units", "calendar")), labels)
                attributes = {
                    name: attributes[name] for name in attributes if name not in ("units", *_RANGES)
                }
    if time_type := text_attribute(variable.attributes, "tcgui_time_type"):
        labels = as_times(labels, np.dtype(time_type), text_attribute(attributes, "units"))
        attributes = {name: attributes[name] for name in attributes if name not in ("units", "dtype")}
    if labels.dtype.kind == "M":
        attributes.pop("calendar", None)
    return labels, attributes


def with_joined_characters(variable: Variable) -> Variable:
    """netCDF classic has no strings: it keeps text as characters along a last dimension."""
    if variable.dtype != "S1" or len(variable.shape) < 2:
        return variable

    def load() -> NDArray[Any]:
        joined = np.ascontiguousarray(loaded(variable)).view(f"S{variable.shape[-1]}")[..., 0]
        return np.strings.rstrip(plain_labels(joined))

    shape, dimensions = variable.shape[:-1], variable.dimensions[:-1]
    return replace(variable, shape=shape, dtype=np.dtype(str), load=load, dimensions=dimensions)


def _is_packed(variable: Variable) -> bool:
    return any(name in variable.attributes for name in _PACKING)


def _is_fill(attribute: str) -> bool:
    return attribute.lower().replace("_", "").replace(" ", "") in _FILL_ATTRIBUTES


def _fill_values(variable: Variable) -> list[float]:
    codes = [] if variable.default_fill is None else [variable.default_fill]
    for name in filter(_is_fill, variable.attributes):
        for code in np.ravel(variable.attributes[name]).tolist():
            with suppress(ValueError, TypeError):
                codes.append(code if isinstance(code, int) else float(code))
    return [code for code in codes if not np.isnan(float(code))]


def _holds(raw: NDArray[Any], code: float) -> Flags:
    """A code is compared in the precision of the data: 1e20 in float32 is not 1e20 in float64."""
    with np.errstate(over="ignore", invalid="ignore"):
        return np.asarray(raw == code)


def _is_invalid(raw: NDArray[Any], attributes: dict[str, Any]) -> Flags:
    ends = (attributes.get("valid_min", -np.inf), attributes.get("valid_max", np.inf))
    if attributes.keys() & {"valid_range", "valid_min", "valid_max"}:
        with suppress(ValueError, TypeError):
            least, most = map(float, np.hstack(attributes.get("valid_range", ends)))
            return np.asarray((raw < least) | (raw > most))
    return np.zeros((), np.bool_)


def _decoded(raw: NDArray[Any], variable: Variable, names: tuple[str, ...]) -> NDArray[Any]:
    """What xarray makes of the values, given only the named attributes."""
    import xarray as xr

    attributes = {
        name: np.ravel(variable.attributes[name])[0] for name in names if name in variable.attributes
    }
    for name, value in attributes.items():
        if isinstance(value, str | bytes):
            text = text_attribute(attributes, name)
            attributes[name] = float(text) if name in ("scale_factor", "add_offset") else text
    flat = xr.Variable("cell", raw.astype(raw.dtype.newbyteorder("="), copy=False).ravel(), attributes)
    with warnings.catch_warnings(action="ignore"):
        # In nanoseconds, times would have to lie between 1678 and 2262.
        times = xr.coders.CFDatetimeCoder(time_unit="s")
        return (
            xr.decode_cf(xr.Dataset({"values": flat}), decode_times=times)["values"]
            .to_numpy()
            .reshape(raw.shape)
        )
