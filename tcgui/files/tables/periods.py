"""Labels that name a part of a year: `2024Q1`, `H2 2024`, `2024-W07`, `Jan-24`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date

import numpy as np

from tcgui.data.axis import Axis
from tcgui.data.cells import Integers
from tcgui.files.tables.days import in_their_centuries
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.time_words import are_months, month_number
from tcgui.files.tables.timeline import with_gaps

_YEAR = r"(?:fy ?)?(?P<year>(?:1[89]|2[01])\d\d)"
_PART = r"(?P<kind>[qhwm])(?P<part>\d\d?)"
_PERIODS = [re.compile(rf"(?ai){_YEAR}[-/ ]?{_PART}"), re.compile(rf"(?ai){_PART}[-/ ]+{_YEAR}")]
_PARTS_OF_A_YEAR = {"h": 2, "q": 4, "m": 12}
_SHORT_MONTH = re.compile(r"(\w+\.?)(?:-| ?')([0-9]{2})")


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
    if len(set(ticks)) < axis.size or max(ticks) - min(ticks) >= 2 * axis.size:
        return unchanged
    grid, positions = with_gaps(Axis(axis.name, axis.size, np.array(ticks)), decisions)
    model = min(periods, key=lambda found: int(found["part"]))
    labels = np.array([_spelled(tick, model) for tick in np.asarray(grid.labels).tolist()], object)
    labels[positions] = axis.texts
    return axis.spread(labels.astype(str), positions), positions


def short_months(texts: Sequence[str]) -> list[str] | None:
    """`2024-01` for a spreadsheet's `Jan-24`, if the labels step through months and so are no days."""
    if not _SHORT_MONTH.fullmatch(texts[0]):
        return None
    parts = [found.groups() for found in map(_SHORT_MONTH.fullmatch, texts) if found]
    words = {word for word, _ in parts}
    if len(parts) < len(texts) or len(words) < 2 or not are_months(words):
        return None
    months, numbers = np.array([(month_number(word), int(digits)) for word, digits in parts]).T
    firsts = in_their_centuries((np.datetime64("2000-01") + 12 * numbers + months - 1).astype("M8[D]"))
    found = firsts.astype("M8[M]")
    if len(np.unique(found)) < len(found) or _could_be_days(found.astype(int), months, numbers):
        return None
    return list(found.astype(str).tolist())


def _could_be_days(ticks: Integers, months: Integers, numbers: Integers) -> bool:
    """`ticks` count the months, if the numbers are years."""
    if numbers.min() == 0 or numbers.max() > 31:
        return False
    if (numbers == 1).all() or (np.diff(np.sort(ticks)) <= 3).mean() < 0.75:
        return True
    # Twenty years of months are as many labels as most days of a year, and only their order tells.
    fill_the_days = 2 * len(ticks) > np.ptp(31 * months + numbers)
    return bool(fill_the_days and (np.abs(np.diff(ticks)) <= 3).mean() < 0.5)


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
