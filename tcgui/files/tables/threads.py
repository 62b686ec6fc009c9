"""Passes over long columns on all cores. NumPy and Arrow let go of the interpreter while they work."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tcgui.data.cells import Integers
from tcgui.files.tables.coded import Cells
from tcgui.files.tables.column import joined
from tcgui.progress import check_cancelled

CELLS_AT_ONCE = 1 << 17


def thread_count() -> int:
    return min(int(pa.cpu_count()), 8)


def in_runs(work: Callable[[slice], object], rows: int, width: int = 1) -> None:
    """Call `work` on runs of rows that are short enough to stay in the cache."""
    step = max(1, CELLS_AT_ONCE // width)
    if rows <= step:
        work(slice(0, rows))
        return
    pool = ThreadPoolExecutor(thread_count())
    try:
        for _ in pool.map(work, (slice(start, start + step) for start in range(0, rows, step))):
            check_cancelled()
    finally:
        pool.shutdown(cancel_futures=True)


def gathered(array: NDArray[Any], places: Integers, out: NDArray[Any] | None = None) -> NDArray[Any]:
    """`array[places]`, for places that are known to lie inside it."""
    found = np.empty((len(places), *array.shape[1:]), array.dtype) if out is None else out
    in_runs(lambda rows: array.take(places[rows], 0, found[rows], "clip"), len(places))
    return found


def converted(cells: Cells, convert: Callable[[Cells], Cells], out: NDArray[Any]) -> NDArray[Any]:
    """`out`, filled with what `convert` makes of each run of the cells."""

    def work(rows: slice) -> None:
        out[rows] = convert(joined(cells[rows])).to_numpy(zero_copy_only=False)

    in_runs(work, len(cells))
    return out
