"""What a column looks like, judged by its name and a sample of its cells."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from tcgui.data.cells import Floats
from tcgui.files.tables.column import Column, cleaned, words_of
from tcgui.files.tables.dates import is_date
from tcgui.files.tables.numbers import is_missing, is_numeric, number, plain_numbers

_IDENTIFIER_WORDS = frozenset({
    "id", "code", "zip", "postcode", "donor", "subject", "patient", "participant", "user", "item", "station",
    "sensor", "site", "store", "sample",
})  # fmt: skip
_MODE_NAMES = _IDENTIFIER_WORDS | {
    "year", "quarter", "month", "week", "weekday", "day", "hour", "date", "timestamp", "replicate", "i", "j",
    "k", "mode",
}  # fmt: skip
_COUNTER_NAME = re.compile(
    r"(?i)#|n[or]\.?|id|idx|index|unnamed: 0|(row|record|obs)[ _]?(id|no|number|names?)?"
)
_ZERO_PADDED = re.compile(r"0\d+")


def sampled_numbers(column: Column) -> Floats:
    """NaN where a cell is no number."""
    plain = plain_numbers(column.sample)
    if plain is None:
        plain = np.array([number(cleaned(text)) for text in column.sample.to_pylist()], float)
    # Only guesses are made of these, and their arithmetic must not overflow.
    return plain.clip(-1e300, 1e300)


def is_empty(column: Column) -> bool:
    return bool(np.isnan(sampled_numbers(column)).all()) and not _present_texts(column)


def holds_numbers(column: Column) -> bool:
    """At least half of its distinct texts are numbers."""
    plain = plain_numbers(column.sample)
    if plain is not None and not np.isnan(plain).all():
        return True
    texts = _present_texts(column)
    return 2 * sum(map(is_numeric, texts)) >= len(texts) > 0


def is_headed_by_label(column: Column) -> bool:
    """Its name is a number or a date, as in a wide table."""
    return is_numeric(column.name) or is_date(column.name)


def names_identifiers(name: str) -> bool:
    """As `mouse_id` and `station` do, whose labels are in no order."""
    return not _IDENTIFIER_WORDS.isdisjoint(words_of(name)[-1:])


def numbers_are_labels(column: Column) -> bool:
    """Whole numbers under a name such as `year` or `store_id`, or ones such as 007."""
    texts = column.sample.slice(0, 200)
    if pc.all(pc.utf8_is_digit(texts)).as_py() and any(map(_ZERO_PADDED.fullmatch, texts.to_pylist())):
        return True
    words = words_of(column.name)
    # `station 1` and `day 2` head the value columns of a wide table.
    is_numbered = bool(re.search(r"\d", column.name)) and words != ["mode"]
    if is_numbered or not words or not (words[-1] == "id" or (len(words) == 1 and words[0] in _MODE_NAMES)):
        return False
    numbers = sampled_numbers(column)
    return words[0] in ("date", "timestamp") or not (np.abs(numbers - numbers.round()) > 0).any()


def is_counter(column: Column, firsts: tuple[int, ...]) -> bool:
    """It numbers the rows. `firsts` are the rows at which a count may begin again."""
    sample = sampled_numbers(column)
    if not (sample == sample.round()).all() or len(np.unique(sample)) * len(firsts) < len(sample):
        return False
    if not column.is_named or _COUNTER_NAME.fullmatch(column.name):
        return True
    if not (np.diff(sample[:2]) == 1).all() and 1 not in firsts:
        return False
    numbers = plain_numbers(column.cells)
    return numbers is not None and all(
        run[0] in (0, 1) and (np.diff(run) == 1).all() for run in np.split(numbers, firsts[1:]) if len(run)
    )


def _present_texts(column: Column) -> list[str]:
    def present(texts: Sequence[str]) -> list[str]:
        return [text for text in map(cleaned, dict.fromkeys(texts)) if not is_missing(text)]

    return present(column.sample.to_pylist()) or present(column.coded.texts)[:1000]
