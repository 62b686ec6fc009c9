"""Passes over long columns on all cores. NumPy and Arrow let go of the interpreter while they work."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tcgui.data.cells import Integers
from tcgui.files.tables.coded import Cells
from tcgui.progress import check_cancelled, spans

T = TypeVar("T")

CELLS_AT_ONCE = 1 << 17


def thread_count() -> int:
    return min(int(pa.cpu_count()), 8)


def in_runs(work: Callable[[slice], T], rows: int, step: int = CELLS_AT_ONCE) -> list[T]:
    """What `work` gives for each run of rows. The usual run is short enough to stay in the cache."""
    if rows <= step:
        return [work(slice(0, rows))]
    pool, answers = ThreadPoolExecutor(thread_count()), []
    try:
        for answer in pool.map(work, spans(rows, step)):
            check_cancelled()
            answers.append(answer)
    finally:
        pool.shutdown(cancel_futures=True)
    return answers


def gathered(array: NDArray[Any], places: Integers, out: NDArray[Any] | None = None) -> NDArray[Any]:
    """`array[places]`, for places that are known to lie inside it."""
    found = np.empty((len(places), *array.shape[1:]), array.dtype) if out is None else out
    in_runs(lambda rows: array.take(places[rows], 0, found[rows], "clip"), len(places))
    return found


def converted(cells: Cells, convert: Callable[[Cells], Cells], out: NDArray[Any]) -> NDArray[Any]:
    """`out`, filled with what `convert` makes of each run of the cells."""

    def work(rows: slice) -> None:
        out[rows] = convert(cells[rows]).to_numpy(zero_copy_only=False)

    in_runs(work, len(cells))
    return out
