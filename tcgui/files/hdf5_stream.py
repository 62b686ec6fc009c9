"""Files for h5py that keep the HDF5 library from two faults.

It can crash the process once one of its writes has failed, and it loops for ever on a damaged heap of texts.
"""

from __future__ import annotations

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py

_HEAP_SIGNATURE = b"GCOL\x01\0\0\0"
# An object's number, then its size. The heap's own header is as long, and has its size in the same place.
_HEAP_OBJECT = struct.Struct("<H6xQ")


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


class _HeapChecker(io.FileIO):
    def readinto(self, buffer: Any, /) -> int:
        count = super().readinto(buffer) or 0
        content = memoryview(buffer)
        if count >= _HEAP_OBJECT.size and content[: len(_HEAP_SIGNATURE)] == _HEAP_SIGNATURE:
            start = self.tell() - count
            size = min(_HEAP_OBJECT.unpack_from(content)[1], self.seek(0, io.SEEK_END) - start)
            self.seek(start)
            _check_heap(self.read(size))
            self.seek(start + count)
        return count


def _check_heap(heap: bytes) -> None:
    start = header = _HEAP_OBJECT.size
    while start + header <= len(heap):
        number, size = _HEAP_OBJECT.unpack_from(heap, start)
        # Object 0 is the free space, whose size counts its header.
        step = header + size + -size % 8 if number else size
        if not 0 < step <= len(heap) - start:
            raise OSError("a heap of texts and references is broken")
        start += step


@contextmanager
def opened_hdf5(path: Path) -> Iterator[h5py.File]:
    """For reading."""
    # Only when given a name does the library heed the lock of a program that is still writing.
    h5py.File(path, "r").close()
    with _HeapChecker(path) as stream, h5py.File(stream, "r") as file:
        yield file
