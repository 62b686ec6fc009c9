"""The one thread pool. Work comes in blocks that never depend on the number of threads."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from functools import cache
from typing import Any, TypeVar

import numba
from threadpoolctl import ThreadpoolController

from tcgui.progress import check_cancelled, checked_spans

Block = TypeVar("Block")
Answer = TypeVar("Answer")

THREADS: int = numba.config.NUMBA_NUM_THREADS
"""The cores that this process may use, unless the variable NUMBA_NUM_THREADS says otherwise."""

_pool = ThreadPoolExecutor(max(THREADS - 1, 1), "tcgui-engine")
_blas_lock = threading.Lock()
_blas_limit = ExitStack()
_blas_users = 0


def map_blocks(work: Callable[[Block], Answer], blocks: Sequence[Block]) -> list[Answer]:
    """`work` on every block, in order. The caller works too, so a busy pool never holds it up."""
    if THREADS == 1 or len(blocks) == 1:
        return [work(blocks[span.start]) for span in checked_spans(len(blocks), 1)]
    answers: list[Any] = [None] * len(blocks)
    waiting = deque(enumerate(blocks))

    def drain() -> None:
        try:
            while True:
                check_cancelled()
                try:
                    position, block = waiting.popleft()
                except IndexError:
                    return
                answers[position] = work(block)
        finally:
            waiting.clear()

    workers = [_pool.submit(copy_context().run, drain) for _ in range(min(THREADS, len(blocks)) - 1)]
    try:
        drain()
    finally:
        started = [worker for worker in workers if not worker.cancel()]
        if started:
            wait(started)
    for worker in started:
        worker.result()
    return answers


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS's own threads would fight the pool, and its rounding depends on how many there are."""
    global _blas_users
    with _blas_lock:
        if _blas_users == 0:
            _blas_limit.enter_context(_blas().limit(limits=1))
        _blas_users += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users -= 1
            if _blas_users == 0:
                _blas_limit.close()
