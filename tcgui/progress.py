"""Long work is a generator of progress records, which returns its result and can be cancelled."""

from __future__ import annotations

import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import TypeAlias, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    message: str
    fraction: float | None = None
    detail: object = None
    """A frozen record for live views, such as the fit so far or a provisional result."""


Task: TypeAlias = Generator[Progress, None, T]


class CancelledError(Exception):
    """Raised inside work whose cancel token has been set."""


_cancel_token: ContextVar[threading.Event | None] = ContextVar("cancel_token", default=None)


@contextmanager
def cancellable(token: threading.Event) -> Iterator[None]:
    """Let `token` stop the work done inside. Pools pass it on with `contextvars.copy_context`."""
    previous = _cancel_token.set(token)
    try:
        yield
    finally:
        _cancel_token.reset(previous)


def check_cancelled() -> None:
    token = _cancel_token.get()
    if token is not None and token.is_set():
        raise CancelledError


def finish(task: Task[T], report: Callable[[Progress], object] | None = None) -> T:
    """Run a task to its end. A cancelled task is closed, so that it can clean up."""
    try:
        while True:
            check_cancelled()
            progress = next(task)
            if report is not None:
                report(progress)
    except StopIteration as end:
        result: T = end.value
        return result
    finally:
        task.close()


def between(start: float, end: float, task: Task[T]) -> Task[T]:
    """Run `task` as the stretch from `start` to `end` of a longer one."""
    return relayed(task, lambda each: replace(each, fraction=start + (end - start) * (each.fraction or 0.0)))


def relayed(task: Task[T], change: Callable[[Progress], Progress]) -> Task[T]:
    """Run `task`, and pass on each of its progress records changed."""
    try:
        while True:
            yield change(next(task))
    except StopIteration as stop:
        result: T = stop.value
        return result
    finally:
        task.close()


def spans(length: int, most: int) -> list[slice]:
    """`range(length)` in near-equal pieces of at most `most`."""
    if 0 < length <= most:
        return [slice(0, length)]
    count = -(-length // max(most, 1))
    return [slice(length * piece // count, length * (piece + 1) // count) for piece in range(count)]


def checked_spans(length: int, most: int) -> Iterator[slice]:
    """`spans` for one thread, with a chance to cancel before each."""
    for span in spans(length, most):
        check_cancelled()
        yield span
