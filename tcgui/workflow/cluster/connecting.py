"""Connecting to a Dask scheduler, or saying why that cannot be done."""

from __future__ import annotations

import asyncio
import logging
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from importlib.metadata import version
from typing import Any

from tcgui.errors import InputError
from tcgui.progress import check_cancelled

try:
    import distributed
except ImportError as error:
    raise InputError("A cluster needs Dask. Install tcgui with its extra, as tcgui[cluster].") from error

__all__ = ["connected", "distributed"]

_ADDRESS = re.compile(r"((tcp|tls)://)?[^\s/:][^\s/]*:\d{1,5}")
_SECONDS_BETWEEN_CHECKS = 0.05

# Closing a client that has lost its scheduler logs a traceback, for an end that was asked for.
logging.getLogger("distributed.client").addFilter(
    lambda record: not (record.exc_info and record.exc_info[0] is asyncio.CancelledError)
)


def connected(address: str, timeout: float) -> Any:
    """A `distributed.Client` of a cluster that can run this version's fits."""
    if not _ADDRESS.fullmatch(address):
        raise InputError(f"A scheduler's address is like tcp://host:8786, not {address!r}.")
    # On a thread, since the caller's may have an event loop of its own, as in a notebook.
    with ThreadPoolExecutor(1) as thread:
        if not thread.submit(copy_context().run, asyncio.run, _answers(address, timeout)).result():
            raise InputError(
                f"No Dask scheduler answered at {address} within {timeout:g} s. Check that it is running."
            )
    client = distributed.Client(address, timeout=timeout, set_as_default=False)
    try:
        _require_workers(client, address, timeout)
    except BaseException:
        client.close()
        raise
    return client


async def _answers(address: str, timeout: float) -> bool:
    """Dask's client cannot be cancelled, and waits for ever on a port that is open but silent."""

    async def ask() -> bool:
        security = distributed.Security().get_connection_args("client")
        async with distributed.rpc(address, timeout=timeout, connection_args=security) as scheduler:
            return bool((await scheduler.identity())["type"] == "Scheduler")

    asking, deadline = asyncio.ensure_future(ask()), time.monotonic() + timeout
    while not asking.done() and time.monotonic() < deadline:
        check_cancelled()
        await asyncio.wait([asking], timeout=_SECONDS_BETWEEN_CHECKS)
    return asking.done() and asking.exception() is None and asking.result()


def _require_workers(client: Any, address: str, timeout: float) -> None:
    deadline = time.monotonic() + timeout
    while not client.nthreads():
        check_cancelled()
        if time.monotonic() > deadline:
            raise InputError(f"The scheduler at {address} has no workers. Start one with `dask worker`.")
        time.sleep(_SECONDS_BETWEEN_CHECKS)
    ours = version("tcgui")
    problem = f"The scheduler at {address} and all its workers need tcgui {ours} installed."
    try:
        theirs = {client.run_on_scheduler(version, "tcgui"), *client.run(version, "tcgui").values()}
    except ImportError as error:
        raise InputError(problem) from error
    if theirs != {ours}:
        raise InputError(f"{problem} They have {', '.join(sorted(theirs))}.")
