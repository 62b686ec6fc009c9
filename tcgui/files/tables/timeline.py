"""The axis of a column of times, with the steps of its grid that have no rows."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tcgui.data.axis import Axis
from tcgui.data.cells import Integers
from tcgui.data.clock import (
    DAY,
    HOUR,
    UTC_OFFSET,
    Times,
    clock_changes,
    clock_note,
    offset_texts,
    when_clocks_change,
)
from tcgui.data.folding import MOST_STEPS_A_TIME
from tcgui.files.tables.dates import Stamps
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.threads import in_runs


def time_axis(name: str, stamps: Stamps, decisions: Decisions) -> tuple[Axis, Integers]:
    """The axis, and the index on it of each stamp."""
    offsets = stamps.offsets
    changing = offsets if offsets is not None and (offsets != offsets[0]).any() else None
    instants = stamps.wall if changing is None else stamps.wall - changing
    times, firsts, places = _distinct(instants)
    axis, positions = with_gaps(Axis(name, len(times), times, ordered=True), decisions)
    if changing is not None:
        latest = np.searchsorted(positions, np.arange(axis.size), "right") - 1
        axis = replace(axis, annotations={UTC_OFFSET: offset_texts(changing[firsts])[latest]})
        changes = clock_changes(axis)
    elif offsets is not None:
        axis, changes = replace(axis, attributes={UTC_OFFSET: str(offset_texts(offsets[:1])[0])}), []
    else:
        changes = [(moment, HOUR) for moment in _skipped_hours(times)]
    # Offsets that differ from place to place are no clock changes.
    if len(changes) <= 2 + (times[-1] - times[0]) // (90 * DAY):
        for change in changes:
            decisions.note(clock_note(*change))
    return axis, positions[places]


def with_gaps(axis: Axis, decisions: Decisions) -> tuple[Axis, Integers]:
    """An axis of sorted times or years with every step of its grid, if it has one, and where each went."""
    labels, unchanged = np.asarray(axis.labels), (axis, np.arange(axis.size, dtype=np.int32))
    if axis.size < 3 or decisions.given.time_gaps == "close":
        return unchanged
    if _is_even(labels):
        return unchanged
    gaps = np.diff(labels)
    months = _months(labels) if labels.dtype.kind == "M" and gaps.min() >= 28 * DAY else None
    ticks = labels if months is None else months
    steps, counts = np.unique(np.diff(ticks), return_counts=True)
    step, positions = steps[0], (ticks - ticks[0]) // steps[0]
    is_usual = 2 * counts[0] >= axis.size - 1 or positions[-1] < 2 * axis.size
    is_regular = not (steps % step).astype(np.int64).any() and (is_usual or decisions.given.time_gaps)
    if not is_regular or not axis.size <= positions[-1] <= MOST_STEPS_A_TIME * axis.size:
        return unchanged
    grid: NDArray[Any] = ticks[0] + step * np.arange(positions[-1] + 1)
    if months is not None:
        ends = (grid + 1).astype(labels.dtype) - DAY
        grid = ends if _are_month_ends(labels) else grid + (labels[0] - months[0])
        grid[positions] = labels
    decisions.guessed["time_gaps"] = "keep"
    decisions.note(f"Steps of {axis.name!r} that have no rows and stay as gaps: {len(grid) - axis.size:,}.")
    return axis.spread(grid, positions), positions


def _is_even(labels: NDArray[Any]) -> bool:
    # Whole numbers are compared several times faster than times.
    ticks = labels.view(np.int64)
    step = ticks[1] - ticks[0]
    return all(in_runs(lambda run: (np.diff(ticks[run.start : run.stop + 1]) == step).all(), len(ticks)))


def _distinct(times: Times) -> tuple[Times, Integers | slice, Integers | slice]:
    """The times in order, where each first comes, and the place among them of each that was given."""
    if (times[1:] > times[:-1]).all():
        return times, slice(None), slice(None)
    return np.unique(times, return_index=True, return_inverse=True)


def _months(times: Times) -> Times | None:
    """The month of each time, if they fall on one day of the month."""
    months = times.astype("M8[M]")
    return months if np.ptp(times - months) == 0 * DAY or _are_month_ends(times) else None


def _are_month_ends(times: Times) -> bool:
    return bool((times + DAY == (times + DAY).astype("M8[M]")).all())


def _skipped_hours(times: Times) -> Times:
    """Where local times without offsets lack just the hour that the clocks skip."""
    if len(times) < 3 or _is_even(times) or (steps := np.diff(times)).min() > HOUR:
        return times[:0]
    starts = times[:-1][steps == steps.min() + HOUR] + steps.min()
    return np.asarray(starts[when_clocks_change(starts) & (starts == starts.astype("M8[h]"))])
