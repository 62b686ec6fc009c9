"""Loggers whose clocks run a little off the steps at which they are meant to measure."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from tcgui.data.axis import time_texts
from tcgui.data.clock import offset_texts
from tcgui.errors import AmbiguousInputError, InputError
from tcgui.files.tables.column import Column
from tcgui.files.tables.dates import is_date, stamp_time_of_day, stamps
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.keys import NEARLY, distinct_count
from tcgui.files.tables.options import TimeStep
from tcgui.files.tables.roles import Roles
from tcgui.files.tables.table import Table

_SECONDS: dict[TimeStep, int] = {
    "hour": 3600, "30-minutes": 1800, "15-minutes": 900, "10-minutes": 600, "5-minutes": 300, "minute": 60,
    "second": 1,
}  # fmt: skip
_FEWEST, _TRIED = 12, 200
_NEAR = 1 / 6
"""Of a step. A third of any times would be as near by chance."""


def with_rounded_times(table: Table, roles: Roles, decisions: Decisions) -> Table:
    """Times are rounded if the user says so. Where that seems due, it is asked."""
    step, timed = decisions.given.time_step, [mode for mode in roles.modes if is_date(mode.text(0))]
    if step is None:
        for mode in timed:
            _ask_if_near_steps(table, roles, mode, decisions)
    if step is None or step == "exact":
        return table
    rounded = {mode: moved for mode in timed if (moved := _rounded(table, mode, step, decisions)) is not mode}
    if not rounded:
        raise InputError("The option 'time_step' needs a column of times among the modes.")
    for mode in rounded:
        decisions.note(f"The times in {mode.name!r} are moved to steps of {_spelled(step)}.")
    return replace(table, columns=tuple(rounded.get(column, column) for column in table.columns))


def _ask_if_near_steps(table: Table, roles: Roles, mode: Column, decisions: Decisions) -> None:
    # Where exact times tell all rows apart, the site passes for a label of the time.
    others = [other.coded for other in (*roles.modes, *roles.labels) if other is not mode]
    # One series may keep its own times. Several do not line up unless they share them.
    if not others and not decisions.given.fold:
        return
    for step, example in _near_steps(mode):
        coded = _rounded(table, mode, step, decisions).coded
        if distinct_count([*others, coded]) < NEARLY * distinct_count([*others, mode.coded]):
            continue
        if decisions.given.fold or len(coded) < 0.75 * len(mode.coded):
            question = f"The times in {mode.name!r}, such as {example!r}, lie near steps of {_spelled(step)}."
            choices: dict[str, object] = {"Round them to those steps": step, "Keep them as they are": "exact"}
            raise AmbiguousInputError(f"{question} Should they be rounded?", "time_step", choices)
        return


def _near_steps(mode: Column) -> Iterator[tuple[TimeStep, str]]:
    """The steps that nearly all times lie near, the longest first, each with a time that is not on it."""
    texts = mode.coded.texts
    if len(texts) < _FEWEST:
        return
    tried = [texts[place] for place in np.random.default_rng(0).integers(len(texts), size=_TRIED).tolist()]
    clocks = np.array([stamp_time_of_day(text) for text in tried], float)
    for step, seconds in _SECONDS.items():
        shifts = (clocks / seconds + 0.5) % 1 - 0.5
        if (np.abs(shifts) <= _NEAR).mean() >= NEARLY and np.nanmax(shifts) - np.nanmin(shifts) > 1e-9:
            yield step, tried[np.nanargmax(np.abs(shifts))]


def _rounded(table: Table, column: Column, step: TimeStep, decisions: Decisions) -> Column:
    coded = column.coded.filled_down() if decisions.given.blank_labels == "above" else column.coded
    found = stamps(coded.texts, lambda code: table.quote(column, coded.first_row(code)), decisions)
    if found is None:
        return column
    if step == "day":
        texts = time_texts(found.wall.astype("M8[D]"))
    else:
        half = np.timedelta64(500 * _SECONDS[step], "ms")
        texts = (found.wall + half).astype(f"M8[{_SECONDS[step]}s]").astype("M8[s]").astype(str)
        texts = texts if found.offsets is None else np.strings.add(texts, offset_texts(found.offsets))
    return replace(column, cells=pa.array(texts).dictionary_encode().take(coded.codes))


def _spelled(step: TimeStep) -> str:
    return step.replace("-", " ") if "-" in step else f"one {step}"
