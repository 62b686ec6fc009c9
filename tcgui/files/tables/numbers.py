"""Numbers as people and their spreadsheets spell them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tcgui.data.cells import Floats
from tcgui.files.tables.coded import Cells
from tcgui.files.tables.column import joined
from tcgui.files.tables.threads import converted, gathered

Mark: TypeAlias = Literal["point", "comma"]

TWO_WAY = r"^[^\d.,]*[1-9]\d{0,2}[.,]\d{3}[^\d.,eE]*$"
"""Such as 1,234, whose mark may be a decimal one or lie between thousands."""
SYMBOLS = "%$€£¥₹"

_MISSING = frozenset({
    "", "-", "--", "---", "–", "—", "−", ".", "..", "...", "…", ":", "?", "na", "n/a", "n.a.", "<na>", "nan",
    "-nan", "null", "none", "missing", "\\n", "#n/a", "#na", "#nv", "#div/0!", "#value!", "#ref!", "#num!",
    "#name?", "#null!",
})  # fmt: skip
_MISSING_CELLS = pa.array(sorted(_MISSING))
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
    for plain in map(_plain, texts):
        point, comma = (bool(_SPELLINGS[mark].fullmatch(plain)) for mark in ("point", "comma"))
        if point != comma:
            marks.add("point" if point else "comma")
    return marks


def plain_numbers(cells: Cells, mark: Mark = "point", out: Floats | None = None) -> Floats | None:
    """The whole column at Arrow's speed, if it has only numbers without symbols and words for none."""
    numbers = np.empty(len(cells)) if out is None else out
    if pa.types.is_dictionary(cells.type):
        whole = joined(cells)
        distinct = plain_numbers(whole.dictionary, mark)
        return None if distinct is None else gathered(distinct, whole.indices.to_numpy(), numbers)
    try:
        return converted(cells, lambda run: _floats(run, mark), numbers)
    except pa.ArrowInvalid:
        return None


def _floats(cells: Cells, mark: Mark) -> Cells:
    if not pa.types.is_string(cells.type):
        return cells.cast(pa.float64(), safe=False)
    if mark == "point":
        with suppress(pa.ArrowInvalid):
            filled = pc.not_equal(cells, _BLANK)
            bare = cells if pc.all(filled).as_py() else pc.if_else(filled, cells, _NO_TEXT)
            # A cast that fails is slow, so it is tried on a few first.
            bare[:_ROWS_PROBED].cast(pa.float64())
            return bare.cast(pa.float64())
    cells = pc.ascii_trim_whitespace(cells)
    cells = pc.if_else(pc.is_in(pc.ascii_lower(cells), _MISSING_CELLS), _NO_TEXT, cells)
    group, decimal = ",." if mark == "point" else ".,"
    if pc.any(has_group := pc.match_substring(cells, group)).as_py():
        is_grouped = pc.match_substring_regex(
            cells, rf"^-?[1-9]\d{{0,2}}([{group}]\d{{3}})+([{decimal}]\d*)?$"
        )
        if not is_grouped.equals(has_group):
            raise pa.ArrowInvalid("A mark between thousands is out of place.")
        cells = pc.replace_substring(cells, group, "")
    return (cells if mark == "point" else pc.replace_substring(cells, ",", ".")).cast(pa.float64())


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
