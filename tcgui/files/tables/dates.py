"""Dates and times as people spell them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tcgui.data.axis import coarsest
from tcgui.data.clock import Durations, Times, offset_durations
from tcgui.errors import InputError
from tcgui.files.tables.cells import Cells
from tcgui.files.tables.days import AS_TEXT, days_of, is_day
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.threads import converted
from tcgui.files.tables.time_words import MONTH_WORD, is_english, zone_offsets
from tcgui.progress import check_cancelled

_CLOCK = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))? ?(?P<half>[ap])?(?(half)\.?m\.?)"
)
_PART = rf"(?:\d{{1,4}}(?:st|nd|rd|th|er)?|{MONTH_WORD})"
_ZONE = r"z|(?:utc|gmt)(?:[-+]\d\d?(?::?\d\d)?)?|(?-i:MSK|MES?Z|[A-Z]{2,3}T)|[-+]\d\d(?::?\d\d)?"
_TIME_OF_DAY = re.compile(_CLOCK, re.IGNORECASE | re.ASCII)
_STAMP = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"(?P<date>{_PART}(?:(?: de |[-/., ]{{1,2}}){_PART}){{1,2}}?)"
    rf"(?:(?:t|,? +){_CLOCK} ?(?P<zone>{_ZONE})?)?",
    re.IGNORECASE | re.ASCII,
)
_UNITS = ("s", "ms", "us")


@dataclass(frozen=True, eq=False)
class Stamps:
    wall: Times
    offsets: Durations | None = None


def is_date(text: str) -> bool:
    found = _STAMP.fullmatch(text)
    return bool(found and is_day(found["date"]))


def time_of_day(text: str) -> float | None:
    """In seconds."""
    found = _TIME_OF_DAY.fullmatch(text)
    return found and _seconds(found)


def stamp_time_of_day(text: str) -> float | None:
    """In seconds, of a date with a time."""
    found = _STAMP.fullmatch(text)
    return found and _seconds(found)


def stamps(texts: Sequence[str], quote: Callable[[int], str], decisions: Decisions) -> Stamps | None:
    """The times that distinct texts spell, or None if they are other labels. `quote` places a text."""
    probe = [texts[place] for place in range(0, len(texts), len(texts) // 50 + 1)]
    if decisions.given.date_order == "not-dates" or sum(map(is_date, probe)) < 0.8 * len(probe):
        return None
    if "" in texts or _are_one_word(probe):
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
            raise InputError(f"The label {quote(place)} is not a date like the others. {AS_TEXT}")
        which.append(days.setdefault(found["date"], len(days)))
        seconds.append(clock)
        zones.append(found["zone"] or "")
    # A model's calendar has days such as 30 February, and its dates were text before the export too.
    if decisions.is_export and not all(map(is_date, days)):
        return None
    dates = days_of(list(days), lambda day: quote(which.index(day)), decisions)
    wall = coarsest(dates[which] + np.round(np.array(seconds) * 1e6).astype("m8[us]"), _UNITS)
    offsets = zone_offsets(set(zones))
    if len(offsets) == 1 and not offsets[zones[0]]:
        return Stamps(wall)
    if "" in offsets:
        raise InputError(f"The time {quote(zones.index(''))} has no offset from UTC, and others have one.")
    if unknown := next((zone for zone in zones if not offsets[zone]), None):
        decisions.note(f"The zone of {quote(zones.index(unknown))} is not known, so these times stay text.")
        return None
    return Stamps(wall, offset_durations(np.array([offsets[zone] for zone in zones])))


def _are_one_word(texts: list[str]) -> bool:
    """`Set 2001` and `Set 2002` could be Septembers in Italian, but then other months would come too."""
    words, _, years = zip(*(text.replace("-", " ").partition(" ") for text in texts), strict=True)
    is_foreign = len(set(words)) == 1 and words[0].isalpha() and not is_english(words[0])
    return is_foreign and all(map(str.isdecimal, years))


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
