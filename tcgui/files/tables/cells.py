"""Small operations on Arrow's arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from tcgui.data.cells import Codes, Flags

Cells: TypeAlias = Any
"""An Arrow array, chunked or not."""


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
    texts = cells if pa.types.is_string(cells.type) else cells.cast(pa.string())
    return texts.fill_null("") if texts.null_count else texts


def flags(cells: Cells) -> Flags:
    return np.asarray(joined(cells).fill_null(False).to_numpy(zero_copy_only=False))


def chunks_of(cells: Cells) -> list[Cells]:
    return list(cells.chunks) if isinstance(cells, pa.ChunkedArray) else [cells]


def listed_texts(cells: Cells) -> Cells:
    """Where cells are held as codes, the texts that each chunk lists. Otherwise the cells themselves."""
    if not pa.types.is_dictionary(cells.type):
        return cells
    return pa.chunked_array([chunk.dictionary for chunk in chunks_of(cells)], cells.type.value_type)


def text_bytes(cells: Cells) -> list[Codes]:
    """The bytes of each chunk's texts, end to end. A pass over them is far quicker than one text by text."""
    found = []
    for texts in chunks_of(listed_texts(cells)):
        if len(texts):
            _, offsets, data = texts.buffers()
            bounds = np.frombuffer(offsets, np.int32, len(texts) + 1, 4 * texts.offset)
            found.append(np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]])
    return found


def may_hold(cells: Cells, characters: str) -> bool:
    """False only if no text has any of these ASCII characters."""
    return any((run == code).any() for run in text_bytes(cells) for code in characters.encode())
