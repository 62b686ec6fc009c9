"""Time axes as the clock on the wall shows them.

An axis whose times all have one offset from UTC holds wall-clock times, and the offset as an attribute.
Across a clock change it holds UTC, so that no two times coincide, and the offsets as an annotation.
Once folded it holds wall-clock times again, and the offsets under another name, for exports.
"""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from tcgui.data.axis import Axis, time_texts
from tcgui.data.cells import Flags

Times: TypeAlias = NDArray[np.datetime64]
Durations: TypeAlias = NDArray[np.timedelta64]

UTC_OFFSET = "UTC offset"
WALL_OFFSET = "offset of the wall clock"
HOUR = np.timedelta64(1, "h")
DAY = np.timedelta64(1, "D")
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)


def offset_texts(offsets: Durations) -> NDArray[np.str_]:
    distinct, which = np.unique(offsets.astype("m8[m]").astype(int), return_inverse=True)
    return np.array([f"{'-' if m < 0 else '+'}{abs(m) // 60:02}:{abs(m) % 60:02}" for m in distinct])[which]


def offset_durations(texts: NDArray[np.str_]) -> Durations:
    """Offsets such as `+05:30`, `-0800` or `+01`."""
    distinct, which = np.unique(np.strings.replace(texts, ":", ""), return_inverse=True)
    minutes = [int(text[:3]) * 60 + int(text[0] + (text[3:] or "0")) for text in distinct]
    return np.array(minutes, "m8[m]")[which]


def wall_times(axis: Axis) -> Times:
    times: Times = np.asarray(axis.labels)
    if UTC_OFFSET in axis.annotations:
        return times + offset_durations(axis.annotations[UTC_OFFSET])
    return times


def weekdays(times: Times) -> NDArray[np.int64]:
    """Monday is 0."""
    return (times.astype("M8[D]").astype(np.int64) + 3) % 7


def when_clocks_change(times: Times) -> Flags:
    """Which times fall in the small hours of a Sunday in spring or autumn."""
    months = times.astype("M8[M]").astype(np.int64) % 12 + 1
    early = times - times.astype("M8[D]") < 4 * HOUR
    likely: Flags = early & (weekdays(times) == 6) & np.isin(months, (3, 4, 9, 10, 11))
    return likely


def clock_changes(axis: Axis) -> list[tuple[np.datetime64, np.timedelta64]]:
    """Each change that the offsets record: the wall time at which it came, and how far the clock moved."""
    if UTC_OFFSET not in axis.annotations:
        return []
    offsets, times = offset_durations(axis.annotations[UTC_OFFSET]), np.asarray(axis.labels)
    moves = np.diff(offsets)
    return [(times[i + 1] + offsets[i], moves[i]) for i in np.flatnonzero(moves)]


def clock_note(moment: np.datetime64, move: np.timedelta64) -> str:
    start, end = time_texts(np.sort(np.array([moment, moment + move])))
    way, fate = ("forward", "skipped") if move > 0 * HOUR else ("back", "repeated")
    return f"The clocks went {way}: the slots from {start} until {end} are {fate}."
