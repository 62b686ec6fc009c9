"""Each kernel is compiled once, for one signature, when it is first called."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numba
from numba import types

from tcgui.progress import check_cancelled

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}

INTEGER = types.int64

_compiler_lock = threading.Lock()
_loaders: list[Callable[[], object]] = []


def reads(dtype: str, ndim: int = 1) -> Any:
    """A C-ordered array that is only read. It accepts writable arrays too, without compiling again."""
    return types.Array(getattr(types, dtype), ndim, "C", readonly=True)


def writes(dtype: str, ndim: int = 1) -> Any:
    return types.Array(getattr(types, dtype), ndim, "C")


def kernel(*signature: Any) -> Callable[[Callable[Arguments, Answer]], Callable[Arguments, Answer]]:
    def decorate(function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
        compiled: Callable[Arguments, Answer] | None = None

        def compile_once() -> Callable[Arguments, Answer]:
            nonlocal compiled
            with _compiler_lock:
                compiled = compiled or _compile(function, signature)
                return compiled

        def loaded() -> Callable[Arguments, Answer]:
            return compiled or _cancellably(compile_once)

        @wraps(function)
        def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Answer:
            return (compiled or loaded())(*arguments, **keywords)

        _loaders.append(loaded)
        return call

    return decorate


def load_kernels() -> None:
    """Compile every kernel that has been imported, or read it from the cache."""
    for load in _loaders:
        load()


def _cancellably(work: Callable[[], Answer]) -> Answer:
    """The compiler cannot be interrupted, so it works on a thread that a cancelled caller leaves behind."""
    pool = ThreadPoolExecutor(1, "tcgui-compiler")
    future = pool.submit(work)
    pool.shutdown(wait=False)
    while not wait([future], 0.05).done:
        check_cancelled()
    return future.result()


def _compile(function: Callable[..., Any], signature: tuple[Any, ...]) -> Any:
    try:
        return numba.njit(signature, cache=True, **_OPTIONS)(function)
    except (RuntimeError, OSError):  # No cache folder is writable, or its disk is full.
        return numba.njit(signature, **_OPTIONS)(function)
