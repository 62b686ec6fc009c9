"""One column of a table. Work is done on its distinct texts, which are few even when its rows are many."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tcgui.data.cells import Flags, Integers
from tcgui.files.tables.cells import Cells, as_text, flags, joined, listed_texts, text_bytes
from tcgui.files.tables.coded import MOST_PYTHON_TEXTS, ArrowTexts, Coded, narrowed
from tcgui.files.tables.threads import CELLS_AT_ONCE, decoded, each_of, in_runs, thread_count
from tcgui.progress import check_cancelled, spans

_RUNS, _RUN = 10, 100
_ROWS_ENCODED = 1 << 22
"""Each run finds its distinct texts afresh, so the runs are long."""
_PLAIN_PUNCTUATION = str.maketrans("‘’“”–—‐−", "''\"\"----")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: Cells
    """Text as it was typed, or numbers where the format stores them as such."""
    unit: str = ""
    is_named: bool = True
    is_cut: bool = False
    """Rows were taken out, so coded cells may list texts that none of them uses."""
    is_mode: bool = False
    """It names each row's file, sheet or group of columns: its numbers are no measurements."""

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def holds_text(self) -> bool:
        return bool(pa.types.is_string(self.cells.type)) or self.is_coded

    @property
    def is_coded(self) -> bool:
        return bool(pa.types.is_dictionary(self.cells.type))

    @cached_property
    def coded(self) -> Coded:
        check_cancelled()
        codes: Integers
        if self.holds_text and not self.is_coded and _is_rising(self.cells):
            # A long series has a time of its own on every row, and hashing them would be most of the work.
            distinct, codes = self.cells, np.arange(len(self), dtype=np.int32)
        else:
            distinct, codes = _shared_codes(self.cells if self.is_coded else _encoded(self.cells))
        check_cancelled()
        is_long = len(distinct) > MOST_PYTHON_TEXTS
        typed = Coded(ArrowTexts(distinct) if is_long else distinct.to_pylist(), codes)
        typed = typed.at(slice(None)) if self.is_coded and self.is_cut else typed
        return typed if _is_clean(distinct) else typed.respelled([cleaned(text) for text in typed.texts])

    @cached_property
    def sample(self) -> Cells:
        """The texts of rows from all over the column."""
        if len(self) <= _RUNS * _RUN:
            return as_text(self.cells)
        # A period in the data cannot hide from runs of rows, and they are cheap to cut from many chunks.
        rows = _sampled_rows(len(self))
        if len(self) < CELLS_AT_ONCE // 10:
            return joined(as_text(self.cells.take(rows)))
        return pa.concat_arrays(
            [joined(as_text(self.cells.slice(row, _RUN))) for row in rows[::_RUN].to_pylist()]
        )

    def start(self, rows: int) -> Column:
        return self if len(self) <= rows else replace(self, cells=self.cells.slice(0, rows), is_cut=True)

    def holds(self, text: str) -> Flags:
        """The rows with this text."""
        if self.is_coded:
            coded = self.coded
            return np.asarray(
                coded.codes == coded.texts.index(text) if text in coded.texts else np.zeros(len(self), bool)
            )
        if self.holds_text:
            return flags(pc.equal(pc.ascii_trim_whitespace(self.cells), text))
        return flags(self.cells.is_null()) & (text == "")

    def text(self, row: int) -> str:
        return cleaned(as_text(self.cells.slice(row, 1))[0].as_py())


@lru_cache(maxsize=1)
def _sampled_rows(length: int) -> Cells:
    starts = np.linspace(0, length - _RUN, _RUNS).astype(int)
    return pa.array(np.add.outer(starts, np.arange(_RUN)).ravel())


def _encoded(cells: Cells) -> Cells:
    length = min(max(-(-len(cells) // thread_count()), CELLS_AT_ONCE), _ROWS_ENCODED)
    runs = [cells[rows] for rows in spans(len(cells), length)] or [cells]
    return pa.chunked_array(each_of(lambda run: joined(pc.dictionary_encode(run, "encode")), runs))


def _shared_codes(cells: Cells) -> tuple[Cells, Integers]:
    """The distinct texts of chunks that each have codes of their own, and a code for each row."""
    listed = as_text(joined(listed_texts(cells))).dictionary_encode()
    return listed.dictionary, decoded(cells, narrowed(listed.indices.to_numpy()))


def _is_rising(cells: Cells) -> bool:
    def rises(rows: slice) -> bool:
        run = cells[rows.start : rows.stop + 1]
        return bool(pc.all(pc.less(run[:-1], run[1:])).as_py())

    return rises(slice(0, 100)) and all(in_runs(rises, len(cells)))


def _is_clean(texts: Cells) -> bool:
    def is_clean(rows: slice) -> bool:
        run = texts[rows]
        if any(part.min(initial=32) < 32 or part.max(initial=0) > 126 for part in text_bytes(run)):
            return False
        return not pc.any(pc.or_(pc.starts_with(run, " "), pc.ends_with(run, " "))).as_py()

    return all(in_runs(is_clean, len(texts)))


def cleaned(text: str) -> str:
    """Without the differences that cannot be seen."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\xa0", " ").strip("\ufeff\u200b")
    return text.strip(" \t\r\n\0\u2009\u202f\u3000")


def loosely(text: str) -> str:
    """What spellings of one label have in common, whatever their letter case and typography."""
    plain = text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_PLAIN_PUNCTUATION)
    plain = " ".join(plain.casefold().split())
    return plain.removesuffix(".0" if plain[:1].isdigit() else ".") or plain


def differ_loosely(texts: Sequence[str]) -> bool:
    """No two of these distinct texts are spellings of one label."""
    cells = pa.array(texts)
    is_odd = pc.or_(pc.ends_with(cells, "."), pc.ends_with(cells, ".0"))
    if not _is_clean(cells) or pc.any(pc.or_(is_odd, pc.match_substring(cells, "  "))).as_py():
        return len(set(map(loosely, texts))) == len(texts)
    lower = pc.ascii_lower(cells)
    return lower.equals(cells) or pc.ascii_upper(cells).equals(cells) or len(pc.unique(lower)) == len(texts)


def words_of(name: str) -> list[str]:
    """`stationID` and `Station_id` both give `station` and `id`."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def distinct_names(
    names: Sequence[str], taken: Sequence[str] = (), spelling: Callable[[str], str] = str
) -> list[str]:
    """A name that is taken, or comes again, is numbered. Names are compared in `spelling`."""
    used, found = set(map(spelling, taken)), []
    for name in names:
        free, number = name, 1
        while spelling(free) in used:
            number += 1
            free = f"{name} #{number}"
        used.add(spelling(free))
        found.append(free)
    return found
