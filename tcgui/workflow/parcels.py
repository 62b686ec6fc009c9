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

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, part: object) -> str | None:
            is_large_array = isinstance(part, np.ndarray) and part.nbytes >= _LARGE_BYTES
            is_shared = is_large_array or isinstance(part, Observations | Problem)
            return share(part) if is_shared and part is not value else None

    stream = io.BytesIO()
    Packer(stream, pickle.HIGHEST_PROTOCOL).dump(value)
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
        class Unpacker(pickle.Unpickler):
            def persistent_load(self, name: str) -> Any:
                return parts[name].opened(parts)

        if self._opened is None:
            self._opened = Unpacker(io.BytesIO(self._payload)).load()
        return self._opened
