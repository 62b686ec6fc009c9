"""A Dask cluster as a `concurrent.futures.Executor`."""

from __future__ import annotations

import hashlib
import threading
import warnings
import weakref
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np

from tcgui.errors import InputError
from tcgui.progress import cancellable
from tcgui.workflow.cluster.connecting import connected, distributed
from tcgui.workflow.cluster.parcels import Parcel, packed

T = TypeVar("T")


@dataclass(frozen=True)
class _Sent:
    name: str
    parcels: dict[str, Any]
    """Dask's futures for this value and for its parts. The cluster keeps them as long as these live."""


class Cluster(futures.Executor):
    """Runs jobs on the workers of a Dask scheduler. Large arguments are sent once, and must not change."""

    def __init__(self, address: str, timeout: float = 10.0) -> None:
        self._address = address
        self._client = connected(address, timeout)
        self._sent: dict[int, _Sent] = {}
        self._unfinished: dict[futures.Future[Any], list[str]] = {}
        """Each with the worker that it was offered to."""

    def submit(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> futures.Future[T]:
        payload, parcels = self._packed(partial(function, *args, **kwargs))
        worker = self._least_busy()
        place = {"workers": worker, "allow_other_workers": True} if worker else {}
        remote = self._task(_work, payload, list(parcels), list(parcels.values()), pure=False, **place)
        answer: futures.Future[T] = futures.Future()
        self._unfinished[answer] = worker
        answer.add_done_callback(self._unfinished.pop)
        answer.add_done_callback(lambda _: remote.release())
        remote.add_done_callback(partial(self._deliver, answer))
        return answer

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Disconnect. The cluster runs on, and forgets the data."""
        if wait and not cancel_futures:
            futures.wait(list(self._unfinished))
        for answer in list(self._unfinished):
            answer.cancel()
        self._sent.clear()
        self._client.close()

    def _least_busy(self) -> list[str]:
        """Left to itself, Dask would queue every job on the one worker that has the data."""
        busy = Counter(worker for workers in list(self._unfinished.values()) for worker in workers)
        with self._connection():
            threads = self._client.nthreads()
        return sorted(threads, key=lambda worker: busy[worker] / threads[worker])[:1]

    def _packed(self, value: object) -> tuple[bytes, dict[str, Any]]:
        parcels: dict[str, Any] = {}

        def share(part: object) -> str:
            sent = self._shared(part)
            parcels.update(sent.parcels)
            return sent.name

        return packed(value, share), parcels

    def _shared(self, value: object) -> _Sent:
        # An array may have been written to since, so it is known by its content.
        if id(value) not in self._sent or (isinstance(value, np.ndarray) and value.flags.writeable):
            payload, parcels = self._packed(value)
            name = hashlib.sha1(payload, usedforsecurity=False).hexdigest()
            # As a task, unlike scattered data, it stays with the scheduler and outlives any worker.
            # Dask sends nothing for a key that it knows.
            parcels[name] = self._task(Parcel, payload, key=f"data-{name}-{self._client.id[-12:]}")
            if id(value) not in self._sent:
                weakref.finalize(value, self._sent.pop, id(value), None)
            self._sent[id(value)] = _Sent(name, parcels)
        return self._sent[id(value)]

    def _task(self, *call: Any, **details: Any) -> Any:
        with self._connection(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(*call, **details)

    def _deliver(self, answer: futures.Future[T], remote: Any) -> None:
        with suppress(futures.InvalidStateError):  # It was cancelled meanwhile.
            try:
                answer.set_result(None if answer.done() else remote.result())  # type: ignore[arg-type]
            except futures.CancelledError:
                answer.set_exception(self._lost())
            except distributed.KilledWorker:
                answer.set_exception(InputError("Every worker that tried this fit died. Is memory short?"))
            except Exception as error:
                answer.set_exception(error)

    @contextmanager
    def _connection(self) -> Iterator[None]:
        if self._client.status != "running":
            raise self._lost()
        try:
            yield
        except OSError as error:
            raise self._lost() from error

    def _lost(self) -> InputError:
        return InputError(f"The connection to the scheduler at {self._address} was lost.")


class _Abandoned(threading.Event):
    """Set once nobody waits for the running task. Dask notes that, but cannot stop a thread."""

    def __init__(self) -> None:
        super().__init__()
        worker = distributed.get_worker()
        self._task = worker.state.tasks[worker.get_current_task()]

    def is_set(self) -> bool:
        return bool(self._task.state == "cancelled")


def _work(payload: bytes, names: Sequence[str], parcels: Sequence[Parcel]) -> Any:
    with cancellable(_Abandoned()):
        return Parcel(payload).opened(dict(zip(names, parcels, strict=True)))()
