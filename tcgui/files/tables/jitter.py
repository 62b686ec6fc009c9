"""Loggers whose clocks run a little off the steps at which they are meant to measure."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tcgui.data.axis import time_texts
from tcgui.data.cells import Integers
from tcgui.data.clock import HOUR, Durations, Times, offset_texts, when_clocks_change
from tcgui.errors import AmbiguousInputError, InputError
from tcgui.files.tables.coded import Coded
from tcgui.files.tables.column import Column
from tcgui.files.tables.dates import Stamps, is_date, stamp_time_of_day, stamps, time_of_day
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.keys import NEARLY, distinct_count
from tcgui.files.tables.labels import spelled_as_dates
from tcgui.files.tables.options import TimeStep
from tcgui.files.tables.roles import Roles, roles_of
from tcgui.files.tables.table import Table

_SECONDS: dict[TimeStep, int] = {
    "hour": 3600, "30-minutes": 1800, "15-minutes": 900, "10-minutes": 600, "5-minutes": 300, "minute": 60,
    "30-seconds": 30, "10-seconds": 10, "5-seconds": 5, "second": 1,
}  # fmt: skip
_FEWEST, _TRIED = 12, 200
_NEAR = 1 / 6
"""Of a step. A third of any times would be as near by chance."""
_HARDLY_FEWER = 0.98


@dataclass(frozen=True, eq=False)
class _Timing:
    """A column of dates or timestamps, and any column beside it with the time of day."""

    dates: Column
    labels: Coded
    clock: Column | None


def with_rounded_times(table: Table, roles: Roles, decisions: Decisions) -> Table:
    """Times are rounded if the user says so. Where that seems due, it is asked."""
    step = decisions.given.time_step
    if step == "exact":
        return table
    timing = _timing(roles, decisions)
    if step is None:
        if timing:
            _ask_if_near_steps(table, roles, timing, decisions)
        return table
    if not timing or not (rounded := _rounded(table, timing, step, decisions)):
        raise InputError("The option 'time_step' needs a mode column with a date and time on every row.")
    decisions.note(
        f"The times in {(timing.clock or timing.dates).name!r} are moved to steps of {_spelled(step)}."
    )
    return rounded


def _timing(roles: Roles, decisions: Decisions) -> _Timing | None:
    """Of several modes of times, the longest."""
    given = decisions.given
    clock = next((mode for mode in roles.modes if time_of_day(mode.text(0)) is not None), None)
    # Beside times of day that tell all rows apart, the date passes for their label.
    columns = [*roles.modes, *(column for column, owner in roles.labels.items() if owner is clock)]
    for column in sorted(columns, key=lambda column: -len(column.coded)):
        coded = column.coded.filled_down() if given.blank_labels == "above" else column.coded
        if given.fold or given.time_step:
            coded = replace(coded, texts=spelled_as_dates(column.name, coded.texts, "point", decisions))
        if is_date(coded.texts[0]):
            return _Timing(column, coded, None if ":" in coded.texts[0] else clock)
    return None


def _ask_if_near_steps(table: Table, roles: Roles, timing: _Timing, decisions: Decisions) -> None:
    given, timed = decisions.given, timing.clock or timing.dates
    if not (steps := list(_near_steps(timing))):
        return
    cells = distinct_count([mode.coded for mode in roles.modes])
    for step, example in steps:
        if not (rounded := _rounded(table, timing, step, decisions)):
            return
        # Exact times may tell all rows apart, while rounded ones need the site as well.
        modes = roles_of(rounded, given.modes or (), given.value or ()).modes
        if rounded.positions in modes or distinct_count([mode.coded for mode in modes]) < NEARLY * cells:
            continue
        # One series may keep its own times. Several do not line up unless they share them.
        if given.fold or len(rounded.column(timed.name).coded) < _HARDLY_FEWER * len(timed.coded):
            question = (
                f"The times in {timed.name!r}, such as {example!r}, lie near steps of {_spelled(step)}."
            )
            choices: dict[str, object] = {"Round them to those steps": step, "Keep them as they are": "exact"}
            raise AmbiguousInputError(f"{question} Should they be rounded?", "time_step", choices)
        return


def _near_steps(timing: _Timing) -> Iterator[tuple[TimeStep, str]]:
    """The steps that nearly all times lie near, the longest first, each with a time that is not on it."""
    texts = timing.clock.coded.texts if timing.clock else timing.labels.texts
    if len(texts) < _FEWEST:
        return
    tried = [texts[place] for place in np.random.default_rng(0).integers(len(texts), size=_TRIED).tolist()]
    clocks = np.array([*map(time_of_day if timing.clock else stamp_time_of_day, tried)], float)
    for step, seconds in _SECONDS.items():
        shifts = (clocks / seconds + 0.5) % 1 - 0.5
        if (np.abs(shifts) <= _NEAR).mean() >= NEARLY and np.nanmax(shifts) - np.nanmin(shifts) > 1e-9:
            yield step, tried[np.nanargmax(np.abs(shifts))]


def _rounded(table: Table, timing: _Timing, step: TimeStep, decisions: Decisions) -> Table | None:
    """None unless every row has a time."""
    dates, clock, codes = timing.dates, timing.clock, timing.labels.codes
    found = stamps(timing.labels.texts, lambda at: table.quote(dates, timing.labels.first_row(at)), decisions)
    if found is None:
        return None
    if clock:
        seconds = np.array([*map(time_of_day, clock.coded.texts)], float)
        if np.isnan(seconds).any():
            return None
        wall = found.wall[codes] + np.round(1e6 * seconds).astype("m8[us]")[clock.coded.codes]
        wall, codes = np.unique(wall, return_inverse=True)
        found = Stamps(wall)
    texts = _rounded_texts(found, step)
    if clock:
        days, _, times = np.strings.partition(texts, np.array("T"))
        new = {dates: days, clock: np.where(times == "", "00:00:00", times)}
    else:
        new = {dates: texts}
    columns = (_recoded(each, new[each].tolist(), codes) if each in new else each for each in table.columns)
    return replace(table, columns=tuple(columns))


def _rounded_texts(found: Stamps, step: TimeStep) -> NDArray[np.str_]:
    if step == "day":
        return time_texts(found.wall.astype("M8[D]"))
    length = np.timedelta64(1000 * _SECONDS[step], "ms")
    wall = (found.wall + length // 2).astype(f"M8[{_SECONDS[step]}s]").astype("M8[s]")
    if found.offsets is None:
        return wall.astype(str)
    offsets = _offsets_then(found.wall - found.offsets, found.offsets, wall, length)
    return np.strings.add((wall + offsets - found.offsets).astype("M8[s]").astype(str), offset_texts(offsets))


def _offsets_then(instants: Times, offsets: Durations, rounded: Times, step: np.timedelta64) -> Durations:
    """A time that is rounded up to the moment of a clock change takes the offset of the times after it."""
    order, moved = np.argsort(instants), rounded - offsets
    following = order[np.searchsorted(instants[order], moved).clip(max=len(order) - 1)]
    has_changed = (np.abs(offsets[following] - offsets) == HOUR) & when_clocks_change(rounded)
    is_next = (moved > instants) & (instants[following] >= moved) & (instants[following] <= moved + step)
    return np.where(has_changed & is_next, offsets[following], offsets)


def _recoded(column: Column, texts: Sequence[str], codes: Integers) -> Column:
    return replace(column, cells=pa.array(texts).dictionary_encode().take(codes))


def _spelled(step: TimeStep) -> str:
    return step.replace("-", " ") if "-" in step else f"one {step}"
