"""Numbers as people and their spreadsheets spell them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tcgui.data.cells import Floats
from tcgui.files.tables.cells import Cells, chunks_of, listed_texts, text_bytes
from tcgui.files.tables.threads import converted, decoded

Mark: TypeAlias = Literal["point", "comma"]

TWO_WAY = r"^[^\d.,]*[1-9]\d{0,2}[.,]\d{3}[^\d.,eE]*$"
"""Such as 1,234, whose mark may be a decimal one or lie between thousands."""
SYMBOLS = "%$€£¥₹"

_MISSING = frozenset({
    "", "-", "--", "---", "–", "—", "−", ".", "..", "...", "…", ":", "?", "na", "n/a", "n.a.", "<na>", "nan",
    "-nan", "null", "none", "missing", "\\n", "#n/a", "#na", "#nv", "#div/0!", "#value!", "#ref!", "#num!",
    "#name?", "#null!",
})  # fmt: skip
_MISSING_CELLS = pa.array(sorted({*_MISSING, *map(str.upper, _MISSING), *map(str.title, _MISSING)}))
_BLANK, _NO_TEXT = pa.scalar(""), pa.scalar(None, pa.string())
_ROWS_PROBED = 200
_SPELLINGS = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}})(?:{decimal}\d*)?|{decimal}\d+)"
        r"(?:e[-+]?\d+)?",
        re.ASCII,
    )
    for mark, decimal, group in (("point", r"\.", "[, '’]"), ("comma", ",", "[. '’]"))
}
_TO_PYTHON = {"point": str.maketrans("", "", ", '’"), "comma": str.maketrans(",", ".", ". '’")}
_ONE_DIGIT = str.maketrans("23456789", "1" * 8)
_GROUPED = r"^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$"
_CENSORED = re.compile(r"([<>≤≥])=?\s*(.+)")


def is_missing(text: str) -> bool:
    return text.lower() in _MISSING


def censoring(text: str) -> tuple[bool, str] | None:
    """For `<0.5`: that the value lies below its limit, and the limit."""
    found = _CENSORED.fullmatch(text)
    return (found[1] in "<≤", found[2]) if found and number(found[2]) is not None else None


@lru_cache(maxsize=4096)
def is_numeric(text: str) -> bool:
    return number(text) is not None or censoring(text) is not None


def number(text: str, mark: Mark = "point") -> float | None:
    """`mark` settles only what could be read either way."""
    plain = _plain(text)
    if plain.lstrip("+-") in ("inf", "infinity", "∞"):
        return np.inf
    for candidate in (mark, "comma" if mark == "point" else "point"):
        if _SPELLINGS[candidate].fullmatch(plain):
            return float(plain.translate(_TO_PYTHON[candidate]))
    return None


def evident_marks(texts: Sequence[str]) -> set[Mark]:
    """The decimal marks without which some text would be no number."""
    marks: set[Mark] = set()
    # Which digits a number has does not matter here, and without them few texts differ.
    for plain in map(_plain, set("\0".join(texts).translate(_ONE_DIGIT).split("\0"))):
        point, comma = (bool(_SPELLINGS[mark].fullmatch(plain)) for mark in ("point", "comma"))
        if point != comma:
            marks.add("point" if point else "comma")
    return marks


def plain_numbers(cells: Cells, mark: Mark = "point", out: Floats | None = None) -> Floats | None:
    """The whole column at Arrow's speed, if it has only numbers without symbols and words for none."""
    numbers = np.empty(len(cells)) if out is None else out
    if pa.types.is_dictionary(cells.type):
        listed = plain_numbers(listed_texts(cells), mark)
        return None if listed is None else decoded(cells, listed, numbers)
    try:
        return converted(cells, lambda run: _floats(run, mark), numbers)
    except pa.ArrowInvalid:
        return None


def _floats(cells: Cells, mark: Mark) -> Cells:
    if not pa.types.is_string(cells.type):
        return cells.cast(pa.float64(), safe=False)
    # The ways to find the missing values, quickest first.
    for find in (partial(pc.equal, cells, _BLANK), partial(pc.is_in, cells, _MISSING_CELLS)):
        with suppress(pa.ArrowInvalid):
            bare = _with_decimal_points(_without(cells, find()), mark)
            # A cast that fails is slow, so it is tried on a few first.
            if len(bare) > 10 * _ROWS_PROBED:
                bare[:_ROWS_PROBED].cast(pa.float64())
            return bare.cast(pa.float64())
    cells = pc.ascii_trim_whitespace(cells)
    cells = _with_decimal_points(_without(cells, pc.is_in(pc.ascii_lower(cells), _MISSING_CELLS)), mark)
    if pc.any(has_group := pc.match_substring(cells, ",")).as_py():
        if not pc.match_substring_regex(cells, _GROUPED).equals(has_group):
            raise pa.ArrowInvalid("A mark between thousands is out of place.")
        cells = pc.replace_substring(cells, ",", "")
    return cells.cast(pa.float64())


def _without(cells: Cells, missing: Cells) -> Cells:
    return pc.if_else(missing, _NO_TEXT, cells) if pc.any(missing).as_py() else cells


def _with_decimal_points(cells: Cells, mark: Mark) -> Cells:
    """Where the mark is a comma, commas and points change places."""
    if mark == "point" or not len(cells):
        return cells
    whole = pa.concat_arrays(chunks_of(cells))
    (data,), (valid, offsets, _) = text_bytes(whole), whole.buffers()
    is_mark = (data == ord(",")) | (data == ord("."))
    swapped = data ^ (is_mark * np.uint8(ord(",") ^ ord(".")))
    return pa.StringArray.from_buffers(len(whole), offsets, pa.py_buffer(swapped), valid)


def _plain(text: str) -> str:
    """With no currency or per cent sign, and any minus in front."""
    if not text.isascii():
        # Full-width digits are digits, but 10² is not 102.
        wide = (c if c in "⁰¹²³⁴⁵⁶⁷⁸⁹" else unicodedata.normalize("NFKC", c) for c in text)
        text = "".join(wide).replace("−", "-").replace("–", "-")
    text = text.lower().strip(SYMBOLS + " ")
    if text[:1] == "(" and text[-1:] == ")":
        return "-" + text[1:-1].strip(SYMBOLS + " ")
    if text[-1:] == "-":
        return "-" + text[:-1]
    return "-" + text[1:].lstrip(SYMBOLS) if text[:1] == "-" else text
