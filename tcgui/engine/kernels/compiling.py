"""Each kernel is compiled once, for one signature, when it is first called."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numba
from numba import types

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}

INTEGER = types.int64
REAL = types.float64


def reads(dtype: str, ndim: int = 1) -> Any:
    """A C-ordered array that is only read. It accepts writable arrays too, without compiling again."""
    return types.Array(getattr(types, dtype), ndim, "C", readonly=True)


def writes(dtype: str, ndim: int = 1) -> Any:
    return types.Array(getattr(types, dtype), ndim, "C")


def kernel(*signature: Any) -> Callable[[Callable[Arguments, Answer]], Callable[Arguments, Answer]]:
    def decorate(function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
        compiled: Callable[Arguments, Answer] | None = None
        lock = threading.Lock()

        @wraps(function)
        def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Answer:
            nonlocal compiled
            if compiled is None:
                with lock:
                    compiled = compiled or _compile(function, signature)
            return compiled(*arguments, **keywords)

        return call

    return decorate


def _compile(function: Callable[..., Any], signature: tuple[Any, ...]) -> Any:
    try:
        return numba.njit(signature, cache=True, **_OPTIONS)(function)
    except (RuntimeError, OSError):  # No cache folder is writable, or its disk is full.
        return numba.njit(signature, **_OPTIONS)(function)
