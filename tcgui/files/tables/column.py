"""One column of a table. Work is done on its distinct texts, which are few even when its rows are many."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tcgui.data.cells import Flags
from tcgui.files.tables.coded import MOST_PYTHON_TEXTS, ArrowTexts, Cells, Coded
from tcgui.files.tables.threads import in_runs
from tcgui.progress import check_cancelled

_SAMPLE_SIZE = 1000
_ROWS_ENCODED = 1 << 21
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
        if self.holds_text and not self.is_coded and _is_rising(self.cells):
            # A long series has a time of its own on every row, and hashing them would be most of the work.
            distinct, codes = self.cells, np.arange(len(self), dtype=np.int32)
        else:
            whole = joined(self.cells if self.is_coded else _encoded(self.cells))
            distinct, codes = as_text(whole.dictionary), whole.indices.to_numpy()
        check_cancelled()
        is_long = len(distinct) > MOST_PYTHON_TEXTS
        typed = Coded(ArrowTexts(distinct) if is_long else distinct.to_pylist(), codes)
        typed = typed.at(slice(None)) if self.is_coded and self.is_cut else typed
        if is_long and self.holds_text and _is_clean(distinct):
            return typed
        return typed.respelled([cleaned(text) for text in typed.texts])

    @cached_property
    def sample(self) -> Cells:
        """The texts of rows from all over the column."""
        if len(self) <= _SAMPLE_SIZE:
            return as_text(self.cells)
        # Runs of rows are cheap to cut from chunks, and a period in the data cannot hide from them.
        starts = np.linspace(0, len(self) - 100, _SAMPLE_SIZE // 100).astype(int)
        return pa.concat_arrays([joined(as_text(self.cells.slice(start, 100))) for start in starts])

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


def _encoded(cells: Cells) -> Cells:
    runs = in_runs(
        lambda rows: joined(pc.dictionary_encode(cells[rows], "encode")), len(cells), _ROWS_ENCODED
    )
    return pa.chunked_array(runs)


def _is_rising(cells: Cells) -> bool:
    def rises(rows: slice) -> bool:
        run = cells[rows.start : rows.stop + 1]
        return bool(pc.all(pc.less(run[:-1], run[1:])).as_py())

    return rises(slice(0, 100)) and all(in_runs(rises, len(cells)))


def _is_clean(texts: Cells) -> bool:
    def is_clean(rows: slice) -> bool:
        is_padded = pc.or_(pc.starts_with(texts[rows], " "), pc.ends_with(texts[rows], " "))
        return bool(pc.all(pc.and_not(pc.ascii_is_printable(texts[rows]), is_padded)).as_py())

    return all(in_runs(is_clean, len(texts)))


def joined(cells: Cells) -> Cells:
    if not isinstance(cells, pa.ChunkedArray):
        return cells
    return cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()


def chained(parts: Sequence[Cells | None], lengths: Sequence[int]) -> Cells:
    """One after another, blank where there is none, and as text unless all are numbers of one type."""
    kind, *others = {part.type for part in parts if part is not None}
    pieces = [
        pa.nulls(n, kind) if part is None else joined(part) for part, n in zip(parts, lengths, strict=True)
    ]
    is_typed = not (others or pa.types.is_string(kind) or pa.types.is_dictionary(kind))
    return pa.chunked_array(pieces if is_typed else map(as_text, pieces))


def as_text(cells: Cells) -> Cells:
    texts = cells.cast(pa.string())
    return texts.fill_null("") if texts.null_count else texts


def flags(cells: Cells) -> Flags:
    return np.asarray(joined(cells).fill_null(False).to_numpy(zero_copy_only=False))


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
