"""The axis that a column's labels make. Numbers and dates sort as such, and text stays as it was typed."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tcgui.data.axis import Axis, time_texts
from tcgui.data.cells import Floats, Integers
from tcgui.data.clock import WEEKDAYS
from tcgui.files.tables.cells import as_text
from tcgui.files.tables.column import words_of
from tcgui.files.tables.dates import is_date, stamps, time_of_day
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.numbers import Mark, number
from tcgui.files.tables.periods import period, short_months, with_period_gaps
from tcgui.files.tables.profile import names_identifiers
from tcgui.files.tables.time_words import are_months, month_number
from tcgui.files.tables.timeline import time_axis, with_gaps

_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})(\.0)?")
_BARE = re.compile(r"[-+]?[0-9]+([.,][0-9]+)?")
_MANY = 100
_SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "s")


def axis_of(
    name: str, texts: Sequence[str], mark: Mark, quote: Callable[[int], str], decisions: Decisions
) -> tuple[Axis, Integers]:
    """The axis of distinct texts, and the index on it of each. `quote` places a text in the file."""
    axis, places = _sorted_axis(name, texts, mark, quote, decisions)
    backwards = np.arange(axis.size)[::-1]
    # An export lists a mode in its own order, and latitudes or wavelengths often run down.
    if decisions.is_export and np.array_equal(places, backwards):
        return axis.take(backwards), backwards[::-1]
    return axis, places


def _sorted_axis(
    name: str, texts: Sequence[str], mark: Mark, quote: Callable[[int], str], decisions: Decisions
) -> tuple[Axis, Integers]:
    texts = spelled_as_dates(name, texts, mark, decisions)
    if found := stamps(texts, quote, decisions):
        return time_axis(name, found, decisions)
    labels = typed_labels(texts, mark)
    ranks = labels if labels.dtype.kind != "U" else _ranks(texts, mark)
    if ranks is None:
        return Axis(name, len(labels), labels), np.arange(len(labels))
    order = np.argsort(ranks, kind="stable")
    axis = Axis(name, len(labels), labels[order], ordered=not names_identifiers(name))
    positions: Integers = np.arange(len(labels))
    if words_of(name) == ["year"] and labels.dtype.kind == "i":
        axis, positions = with_gaps(axis, decisions)
    elif axis.ordered and period(texts[0]):
        axis, positions = with_period_gaps(axis, decisions)
    places = np.empty_like(positions)
    places[order] = positions
    return axis, places


def spelled_as_dates(name: str, texts: Sequence[str], mark: Mark, decisions: Decisions) -> Sequence[str]:
    """Some labels are dates only by the name of their column, or taken together."""
    if decisions.given.date_order == "not-dates":
        return texts
    words = words_of(name)
    if {"date", "datum", "datetime", "timestamp"} & set(words) or (
        words == ["time"] and _are_day_fractions(texts)
    ):
        texts = _numbers_as_dates(name, texts, mark, decisions)
    is_timed = decisions.given.fold or decisions.given.time_step not in (None, "exact")
    if is_timed and {"time", "timestamp", "datetime", "epoch", "ts"} & set(words):
        texts = _unix_times(name, texts, decisions)
    if not (decisions.is_export or names_identifiers(name)) and (months := short_months(texts)):
        decisions.note(f"The labels of {name!r} are read as months, such as {texts[0]!r} as {months[0]}.")
        return months
    return texts


def usual_name(headers: Sequence[str], otherwise: str) -> str:
    """For the mode that headers make."""
    if all(header.isdecimal() and 1800 <= int(header) <= 2100 for header in headers):
        return "year"
    return "date" if all(map(is_date, headers)) or short_months(headers) else otherwise


def typed_labels(texts: Sequence[str], mark: Mark) -> NDArray[Any]:
    """Numbers where they would be shown as they were typed, and otherwise the texts."""
    if (whole := _plain_whole_numbers(texts)) is not None:
        return whole
    texts = list(texts)
    if mark == "comma" and all(map(_BARE.fullmatch, texts)):
        pointed = [text.replace(",", ".") for text in texts]
        texts = pointed if len(set(pointed)) == len(texts) else texts
    if all(map(_WHOLE.fullmatch, texts)):
        whole = np.array([int(text.removesuffix(".0")) for text in texts])
        if len(np.unique(whole)) == len(whole):
            return whole
    with suppress(ValueError):
        numbers = np.array([float(text) for text in texts])
        if np.isfinite(numbers).all() and Axis("", len(texts), numbers).texts.tolist() == list(texts):
            return numbers
    return np.array(texts, str)


def _plain_whole_numbers(texts: Sequence[str]) -> Integers | None:
    """At Arrow's speed, for a mode with very many."""
    if len(texts) > _MANY and all(map(_WHOLE.fullmatch, texts[:_MANY])):
        with suppress(pa.ArrowInvalid):
            numbers = (cells := pa.array(texts)).cast(pa.int64())
            if as_text(numbers).equals(cells) and pc.max(pc.abs_checked(numbers)).as_py() < 10**18:
                return np.asarray(numbers)
    return None


def _ranks(texts: Sequence[str], mark: Mark) -> Floats | None:
    """The order of labels that are all numbers, times of day, periods of a year, months or weekdays."""
    weekdays = {name[:n].lower(): rank for rank, name in enumerate(WEEKDAYS) for n in (3, len(name))}
    readers: list[Callable[[str], float | None]] = [lambda text: number(text, mark), time_of_day, period]
    if month_number(texts[0]) and are_months(texts):
        readers.append(month_number)
    readers.append(weekdays.get)
    for reader in readers:
        if reader(texts[0].lower()) is not None:
            ranks = np.array([reader(text.lower()) for text in texts], float)
            if not np.isnan(ranks).any():
                return ranks
    return None


def _are_day_fractions(texts: Sequence[str]) -> bool:
    """Some are not whole, and all lie within the years from 2000 to 2036, counted in days."""
    if number(texts[0]) is None:
        return False
    days = np.array([number(text) for text in texts[:1000]], float)
    return bool(((days > 36_525) & (days < 50_000)).all() and (days % 1).any())


def _numbers_as_dates(name: str, texts: Sequence[str], mark: Mark, decisions: Decisions) -> Sequence[str]:
    """In a column named as dates, 20240131 is one, and so is a spreadsheet's count of days."""
    if all(re.fullmatch(r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d", text) for text in texts):
        return [f"{text[:4]}-{text[4:6]}-{text[6:]}" for text in texts]
    if all(map(_BARE.fullmatch, texts)):
        days = np.array([number(text, mark) for text in texts], float)
        if ((days > 25_000) & (days < 60_000)).all():
            decisions.note(f"The numbers in column {name!r} are read as a spreadsheet's dates.")
            return list(time_texts(_SPREADSHEET_EPOCH + np.round(days * 86400).astype("m8[s]")).tolist())
    return texts


def _unix_times(name: str, texts: Sequence[str], decisions: Decisions) -> Sequence[str]:
    for digits, unit in ((10, "s"), (13, "ms")):
        if all(len(text) == digits and text.isdecimal() for text in texts):
            decisions.note(f"The numbers in column {name!r} are read as Unix times, in UTC.")
            return list(time_texts(np.array([int(text) for text in texts]).astype(f"M8[{unit}]")).tolist())
    return texts
