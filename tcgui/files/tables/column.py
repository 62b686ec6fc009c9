"""One column of a table. Work is done on its distinct texts, which are few even when its rows are many."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tcgui.data.cells import Flags, Integers
from tcgui.progress import check_cancelled

Cells: TypeAlias = Any
"""An Arrow array, chunked or not."""

_SAMPLE_SIZE = 1000
_PLAIN_PUNCTUATION = str.maketrans("‘’“”–—‐−", "''\"\"----")


@dataclass(frozen=True, eq=False)
class Coded:
    texts: list[str]
    """Each distinct text, in order of first appearance."""
    codes: Integers
    """For each row, its place in `texts`."""

    def __len__(self) -> int:
        return len(self.texts)

    def respelled(self, texts: Sequence[str]) -> Coded:
        """With another text for each of its own. Those that now agree become one."""
        distinct = dict.fromkeys(texts)
        if len(distinct) == len(texts):
            return Coded(list(texts), self.codes)
        places = {text: place for place, text in enumerate(distinct)}
        return Coded(list(distinct), np.array([places[text] for text in texts], np.int32)[self.codes])

    def first_row(self, code: int) -> int:
        return int((self.codes == code).argmax())

    @cached_property
    def blank(self) -> Flags:
        if "" not in self.texts:
            return np.zeros(len(self.codes), np.bool_)
        return np.asarray(self.codes == self.texts.index(""))

    def filled_down(self) -> Coded:
        """With each blank taking the label above it."""
        if "" not in self.texts or self.blank[0]:
            return self
        above = np.maximum.accumulate(np.where(self.blank, 0, np.arange(len(self.codes))))
        return self.at(above)

    def at(self, rows: Integers | slice) -> Coded:
        """These rows, and only the texts that they use."""
        codes, used = self.codes[rows], np.zeros(len(self), np.bool_)
        used[codes] = True
        if used.all():
            return Coded(self.texts, codes)
        texts = [text for text, is_used in zip(self.texts, used, strict=True) if is_used]
        return Coded(texts, (used.cumsum(dtype=np.int32) - 1)[codes])


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: Cells
    """Text as it was typed, or numbers where the format stores them as such."""
    unit: str = ""
    is_named: bool = True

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
        whole = joined(
            self.cells if self.is_coded else pc.dictionary_encode(self.cells, null_encoding="encode")
        )
        typed = Coded(as_text(whole.dictionary).to_pylist(), whole.indices.to_numpy())
        typed = typed.at(slice(None)) if self.is_coded else typed
        return typed.respelled([cleaned(text) for text in typed.texts])

    @cached_property
    def sample(self) -> Cells:
        """The texts of rows from all over the column."""
        if len(self) <= _SAMPLE_SIZE:
            return as_text(self.cells)
        # Runs of rows are cheap to cut from chunks, and a period in the data cannot hide from them.
        starts = np.linspace(0, len(self) - 100, _SAMPLE_SIZE // 100).astype(int)
        return pa.concat_arrays([joined(as_text(self.cells.slice(start, 100))) for start in starts])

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


def joined(cells: Cells) -> Cells:
    if not isinstance(cells, pa.ChunkedArray):
        return cells
    return cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()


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


def distinct_names(names: Sequence[str], taken: Sequence[str] = ()) -> list[str]:
    """A name that is taken, or comes again, is numbered."""
    used, found = set(taken), []
    for name in names:
        free, number = name, 1
        while free in used:
            number += 1
            free = f"{name} #{number}"
        used.add(free)
        found.append(free)
    return found
