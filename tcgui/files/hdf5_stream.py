"""A file for h5py to write to. The HDF5 library can crash the process once one of its writes has failed."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


class Hdf5Stream(io.FileIO):
    """It tells the library that every write went well, and keeps the first failure for its caller."""

    _failure: OSError | None = None

    def write(self, data: Any, /) -> int:
        whole = left = memoryview(data).cast("B")
        try:
            while left and self._failure is None:
                left = left[super().write(left) :]
        except OSError as error:
            self._failure = error.with_traceback(None)
        return len(whole)

    def truncate(self, size: int | None = None, /) -> int:
        try:
            return super().truncate(size)
        except OSError as error:
            self._failure = self._failure or error.with_traceback(None)
            return size or 0

    def raise_failure(self) -> None:
        """To be called between blocks, so that a long write stops soon after the disk is full."""
        if self._failure is not None:
            raise self._failure


@contextmanager
def hdf5_stream(draft: Path) -> Iterator[Hdf5Stream]:
    """A failed write is raised at the latest on leaving, and in place of any error that it led to."""
    with Hdf5Stream(draft, "r+") as stream:
        try:
            yield stream
        except Exception:
            stream.raise_failure()
            raise
        stream.raise_failure()
