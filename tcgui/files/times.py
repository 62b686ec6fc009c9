"""Times that a file stores as counts of some unit."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

TIME_UNITS = {
    "D": "days",
    "h": "hours",
    "m": "minutes",
    "s": "seconds",
    "ms": "milliseconds",
    "us": "microseconds",
    "ns": "nanoseconds",
}


def without_rounding_errors(times: NDArray[Any], counts: NDArray[Any]) -> NDArray[Any]:
    """Hours stored as fractions of a day miss the hour by the precision of those fractions."""
    if counts.dtype.kind != "f" or times.dtype.kind != "M" or np.isnat(times).any() or not np.ptp(counts):
        return times
    second = np.timedelta64(1, "s")
    slack = np.spacing(np.abs(counts).max()) * (np.ptp(times) / second) / np.ptp(counts)
    for unit, half in (("m", 30 * second), ("s", np.timedelta64(500, "ms"))):
        rounded = (times + half).astype(f"M8[{unit}]").astype("M8[s]")
        is_close = (np.abs((rounded - times) / second) <= slack + 1e-9).all()
        if is_close and len(np.unique(rounded)) == len(np.unique(times)):
            return np.asarray(rounded)
    return times


def as_times(labels: NDArray[Any], dtype: np.dtype[Any], units: str) -> NDArray[Any]:
    """An export's times in the type that they had, unless they were changed and no longer fit it."""
    if dtype.kind == "m":
        labels = labels.astype(f"m8[{next(code for code, name in TIME_UNITS.items() if name == units)}]")
    if dtype.kind not in "mM":
        return labels
    with warnings.catch_warnings(action="ignore"):
        times = labels.astype(dtype)
    fits = (times.astype(str) == labels) if labels.dtype.kind == "U" else (times == labels) | np.isnat(times)
    return times if fits.all() else labels
