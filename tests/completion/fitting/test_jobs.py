import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tcgui import InputError
from tcgui.completion.fitting.jobs import running_all
from tcgui.progress import Progress, finish


def squaring(number):
    yield Progress("Squaring", 0.5)
    if number < 0:
        raise InputError("It is negative.")
    return number**2


def endless(started, ended):
    started.set()
    try:
        while True:
            yield Progress("Waiting")
    finally:
        ended.set()


@pytest.fixture
def threads():
    with ThreadPoolExecutor(2) as executor:
        yield executor


@pytest.mark.parametrize("pooled", [False, True])
def test_results_keep_the_order_of_their_jobs_and_progress_never_falls(threads, pooled):
    seen, jobs = [], [partial(squaring, number) for number in range(5)]
    assert finish(running_all(jobs, threads if pooled else None), seen.append) == [0, 1, 4, 9, 16]
    fractions = [progress.fraction for progress in seen]
    assert fractions == sorted(fractions)
    assert 0.8 < fractions[-1] <= 1


def test_closing_the_task_stops_jobs_that_run_on_threads(threads):
    started, ended = threading.Event(), threading.Event()
    task = running_all([partial(endless, started, ended)], threads)
    while not started.is_set():
        next(task)
    task.close()
    assert ended.wait(60)


def test_one_failure_does_not_wait_for_the_other_jobs(threads):
    jobs = [partial(endless, threading.Event(), threading.Event()), partial(squaring, -1)]
    with pytest.raises(InputError, match="negative"):
        finish(running_all(jobs, threads))
