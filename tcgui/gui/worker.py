"""Running long work off the GUI thread."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Generator
from typing import Any, ClassVar, TypeAlias, TypeVar

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from tcgui.progress import CancelledError, Progress, Task, cancellable, finish

T = TypeVar("T")
Work: TypeAlias = Callable[[], Task[T] | T]
"""Called on the worker, so that its imports happen there too. It returns a task or a plain value."""

_REPORT_INTERVAL_MS = 100
_LONGEST_INTERVAL_MS = 500
_DRAWING_SHARE = 0.05
# The default stack of a thread on macOS is too small for OpenBLAS.
_STACK_BYTES = 16 << 20


class Worker(QThread):
    """One job. Its signals arrive on the GUI thread and carry the worker, so that late ones can be told.

    Exactly one of `succeeded`, `failed` and `cancelled` is sent, after the last `progressed`.
    """

    progressed = Signal(object, object)
    succeeded = Signal(object, object)
    failed = Signal(object, object)
    cancelled = Signal(object)

    active: ClassVar[set[Worker]] = set()
    """Workers are held here and have no parent, since destroying a running thread aborts the process."""

    def __init__(self, work: Work[Any]) -> None:
        super().__init__()
        self._work = work
        self._token = threading.Event()
        self._lock = threading.Lock()
        self._unreported: dict[type, Progress] = {}
        self._value: object = None
        self._error: Exception | None = None
        self._timer = QTimer(self, interval=_REPORT_INTERVAL_MS)
        self._timer.timeout.connect(self._report_at_pace)
        self._drawing_clock = time.thread_time()
        self.finished.connect(self._conclude)
        self.setStackSize(_STACK_BYTES)

    def launch(self) -> None:
        Worker.active.add(self)
        self._timer.start()
        self.start()

    def cancel(self) -> None:
        self._token.set()

    def abandon(self) -> None:
        """Cancel, report the progress made so far, and never report again."""
        self.cancel()
        self._report()
        for signal in (self.progressed, self.succeeded, self.failed, self.cancelled):
            signal.disconnect()

    @classmethod
    def stop_all(cls) -> None:
        """Cancel every job and wait for its thread. None of them reports again."""
        for worker in cls.active:
            worker.blockSignals(True)
            worker.cancel()
        while cls.active:
            worker = cls.active.pop()
            worker.wait()
            worker.deleteLater()

    def run(self) -> None:
        try:
            with cancellable(self._token):
                outcome = self._work()
                self._value = finish(outcome, self._note) if isinstance(outcome, Generator) else outcome
        except Exception as error:
            self._error = error

    def _note(self, progress: Progress) -> None:
        # The latest of each kind is kept, so that a burst of sweeps cannot displace a provisional result.
        kind = type(progress.detail)
        with self._lock:
            self._unreported.pop(kind, None)
            self._unreported[kind] = progress

    def _report_at_pace(self) -> None:
        """Report less often when drawing the last report took long, since that time is taken from the job."""
        before, self._drawing_clock = self._drawing_clock, time.thread_time()
        wanted = 1000 * (self._drawing_clock - before) / _DRAWING_SHARE
        self._timer.setInterval(round(min(max(wanted, _REPORT_INTERVAL_MS), _LONGEST_INTERVAL_MS)))
        self._report()

    def _report(self) -> None:
        with self._lock:
            unreported, self._unreported = self._unreported, {}
        for progress in unreported.values():
            self.progressed.emit(self, progress)

    def _conclude(self) -> None:
        self.wait()
        self._timer.stop()
        self._report()
        Worker.active.discard(self)
        value, error, self._value, self._error = self._value, self._error, None, None
        if isinstance(error, CancelledError):
            self.cancelled.emit(self)
        elif error is not None:
            self.failed.emit(self, error)
        else:
            self.succeeded.emit(self, value)
        self.deleteLater()


class Background(QObject):
    """A widget's own calculation, of which only the latest request counts.

    One runs at a time, so a burst of requests costs at most two. Nothing is called once the parent is
    gone. An error without a `failed` callback is raised on the GUI thread, where the window reports it.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker: Worker | None = None
        self._waiting: Work[Any] | None = None
        self._callbacks: tuple[Callable[[Any], object], Callable[[Exception], object] | None] | None = None

    @property
    def busy(self) -> bool:
        return self._callbacks is not None

    def run(
        self,
        work: Work[T],
        done: Callable[[T], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        self.cancel()
        self._waiting, self._callbacks = work, (done, failed)
        if self._worker is None:
            self._start_waiting()

    def cancel(self) -> None:
        self._waiting = self._callbacks = None
        if self._worker is not None:
            self._worker.cancel()

    def _start_waiting(self) -> None:
        work, self._waiting, self._worker = self._waiting, None, None
        if work is not None:
            self._worker = Worker(work)
            self._worker.succeeded.connect(self._deliver)
            self._worker.failed.connect(self._deliver)
            self._worker.cancelled.connect(self._start_waiting)
            self._worker.launch()

    def _deliver(self, _worker: Worker, outcome: object) -> None:
        superseded = self._waiting is not None
        self._start_waiting()
        if superseded or self._callbacks is None:
            return
        (done, failed), self._callbacks = self._callbacks, None
        if not isinstance(outcome, Exception):
            done(outcome)
        elif failed is not None:
            failed(outcome)
        else:
            raise outcome
