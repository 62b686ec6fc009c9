"""Passes over long columns on all cores. NumPy and Arrow let go of the interpreter while they work."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tcgui.data.cells import Integers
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


def gathered(array: NDArray[Any], places: Integers) -> NDArray[Any]:
    """`array[places]`, for places that are known to lie inside it."""
    found = np.empty((len(places), *array.shape[1:]), array.dtype)
    in_runs(lambda rows: array.take(places[rows], 0, found[rows], "clip"), len(places))
    return found
