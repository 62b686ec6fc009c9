"""The tagged elements that MATLAB's files of versions 5 to 7 are made of. No stated size is trusted."""

from __future__ import annotations

import os
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from tcgui.files.formats.matlab5_codes import NUMBER_TYPES, ElementType
from tcgui.limits import require_memory
from tcgui.progress import check_cancelled

_HEADER_SIZE = 128
_TAG_SIZE = 8
_PACKED_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class Element:
    kind: int
    content: memoryview
    byte_order: str

    def numbers(self) -> NDArray[Any]:
        if self.kind not in NUMBER_TYPES:
            raise ValueError(f"an element of type {self.kind} is no array of numbers")
        return np.frombuffer(self.content, self.byte_order + NUMBER_TYPES[self.kind])

    def name(self) -> str:
        return bytes(self.content).decode(errors="replace")

    def character_codes(self) -> NDArray[Any]:
        if self.kind == ElementType.UTF8:
            return np.frombuffer(self.name().encode("utf-32-le"), "<u4")
        wide = {ElementType.UTF16.value: "u2", ElementType.UTF32.value: "u4"}.get(self.kind)
        return np.frombuffer(self.content, self.byte_order + wide) if wide else self.numbers()

    def parts(self) -> Iterator[Element]:
        content, start = self.content, 0
        while start < len(content):
            kind, size = struct.unpack_from(f"{self.byte_order}II", content, start)
            # Up to four bytes share a tag with their type and size.
            is_small = kind >> 16
            kind, size, start = (
                (kind & 0xFFFF, kind >> 16, start + 4) if is_small else (kind, size, start + 8)
            )
            if start + size > len(content) or (is_small and size > 4):
                raise ValueError("an element is longer than the array that holds it")
            yield Element(kind, content[start : start + size], self.byte_order)
            start += size + -(start + size) % 8


@dataclass(frozen=True)
class Stored:
    """One variable, still in the file."""

    file: IO[bytes]
    start: int
    size: int
    is_compressed: bool
    byte_order: str

    def read(self, most: int | None = None) -> Element:
        """The variable, or as much as fits in `most` bytes."""
        self.file.seek(self.start)
        if self.is_compressed:
            content = self._inflated(most)
        else:
            require_memory(most or self.size, "A variable of this file")
            content = memoryview(self.file.read(min(most or self.size, self.size)))
        return Element(ElementType.MATRIX, content, self.byte_order)

    def _inflated(self, most: int | None) -> memoryview:
        inflater, content, left = zlib.decompressobj(), bytearray(), self.size
        size = None
        while left and not inflater.eof and (most is None or len(content) < most):
            check_cancelled()
            packed = self.file.read(min(left, most or _PACKED_AT_ONCE, _PACKED_AT_ONCE if size else 1024))
            left = left - len(packed) if packed else 0
            content += inflater.decompress(packed)
            if size is None and len(content) >= _TAG_SIZE:
                size = _TAG_SIZE + struct.unpack_from(f"{self.byte_order}II", content)[1]
                require_memory(most or size, "A variable of this file")
            if size is not None and len(content) > size + _TAG_SIZE:
                raise ValueError("a compressed variable is longer than it states")
        if most is None and not inflater.eof and len(content) != size:
            raise ValueError("a compressed variable ends early")
        return memoryview(content)[_TAG_SIZE:size]


def stored_variables(file: IO[bytes]) -> Iterator[Stored]:
    byte_order = "<" if file.read(_HEADER_SIZE).endswith(b"IM") else ">"
    start, end = _HEADER_SIZE, file.seek(0, os.SEEK_END)
    while start < end:
        check_cancelled()
        file.seek(start)
        kind, size = struct.unpack(f"{byte_order}II", file.read(_TAG_SIZE))
        start += _TAG_SIZE
        if kind not in (ElementType.MATRIX, ElementType.COMPRESSED):
            raise ValueError(f"no variable starts at byte {start - _TAG_SIZE:,}")
        if start + size > end:
            raise ValueError("a variable runs past the end of the file")
        yield Stored(file, start, size, kind == ElementType.COMPRESSED, byte_order)
        start += size
