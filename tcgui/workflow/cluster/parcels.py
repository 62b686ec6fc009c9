"""Pickling jobs so that the large things which they share travel apart from them, once."""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable, Mapping
from typing import Any

import cloudpickle
import numpy as np

from tcgui.data.observations import Observations
from tcgui.engine.problem import Problem

_LARGE_BYTES = 1 << 16


def packed(value: object, share: Callable[[object], str]) -> bytes:
    """`value` pickled, with each large part in it replaced by the name that `share` gives that part."""
    stream = io.BytesIO()
    _Packer(stream, value, share).dump(value)
    return stream.getvalue()


class Parcel:
    """A packed value. A worker opens it once, so that its jobs share the tables that they build on it."""

    def __init__(self, payload: bytes) -> None:
        self._payload = payload
        self._opened: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Parcel, (self._payload,)

    def __sizeof__(self) -> int:
        return 2 * len(self._payload)

    def opened(self, parts: Mapping[str, Parcel]) -> Any:
        if self._opened is None:
            self._opened = _Unpacker(self._payload, parts).load()
        return self._opened


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, stream: io.BytesIO, whole: object, share: Callable[[object], str]) -> None:
        super().__init__(stream, pickle.HIGHEST_PROTOCOL)
        self._whole, self._share = whole, share

    def persistent_id(self, part: object) -> str | None:
        is_large_array = isinstance(part, np.ndarray) and part.nbytes >= _LARGE_BYTES
        is_shared = is_large_array or isinstance(part, Observations | Problem)
        return self._share(part) if is_shared and part is not self._whole else None


class _Unpacker(pickle.Unpickler):
    def __init__(self, payload: bytes, parts: Mapping[str, Parcel]) -> None:
        super().__init__(io.BytesIO(payload))
        self._parts = parts

    def persistent_load(self, name: str) -> Any:
        return self._parts[name].opened(self._parts)
