"""The jobs that the user has started and can cancel."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from tcgui.errors import AmbiguousInputError
from tcgui.gui.errors import show_error
from tcgui.gui.worker import Work, Worker
from tcgui.progress import Progress

T = TypeVar("T")


@dataclass(eq=False)
class Job:
    title: str
    worker: Worker
    done: Callable[[Any], object]
    stopped: Callable[[Exception | None], bool | None] | None
    watch: Callable[[Progress], object] | None
    writes: bool
    progress: Progress | None = None
    cancelling: bool = False


class Jobs(QObject):
    changed = Signal()
    """A job has started or ended."""
    progressed = Signal()
    announced = Signal(str)
    """A sentence on what has just been done."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.running: dict[Worker, Job] = {}

    @property
    def latest(self) -> Job | None:
        return next(reversed(self.running.values()), None)

    def start(
        self,
        title: str,
        work: Work[T],
        done: Callable[[T], object],
        *,
        stopped: Callable[[Exception | None], bool | None] | None = None,
        watch: Callable[[Progress], object] | None = None,
        writes: bool = False,
    ) -> Job:
        """`stopped` gets the error, or None after Cancel. The error is shown unless it returns True."""
        worker = Worker(work)
        job = self.running[worker] = Job(title, worker, done, stopped, watch, writes)
        worker.progressed.connect(self._progress)
        worker.succeeded.connect(self._succeed)
        worker.failed.connect(self._stop)
        worker.cancelled.connect(self._stop)
        worker.launch()
        self.changed.emit()
        return job

    def cancel(self, job: Job | None = None) -> None:
        """Cancel a job, by default the latest.

        It ends for the user at once, even if its thread is inside a long call or the compiler.
        Only one that writes is waited for, since its file may have been finished after all.
        """
        if (job := job or self.latest) is None:
            return
        if job.writes:
            job.cancelling = True
            job.worker.cancel()
            self.progressed.emit()
        else:
            job.worker.abandon()
            self._stop(job.worker)

    def _progress(self, worker: Worker, progress: Progress) -> None:
        job = self.running[worker]
        job.progress = progress
        if job.watch is not None:
            job.watch(progress)
        self.progressed.emit()

    def _succeed(self, worker: Worker, value: object) -> None:
        try:
            self.running.pop(worker).done(value)
        finally:
            self.changed.emit()

    def _stop(self, worker: Worker, error: Exception | None = None) -> None:
        job = self.running.pop(worker)
        ending = "needs a choice" if isinstance(error, AmbiguousInputError) else "stopped"
        self.announced.emit(f"{job.title}: {'cancelled' if error is None else ending}.")
        handled = job.stopped is not None and job.stopped(error)
        self.changed.emit()
        if error is not None and not handled:
            show_error(self._window, error, job.title)
