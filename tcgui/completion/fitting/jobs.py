"""Independent fits: picklable functions of data, settings and seed, run here or through an executor."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import nullcontext
from typing import Any, TypeVar

from tcgui.engine.parallel import map_blocks
from tcgui.progress import Progress, Task, between, cancellable, finish

T = TypeVar("T")

_SECONDS_BETWEEN_REPORTS = 0.05


class _Stop(threading.Event):
    """Stops the jobs on threads of this process. It reaches another process as None."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()


def running_all(jobs: Sequence[Callable[[], Task[T]]], executor: Executor | None) -> Task[list[T]]:
    """Without an executor the jobs take turns, each on all cores and each reporting its own progress."""
    if executor is None:
        results = []
        for number, job in enumerate(jobs):
            results.append((yield from between(number / len(jobs), (number + 1) / len(jobs), job())))
        return results
    stop, futures = _Stop(), list[Future[T]]()
    try:
        for job in jobs:
            yield Progress(f"Fitting, 0 of {len(jobs)} done", 0.0)
            futures.append(executor.submit(_run, job, stop))
        pending = set(futures)
        while pending:
            done, pending = wait(pending, _SECONDS_BETWEEN_REPORTS, FIRST_COMPLETED)
            for future in done:
                future.result()  # A failure need not wait for the other jobs.
            count = len(jobs) - len(pending)
            yield Progress(f"Fitting, {count} of {len(jobs)} done", count / len(jobs))
        return [future.result() for future in futures]
    finally:
        for future in futures:
            future.cancel()
        stop.set()


def running_together(jobs: Sequence[Callable[[], Task[T]]], executor: Executor | None) -> Task[list[T]]:
    """For jobs that draw no live curves: without an executor they share this computer's threads."""
    if executor is None and len(jobs) > 1:
        return map_blocks(lambda job: finish(job()), jobs)
    return (yield from running_all(jobs, executor))


def _run(job: Callable[[], Task[T]], stop: _Stop | None) -> T:
    with nullcontext() if stop is None else cancellable(stop):
        return finish(job())
