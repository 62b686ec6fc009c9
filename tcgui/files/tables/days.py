"""The day that a date's text names, which may hang on the other dates of its column."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date

import numpy as np

from tcgui.data.axis import time_texts
from tcgui.data.clock import Times
from tcgui.errors import AmbiguousInputError, InputError
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.time_words import MONTH_WORD, is_english, month_number

AS_TEXT = "With 'not-dates' for the option 'date_order', such labels stay text."
_ORDERS = {"day-first": (2, 1, 0), "month-first": (2, 0, 1), "year-first": (0, 1, 2)}
"""Where the year, the month and the day stand."""
_NOT_A_TIME = np.datetime64("NaT", "D")
_EARLIEST, _LATEST = 2030, 2040
"""Years from 1930 on, and up to 2040, are the likely ones."""
_LONGEST_PAUSE = 5


def is_day(text: str) -> bool:
    return any(not np.isnat(_day(text, order)) for order in _ORDERS)


def in_their_centuries(days: Times) -> Times:
    """Days whose years had two digits, and were put from 2000 on."""
    months = days.astype("M8[M]")
    years = months.astype(int) // 12 + 1970
    distinct = np.unique(years)
    runs = np.split(distinct, np.flatnonzero(np.diff(distinct) > _LONGEST_PAUSE) + 1)
    # A run of years is not cut in two, unless it fills the century.
    old = [year for run in runs if _is_old(run[0], run[-1]) for year in run]
    is_old = np.isin(years, old) if len(runs) > 1 or np.ptp(years) < 90 else years > _LATEST
    return np.asarray(months - 1200 * is_old + (days - months))


def _is_old(first: int, last: int) -> bool:
    return last == 2099 or (first >= _EARLIEST and last > _LATEST)


def days_of(texts: list[str], quote: Callable[[int], str], decisions: Decisions) -> Times:
    given = decisions.given.date_order
    orders = [given] if given else list(_ORDERS)
    readings = {order: np.array([_day(text, order) for text in texts]) for order in orders}
    valid = {order: days for order, days in readings.items() if not np.isnat(days).any()}
    if not valid:
        closest = min(readings.values(), key=lambda days: np.isnat(days).sum())
        kind = f"a {given} date" if given else "a date like the others"
        raise InputError(f"The label {quote(int(np.isnat(closest).argmax()))} is not {kind}. {AS_TEXT}")
    if (short := np.array([not re.search(r"\d{4}", text) for text in texts])).any():
        for days in valid.values():
            days[short] = in_their_centuries(days[short])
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
    years = days[short].astype("M8[Y]").astype(int) + 1970
    if ((years < 1970) | (years > _LATEST)).any():
        decisions.note(
            f"Years of two digits are read as {years.min()} to {years.max()}. Four digits are surer."
        )
    if not others and len(texts[0].split("-")[0]) != 4:
        decisions.guessed["date_order"] = order
    return days


def _day(text: str, order: str) -> np.datetime64:
    """`order` settles only what the text leaves open."""
    parts = re.findall(rf"\d+|{MONTH_WORD}", text.lower())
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
        elif named[0] and not is_english(parts[0]):
            return _NOT_A_TIME
        elif any(named):
            order = "month-first" if named[0] else "day-first"
        elif " " in text and "." not in text:
            return _NOT_A_TIME
        year, month, day = (parts[place] for place in _ORDERS[order])
    with suppress(ValueError):
        if len(year) in (2, 4) and len(day) <= 2 and (month.isalpha() or len(month) <= 2):
            return np.datetime64(
                date(int(year) + 2000 * (len(year) == 2), month_number(month) or int(month), int(day))
            )
    return _NOT_A_TIME
