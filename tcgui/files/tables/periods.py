"""Labels that name a part of a year: `2024Q1`, `H2 2024`, `2024-W07`, `Jan-24`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date

import numpy as np

from tcgui.data.axis import Axis
from tcgui.data.cells import Integers
from tcgui.files.tables.dates import full_year
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.time_words import month_number
from tcgui.files.tables.timeline import with_gaps

_PERIODS = [
    re.compile(r"(?ai)(?:fy ?)?(?P<year>\d{4})[-/ ]?(?P<kind>[qhwm])(?P<part>\d\d?)"),
    re.compile(r"(?ai)(?P<kind>[qhwm])(?P<part>\d\d?)[-/ ]+(?:fy ?)?(?P<year>\d{4})"),
]
_PARTS_OF_A_YEAR = {"h": 2, "q": 4, "m": 12}
_SHORT_MONTH = re.compile(r"(\w+\.?)[-/ ]'?([0-9]{2})")


def period(text: str) -> float | None:
    """A number that sorts the periods of one kind."""
    found = _matched(text)
    return found and 100.0 * int(found["year"]) + int(found["part"])


def with_period_gaps(axis: Axis, decisions: Decisions) -> tuple[Axis, Integers]:
    """An axis of sorted periods with those that have no rows, and where each index went."""
    unchanged = axis, np.arange(axis.size)
    periods = [found for found in map(_matched, axis.texts.tolist()) if found]
    if len(periods) < axis.size or len({found["kind"].lower() for found in periods}) > 1:
        return unchanged
    ticks = [tick for tick in map(_tick, periods) if tick is not None]
    if len(set(ticks)) < axis.size:
        return unchanged
    grid, positions = with_gaps(Axis(axis.name, axis.size, np.array(ticks)), decisions)
    model = min(periods, key=lambda found: int(found["part"]))
    labels = np.array([_spelled(tick, model) for tick in np.asarray(grid.labels).tolist()], object)
    labels[positions] = axis.texts
    return axis.spread(labels.astype(str), positions), positions


def short_months(texts: Sequence[str]) -> list[str] | None:
    """`2024-01` for a spreadsheet's `Jan-24`, if the labels step through months and so are no days."""
    months = []
    for text in texts:
        found = _SHORT_MONTH.fullmatch(text)
        if not found or not (month := month_number(found[1])):
            return None
        months.append(np.datetime64(f"{full_year(found[2])}-{month:02}"))
    steps = np.abs(np.diff(months).astype(int))
    are_firsts = all(text.endswith("01") for text in texts)
    if are_firsts or len(set(months)) < len(months) or 2 * np.count_nonzero(steps <= 3) <= len(steps):
        return None
    return [str(month) for month in months]


def _matched(text: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(text) for pattern in _PERIODS)), None)


def _tick(found: re.Match[str]) -> int | None:
    """Its place in an endless run of such periods, if the calendar has it."""
    year, part = int(found["year"]), int(found["part"])
    if parts := _PARTS_OF_A_YEAR.get(found["kind"].lower()):
        return year * parts + part - 1 if 1 <= part <= parts else None
    try:
        return date.fromisocalendar(year, part, 1).toordinal() // 7
    except ValueError:
        return None


def _spelled(tick: int, model: re.Match[str]) -> str:
    if parts := _PARTS_OF_A_YEAR.get(model["kind"].lower()):
        year, part = tick // parts, tick % parts + 1
    else:
        year, part, _ = date.fromordinal(7 * tick + 1).isocalendar()
    text, numbers = model.string, {"year": year, "part": part}
    for name in sorted(numbers, key=model.start, reverse=True):
        text = f"{text[: model.start(name)]}{numbers[name]:0{len(model[name])}}{text[model.end(name) :]}"
    return text
