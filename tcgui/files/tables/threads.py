"""Passes over long columns on all cores. NumPy and Arrow let go of the interpreter while they work."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray

from tcgui.data.cells import Indices, Integers, Shape, cell_keys
from tcgui.files.tables.cells import Cells, chunks_of
from tcgui.progress import check_cancelled, spans

S = TypeVar("S")
T = TypeVar("T")

CELLS_AT_ONCE = 1 << 17


def thread_count() -> int:
    return min(int(pa.cpu_count()), 8)


def each_of(work: Callable[[S], T], items: Sequence[S]) -> list[T]:
    """What `work` gives for each item."""
    if len(items) < 2:
        return [work(item) for item in items]

    def share(span: slice) -> list[T]:
        answers = []
        for item in items[span]:
            check_cancelled()
            answers.append(work(item))
        return answers

    # Threads that write side by side would both wait for each new page of memory, so each gets a stretch.
    shares = spans(len(items), -(-len(items) // (2 * thread_count())))
    with ThreadPoolExecutor(thread_count()) as pool:
        started = [pool.submit(copy_context().run, share, span) for span in shares]
        return [answer for each in started for answer in each.result()]


def runs_of(rows: int, width: int = 1) -> list[slice]:
    """Runs of rows that are short enough to stay in the cache."""
    return spans(rows, CELLS_AT_ONCE // width) or [slice(0, 0)]


def in_runs(work: Callable[[slice], T], rows: int, width: int = 1) -> list[T]:
    return each_of(work, runs_of(rows, width))


def gathered(array: NDArray[Any], places: Integers) -> NDArray[Any]:
    """`array[places]`, for places that are known to lie inside it."""
    found = np.empty((len(places), *array.shape[1:]), array.dtype)
    in_runs(lambda rows: array.take(places[rows], 0, found[rows], "clip"), len(places))
    return found


def decoded(cells: Cells, entries: NDArray[Any], out: NDArray[Any] | None = None) -> NDArray[Any]:
    """For coded cells, each row's entry, given one for each of `listed_texts(cells)`."""
    chunks = chunks_of(cells)
    found = np.empty(len(cells), entries.dtype) if out is None else out
    firsts = np.cumsum([(0, 0), *((len(chunk.dictionary), len(chunk)) for chunk in chunks)], axis=0)

    def work(place: int) -> None:
        (entry, row), codes = firsts[place], chunks[place].indices.to_numpy()
        entries[entry:].take(codes, out=found[row : row + len(codes)], mode="clip")

    each_of(work, range(len(chunks)))
    return found


def row_cells(columns: Sequence[Integers], rows: slice) -> Indices:
    """The cells that these rows of the columns name."""
    return np.stack([column[rows] for column in columns]).T


def row_keys(columns: Sequence[Integers], shape: Shape, rows: slice) -> NDArray[Any]:
    return cell_keys(row_cells(columns, rows), shape)


def all_row_keys(columns: Sequence[Integers], shape: Shape, kind: DTypeLike | None = None) -> NDArray[Any]:
    keys = np.empty(len(columns[0]), kind or row_keys(columns, shape, slice(1)).dtype)
    in_runs(lambda rows: np.copyto(keys[rows], row_keys(columns, shape, rows)), len(keys))
    return keys


def converted(cells: Cells, convert: Callable[[Cells], Cells], out: NDArray[Any]) -> NDArray[Any]:
    """`out`, filled with what `convert` makes of each run of the cells."""

    def work(rows: slice) -> None:
        out[rows] = convert(cells[rows]).to_numpy(zero_copy_only=False)

    in_runs(work, len(cells))
    return out
