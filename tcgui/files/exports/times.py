"""Labels that are times, for formats that have no type for them."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tcgui.files.archive import Variable
from tcgui.files.times import TIME_UNITS

_MODEL_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d) (\d\d):(\d\d):(\d\d)")


def as_counts(labels: Variable) -> Variable:
    """The CF form, which netCDF readers turn back into times: whole numbers of the longest exact unit."""
    values, kind = labels.load(), labels.dtype.kind
    if kind == "U" and "calendar" in labels.attributes:
        return _model_dates(labels)
    if kind not in "mM":
        return labels
    known = values[~np.isnat(values)]
    unit = next((unit for unit in TIME_UNITS if (known == known.astype(f"{kind}8[{unit}]")).all()), "ns")
    if kind == "M":
        details = {"units": f"{TIME_UNITS[unit]} since 1970-01-01", "calendar": "proleptic_gregorian"}
    else:
        # By this attribute xarray tells durations from other numbers of hours.
        details = {
            "units": TIME_UNITS[unit],
            "dtype": f"timedelta64[{'s' if unit in ('D', 'h', 'm') else unit}]",
        }
    counts = values.astype(f"{kind}8[{unit}]").astype(np.int64)
    return _holding(labels, counts, {**details, "tcgui_time_type": labels.dtype.name})


def as_text(labels: Variable) -> Variable:
    """Dates in ISO 8601, for formats whose readers know nothing of CF."""
    if labels.dtype.kind == "M":
        return _holding(labels, labels.load().astype(str), {"tcgui_time_type": labels.dtype.name})
    return as_counts(labels) if labels.dtype.kind == "m" else labels


def _model_dates(labels: Variable) -> Variable:
    """Dates in a model's calendar, such as one of 360 days, were read as text."""
    import cftime

    calendar, units = labels.attributes["calendar"], "seconds since 1970-01-01"
    matches = [_MODEL_DATE.fullmatch(text) for text in labels.load().tolist()]
    try:
        dates = [cftime.datetime(*map(int, found.groups()), calendar=calendar) for found in matches if found]
    except ValueError:
        return labels
    if len(dates) < len(matches):
        return labels
    return _holding(labels, np.asarray(cftime.date2num(dates, units, calendar), np.int64), {"units": units})


def _holding(labels: Variable, values: NDArray[Any], details: dict[str, str]) -> Variable:
    return replace(labels, dtype=values.dtype, load=lambda: values, attributes=labels.attributes | details)
