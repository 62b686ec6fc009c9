"""A Dask cluster as a `concurrent.futures.Executor`."""

from __future__ import annotations

import hashlib
import re
import threading
import warnings
import weakref
from collections.abc import Callable, Sequence
from concurrent import futures
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import Any, TypeVar

import numpy as np

from tcgui.errors import InputError
from tcgui.progress import cancellable, check_cancelled

try:
    import distributed
except ImportError as error:
    raise InputError("A cluster needs Dask. Install tcgui with its extra, as tcgui[cluster].") from error

from tcgui.workflow.parcels import Parcel, packed

T = TypeVar("T")

_ADDRESS = re.compile(r"((tcp|tls)://)?[^\s/:][^\s/]*:\d{1,5}")


@dataclass(frozen=True)
class _Sent:
    name: str
    parcels: dict[str, Any]
    """Dask's futures for this value and for its parts. The cluster keeps them as long as these live."""


class Cluster(futures.Executor):
    """Runs jobs on the workers of a Dask scheduler. Large arguments are sent once, and must not change."""

    def __init__(self, address: str, timeout: float = 10.0) -> None:
        if not _ADDRESS.fullmatch(address):
            raise InputError(f"A scheduler's address is like tcp://host:8786, not {address!r}.")
        self._address = address
        self._client = _connected(address, timeout)
        self._sent: dict[int, _Sent] = {}
        self._unfinished: set[futures.Future[Any]] = set()

    def submit(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> futures.Future[T]:
        payload, parcels = self._packed(partial(function, *args, **kwargs))
        # Dask would replace a name that is a task's key with that task's value, so names are no keys.
        remote = self._task(_work, payload, list(parcels), list(parcels.values()), pure=False)
        answer: futures.Future[T] = futures.Future()
        self._unfinished.add(answer)
        answer.add_done_callback(self._unfinished.discard)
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
        if self._client.status != "running":
            raise self._lost()
        with warnings.catch_warnings():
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

    def _lost(self) -> InputError:
        return InputError(f"The connection to the scheduler at {self._address} was lost.")


def _connected(address: str, timeout: float) -> Any:
    """Dask blocks while it connects, so that is done on a thread which Cancel can leave behind."""
    connection: futures.Future[Any] = futures.Future()

    def connect() -> None:
        try:
            connection.set_result(_checked_client(address, timeout))
        except Exception as error:
            connection.set_exception(error)

    threading.Thread(target=connect, name="tcgui-connect", daemon=True).start()
    try:
        while not futures.wait([connection], 0.05).done:
            check_cancelled()
    except BaseException:
        connection.add_done_callback(lambda late: late.exception() or late.result().close())
        raise
    return connection.result()


def _checked_client(address: str, timeout: float) -> Any:
    problem = f"No Dask scheduler answered at {address} within {timeout:g} s. Check that it is running."
    client: Any = None
    try:
        client = distributed.Client(address, timeout=timeout, set_as_default=False)
        problem = f"The scheduler at {address} has no workers. Start one with `dask worker {address}`."
        client.wait_for_workers(1, timeout)
        problem = f"The scheduler at {address} and all its workers need tcgui {version('tcgui')} installed."
        theirs = {client.run_on_scheduler(version, "tcgui"), *client.run(version, "tcgui").values()}
        if theirs != {version("tcgui")}:
            raise ImportError(f"They have {', '.join(sorted(theirs))}.")
    except Exception as error:
        if client is not None:
            client.close()
        raise InputError(problem) from error
    return client


class _Abandoned(threading.Event):
    """Set once nobody waits for the running task. Dask notes that, but cannot stop a thread."""

    def __init__(self) -> None:
        super().__init__()
        worker = distributed.get_worker()
        self._task = worker.state.tasks[worker.get_current_task()]

    def is_set(self) -> bool:
        return self._task.state == "cancelled"


def _work(payload: bytes, names: Sequence[str], parcels: Sequence[Parcel]) -> Any:
    with cancellable(_Abandoned()):
        return Parcel(payload).opened(dict(zip(names, parcels, strict=True)))()
