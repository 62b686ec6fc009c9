"""Independent fits: picklable functions of data, settings and seed, run here or through an executor."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from typing import TypeVar

from tcgui.progress import Progress, Task, between, finish

T = TypeVar("T")


def running_all(jobs: Sequence[Callable[[], Task[T]]], executor: Executor | None) -> Task[list[T]]:
    """Without an executor the jobs take turns, each on all cores and each reporting its own progress."""
    if executor is None:
        results = []
        for number, job in enumerate(jobs):
            results.append((yield from between(number / len(jobs), (number + 1) / len(jobs), job())))
        return results
    futures = [executor.submit(_run, job) for job in jobs]
    try:
        while pending := [future for future in futures if not future.done()]:
            done = len(jobs) - len(pending)
            yield Progress(f"Fitting, {done} of {len(jobs)} done", done / len(jobs))
            wait(pending, 0.1, FIRST_COMPLETED)
        return [future.result() for future in futures]
    finally:
        for future in futures:
            future.cancel()


def _run(job: Callable[[], Task[T]]) -> T:
    return finish(job())
