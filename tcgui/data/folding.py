"""Folding one mode into several, so that what repeats lines up."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from tcgui.data.axis import Axis, FoldPart
from tcgui.data.cells import Integers, cell_keys, sorted_keys
from tcgui.data.clock import (
    DAY,
    MONTHS,
    UTC_OFFSET,
    WALL_OFFSET,
    WEEKDAYS,
    Times,
    clock_changes,
    clock_note,
    wall_times,
    weekdays,
)
from tcgui.data.layout import Calendar, RepeatRule
from tcgui.data.moving import remapped
from tcgui.data.observations import Observations
from tcgui.data.region import IndexSet, Region
from tcgui.data.repeats import combined, repeat_question
from tcgui.errors import InputError

MOST_STEPS_A_TIME = 50
"""Times that would fill less of a grid than one step in so many are not on it."""
_NEEDS = {
    "day": "times on a regular grid with several steps a day",
    "week": "times on a regular grid of days or shorter steps",
    "year": "at most one date a month",
}


@dataclass(frozen=True, eq=False)
class Folded:
    observations: Observations
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class _Plan:
    whole: Axis
    """The mode with every step of its grid."""
    positions: Integers
    """Where each index of the mode lies in `whole`."""
    lead: int
    """How many cells come before the first of `whole`."""
    parts: list[tuple[str, NDArray[Any]]]
    """The name and labels of each new mode."""


def calendars(axis: Axis) -> tuple[Calendar, ...]:
    """The calendars by which a mode can be folded, shortest first."""
    return tuple(calendar for calendar in get_args(Calendar) if _by_calendar(axis, calendar))


def fold(
    observations: Observations, mode: int | str, by: Calendar | int, repeated: RepeatRule | None = None
) -> Folded:
    """Fold a mode by the wall clock and a calendar, or into runs of so many indices.

    Cells before the first index, after the last, or in an hour that the clocks skipped are not applicable.
    `repeated` combines the measurements of an hour that came twice.
    """
    number = observations.mode(mode)
    axis = observations.axes[number]
    if axis.fold:
        raise InputError(f"Mode '{axis.name}' comes from a fold, and cannot be folded again.")
    plan = _by_calendar(axis, by) if isinstance(by, str) else _by_period(axis, by)
    if plan is None:
        raise InputError(f"Mode '{axis.name}' cannot be folded by {by}, which needs {_NEEDS[str(by)]}.")
    changes = clock_changes(axis) if isinstance(by, str) else []
    notes = tuple(clock_note(*change) for change in changes)
    observations = _without_collisions(observations, number, plan.positions, repeated, notes)

    axes = _new_axes(plan, {other.name for other in observations.axes if other is not axis})
    lengths = tuple(part.size for part in axes)
    places = np.indices(lengths, np.int32).reshape(len(lengths), -1).T
    folded = remapped(observations, number, axes, places[plan.positions + plan.lead])

    exists = np.ones(plan.whole.size, np.bool_)
    for moment, move in changes:
        times = np.asarray(plan.whole.labels)
        exists &= (times < moment) | (times >= moment + move)
    exists[plan.positions] = True
    void = np.delete(places, np.flatnonzero(exists) + plan.lead, axis=0)
    if len(void):
        region = Region((IndexSet(tuple(range(number, number + len(axes))), void),))
        folded = replace(folded, excluded=(*folded.excluded, region))
    return Folded(folded, notes)


def fold_times(observations: Observations, by: Calendar, repeated: RepeatRule | None) -> Folded:
    """Fold the longest mode of dates or times."""
    timed = [axis for axis in observations.axes if axis.labels is not None and axis.labels.dtype.kind == "M"]
    if not timed:
        raise InputError("The option 'fold' needs a mode of dates or times, and the data have none.")
    return fold(observations, max(timed, key=lambda axis: axis.size).name, by, repeated)


def _by_period(axis: Axis, period: int) -> _Plan:
    if not 2 <= period < axis.size:
        raise InputError(f"The period of {axis.name} must be from 2 to {axis.size - 1:,}, not {period}.")
    firsts = np.asarray(axis.take(np.arange(0, axis.size, period)).labels)
    return _Plan(axis, np.arange(axis.size), 0, [("cycle", firsts), ("step", np.arange(period))])


def _by_calendar(axis: Axis, calendar: Calendar) -> _Plan | None:
    if axis.labels is None or axis.labels.dtype.kind != "M" or axis.size < 2 or np.isnat(axis.labels).any():
        return None
    times = wall_times(axis)
    return _by_year(axis, times) if calendar == "year" else _by_days(axis, times, calendar)


def _by_year(axis: Axis, times: Times) -> _Plan | None:
    months = times.astype("M8[M]")
    grid = np.arange(months.min(), months.max() + 1)
    if len(np.unique(months)) < axis.size or len(grid) > MOST_STEPS_A_TIME * axis.size:
        return None
    positions = (months - grid[0]).astype(np.int64)
    labels = grid.astype(times.dtype)
    labels[positions] = times
    first, last = grid[[0, -1]].astype(np.int64)
    parts = [("year", np.arange(first // 12, last // 12 + 1) + 1970), ("month", np.array(MONTHS))]
    return _Plan(_on_wall_clock(axis, labels, positions), positions, int(first % 12), parts)


def _by_days(axis: Axis, times: Times, calendar: Calendar) -> _Plan | None:
    times = times.astype(np.promote_types(times.dtype, "M8[s]"))
    start, elapsed = times.min(), times - times.min()
    ticks, day = np.gcd.reduce(elapsed.astype(np.int64)), DAY.astype(elapsed.dtype).astype(np.int64)
    if not 0 < ticks <= day or (calendar == "day" and ticks == day):
        return None
    if np.diff(np.unique(times)).min() > 7 * DAY:
        return None
    step = np.gcd(ticks, day).astype(elapsed.dtype)
    positions = elapsed // step
    if max(positions.max(), DAY // step) > MOST_STEPS_A_TIME * axis.size:
        return None
    grid = start + step * np.arange(positions.max() + 1)
    midnight = start.astype("M8[D]") - DAY * (weekdays(grid[:1])[0] if calendar == "week" else 0)
    lead = int((start - midnight) // step)
    days = np.arange(midnight, grid[-1].astype("M8[D]") + DAY)
    parts = [("day", days)] if calendar == "day" else [("week", days[::7]), ("weekday", np.array(WEEKDAYS))]
    if step < DAY:
        slots = Axis("", int(DAY // step), start + step * (np.arange(DAY // step) - lead))
        parts.append(("time of day", np.strings.partition(slots.texts, " ")[2]))
    return _Plan(_on_wall_clock(axis, grid, positions), positions, lead, parts)


def _on_wall_clock(axis: Axis, grid: Times, positions: Integers) -> Axis:
    annotations = {name: labels for name, labels in axis.annotations.items() if name != UTC_OFFSET}
    whole = replace(axis, annotations=annotations).spread(grid, positions)
    if UTC_OFFSET not in axis.annotations:
        return whole
    order = np.argsort(positions, kind="stable")
    following = order[np.searchsorted(positions[order], np.arange(len(grid)))]
    offsets = axis.annotations[UTC_OFFSET][following]
    return replace(whole, annotations=whole.annotations | {WALL_OFFSET: offsets})


def _new_axes(plan: _Plan, taken: set[str]) -> list[Axis]:
    axes: list[Axis] = []
    stride = 1
    for name, labels in reversed(plan.parts):
        offsets = stride * np.arange(len(labels)) - (plan.lead if stride == 1 and not axes else 0)
        free_name = f"{plan.whole.name} {name}" if name in taken else name
        axes.append(Axis(free_name, len(labels), labels, ordered=True, fold=FoldPart(plan.whole, offsets)))
        stride *= len(labels)
    return axes[::-1]


def _without_collisions(
    observations: Observations,
    mode: int,
    positions: Integers,
    rule: RepeatRule | None,
    notes: tuple[str, ...],
) -> Observations:
    """Move the entries of indices that share a position to the first of them."""
    _, firsts, which = np.unique(positions, return_index=True, return_inverse=True)
    if len(firsts) == len(positions) or len(observations) == 0:
        return observations
    indices = observations.indices.copy()
    indices[:, mode] = firsts[which][indices[:, mode]]
    keys, order = sorted_keys(cell_keys(indices, observations.shape))
    if rule is None and (repeats := keys[1:] == keys[:-1]).any():
        axes = list(observations.axes)
        if UTC_OFFSET in axes[mode].annotations:
            axes[mode] = Axis(axes[mode].name, axes[mode].size, wall_times(axes[mode]))
        cell = replace(observations, axes=tuple(axes)).describe(indices[order[repeats.argmax()]])
        raise repeat_question(" ".join([*notes, f"Two measurements fall in the slot of {cell}."]))
    starts, values = combined(keys, observations.values[order], rule or "first")
    return replace(observations, indices=indices[order[starts]], values=values)
