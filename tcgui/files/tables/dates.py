"""Dates and times as people spell them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tcgui.data.axis import coarsest, time_texts
from tcgui.data.clock import Durations, Times, offset_durations
from tcgui.errors import AmbiguousInputError, InputError
from tcgui.files.tables.cells import Cells
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.threads import converted
from tcgui.files.tables.time_words import month_number, zone_offsets
from tcgui.progress import check_cancelled

_CLOCK = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))? ?(?P<half>[ap])?(?(half)\.?m\.?)"
)
_WORD = r"[a-zäçéûÄÇÉÛ]{3,10}"
_PART = rf"(?:\d{{1,4}}(?:st|nd|rd|th)?|{_WORD})"
_TIME_OF_DAY = re.compile(_CLOCK, re.IGNORECASE | re.ASCII)
_STAMP = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<date>{_PART}(?:[-/., ]{{1,2}}{_PART}){{1,2}}?)"
    rf"(?:(?:t|,? +){_CLOCK} ?(?P<zone>z|utc|gmt|(?-i:MSK|MES?Z|[A-Z]{{2,3}}T)|[-+]\d\d(?::?\d\d)?)?)?",
    re.IGNORECASE | re.ASCII,
)
_ORDERS = {"day-first": (2, 1, 0), "month-first": (2, 0, 1), "year-first": (0, 1, 2)}
"""Where the year, the month and the day stand."""
_UNITS = ("s", "ms", "us")
_NOT_A_TIME = np.datetime64("NaT", "D")


@dataclass(frozen=True, eq=False)
class Stamps:
    wall: Times
    offsets: Durations | None = None


def is_date(text: str) -> bool:
    found = _STAMP.fullmatch(text)
    return bool(found and any(not np.isnat(_day(found["date"], order)) for order in _ORDERS))


def time_of_day(text: str) -> float | None:
    """In seconds."""
    found = _TIME_OF_DAY.fullmatch(text)
    return found and _seconds(found)


def stamp_time_of_day(text: str) -> float | None:
    """In seconds, of a date with a time."""
    found = _STAMP.fullmatch(text)
    return found and _seconds(found)


def full_year(digits: str) -> int:
    return int(digits) + (0 if len(digits) == 4 else 2000 if int(digits) < 69 else 1900)


def stamps(texts: Sequence[str], quote: Callable[[int], str], decisions: Decisions) -> Stamps | None:
    """The times that distinct texts spell, or None if they are other labels. `quote` places a text."""
    probe = [texts[place] for place in range(0, len(texts), len(texts) // 50 + 1)]
    if sum(map(is_date, probe)) < 0.8 * len(probe) or "" in texts:
        return None
    if found_at_once := _iso_stamps(pa.array(texts), probe):
        return found_at_once
    days: dict[str, int] = {}
    which, seconds, zones = [], [], []
    for place, text in enumerate(texts):
        if place % 4096 == 0:
            check_cancelled()
        found = _STAMP.fullmatch(text)
        if found is None or (clock := _seconds(found)) is None:
            raise InputError(f"The label {quote(place)} is not a date like the others.")
        which.append(days.setdefault(found["date"], len(days)))
        seconds.append(clock)
        zones.append(found["zone"] or "")
    # A model's calendar has days such as 30 February, and its dates were text before the export too.
    if decisions.is_export and not all(map(is_date, days)):
        return None
    dates = _days(list(days), lambda day: quote(which.index(day)), decisions)
    wall = coarsest(dates[which] + np.round(np.array(seconds) * 1e6).astype("m8[us]"), _UNITS)
    offsets = zone_offsets(set(zones))
    if len(offsets) == 1 and not offsets[zones[0]]:
        return Stamps(wall)
    zones = [offsets[zone] for zone in zones]
    if not all(zones):
        raise InputError(f"The time {quote(zones.index(''))} has no offset from UTC, unlike others.")
    return Stamps(wall, offset_durations(np.array(zones)))


def _iso_stamps(cells: Cells, probe: list[str]) -> Stamps | None:
    """At Arrow's speed, if all are ISO 8601 and have one offset or none."""
    first = _STAMP.fullmatch(probe[0])
    zone, offsets = first["zone"] if first else None, None
    if zone:
        if not pc.all(pc.ends_with(cells, zone)).as_py():
            return None
        if offset := zone_offsets({zone})[zone]:
            offsets = offset_durations(np.array([offset])).repeat(len(cells))

    def times(run: Cells, unit: str) -> Cells:
        bare = pc.ascii_rtrim(pc.utf8_slice_codeunits(run, 0, -len(zone)), " ") if zone else run
        return bare.cast(pa.timestamp(unit))

    for unit in ("s", "ns"):
        with suppress(pa.ArrowInvalid):
            # A cast that fails is slow, so it is tried on a few first.
            times(pa.array(probe), unit)
            wall = converted(cells, partial(times, unit=unit), np.empty(len(cells), f"M8[{unit}]"))
            return Stamps(coarsest(wall, _UNITS), offsets)
    return None


def _seconds(found: re.Match[str]) -> float | None:
    hour, minute = int(found["hour"] or 0), int(found["minute"] or 0)
    second = float((found["second"] or "0").replace(",", "."))
    if found["half"] and hour <= 12:
        hour = hour % 12 + 12 * (found["half"].lower() == "p")
    total = 3600 * hour + 60 * minute + second
    return total if minute < 60 and second < 61 and total <= 86400 else None


def _days(texts: list[str], quote: Callable[[int], str], decisions: Decisions) -> Times:
    given = decisions.given.date_order
    orders = [given] if given else list(_ORDERS)
    readings = {order: np.array([_day(text, order) for text in texts]) for order in orders}
    valid = {order: days for order, days in readings.items() if not np.isnat(days).any()}
    if not valid:
        closest = min(readings.values(), key=lambda days: np.isnat(days).sum())
        kind = f"a {given} date" if given else "a date like the others"
        raise InputError(f"The label {quote(int(np.isnat(closest).argmax()))} is not {kind}.")
    # 31/01/24 is seldom 24 January 2031: that reading counts only where it brings the dates closer together.
    spans = {order: np.ptp(days) for order, days in valid.items()}
    if "year-first" in valid and any(spans[o] <= spans["year-first"] for o in valid if o != "year-first"):
        del valid["year-first"]
    (order, days), *others = valid.items()
    differing = np.any([other != days for _, other in others], axis=0)
    if differing.any():
        day = int(differing.argmax())
        choices: dict[str, object] = {
            f"{name.replace('-', ' ').capitalize()}: {time_texts(other[[day]])[0]}": name
            for name, other in valid.items()
        }
        raise AmbiguousInputError(
            f"Does the day or the month come first in {quote(day)}?", "date_order", choices
        )
    if not others and len(texts[0].split("-")[0]) != 4:
        decisions.guessed["date_order"] = order
    return days


def _day(text: str, order: str) -> np.datetime64:
    """`order` settles only what the text leaves open."""
    parts = re.findall(rf"\d+|{_WORD}", text.lower())
    named = [part.isalpha() for part in parts]
    if len(parts) == 2:
        # A month of a year. 2024.10 is a number, and Mar 10 may be a day.
        year, month = sorted(parts, key=lambda part: not (part.isdigit() and len(part) == 4))
        if not re.fullmatch(r"(1[5-9]|2[01])\d\d", year) or not (any(named) or re.search("[-/]", text)):
            return _NOT_A_TIME
        day = "1"
    else:
        if len(parts[0]) == 4 and not named[0]:
            order = "year-first"
        elif any(named):
            order = "month-first" if named[0] else "day-first"
        elif " " in text and "." not in text:
            return _NOT_A_TIME
        year, month, day = (parts[place] for place in _ORDERS[order])
    with suppress(ValueError):
        if len(year) in (2, 4) and len(day) <= 2 and (month.isalpha() or len(month) <= 2):
            return np.datetime64(date(full_year(year), month_number(month) or int(month), int(day)))
    return _NOT_A_TIME
