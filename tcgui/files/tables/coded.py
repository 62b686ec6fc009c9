"""The labels of many rows as a few distinct texts and a code for each row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc

from tcgui.data.cells import Flags, Integers
from tcgui.files.tables.cells import Cells
from tcgui.progress import check_cancelled

MOST_PYTHON_TEXTS = 1 << 16


def narrowed(codes: Integers) -> Integers:
    """In as few bytes as hold them, since every pass over a long column moves them all."""
    return codes.astype(np.min_scalar_type(-1 - int(codes.max(initial=0))))


class ArrowTexts(Sequence[str]):
    """Many texts, which become Python's only as they are asked for."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells

    def __len__(self) -> int:
        return len(self._cells)

    def __getitem__(self, place: Any) -> Any:
        found = self._cells[place]
        return found.to_pylist() if isinstance(place, slice) else found.as_py()

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), MOST_PYTHON_TEXTS):
            check_cancelled()
            yield from self[start : start + MOST_PYTHON_TEXTS]

    def __contains__(self, text: object) -> bool:
        return bool(pc.any(pc.equal(self._cells, text)).as_py())

    def __arrow_array__(self, type: object = None) -> Cells:
        return self._cells


@dataclass(frozen=True, eq=False)
class Coded:
    texts: Sequence[str]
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
    def has_blanks(self) -> bool:
        return "" in self.texts

    @cached_property
    def blank(self) -> Flags:
        if not self.has_blanks:
            return np.zeros(len(self.codes), np.bool_)
        return np.asarray(self.codes == self.texts.index(""))

    def filled_down(self) -> Coded:
        """With each blank taking the label above it."""
        if not self.has_blanks or self.blank[0]:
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
