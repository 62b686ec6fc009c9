"""Records in an HDF5 file: their structure as JSON, and each distinct array once.

The type to read is given by the caller, so nothing in a file can name a class. An array's name is the
digest of its content, which finds both repeats and damage.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from typing import Any, TypeVar

import h5py
import msgspec
import numpy as np
from numpy.typing import NDArray

from tcgui.limits import require_memory
from tcgui.progress import Progress, Task

T = TypeVar("T")

_BYTES_AT_ONCE = 1 << 23
_ROOT = "contents"


def storing(record: object, file: h5py.File) -> Task[None]:
    arrays: dict[int, tuple[NDArray[Any], dict[str, Any]]] = {}

    def reference(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise TypeError(f"A project cannot hold a {type(value).__name__}.")
        return arrays.setdefault(id(value), (value, {"array": len(arrays)}))[1]

    tree = msgspec.to_builtins(record, enc_hook=reference)
    total, done, table = sum(array.nbytes for array, _ in arrays.values()), 0, []
    for array, _ in arrays.values():
        plain, text_type = _plain(array)
        table.append(((yield from _writing(plain, file, done / (total or 1))), text_type))
        done += array.nbytes
    # Unlike msgspec's, the standard library's JSON keeps NaN and infinity.
    text = json.dumps({"arrays": table, "record": tree}).encode()
    file.attrs[_ROOT] = np.bytes_((yield from _writing(np.frombuffer(text, np.uint8), file, 1.0)))


def restoring(kind: type[T], file: h5py.File) -> Task[T]:
    text = yield from _reading(file, bytes(file.attrs[_ROOT]).decode(), 0.0)
    contents = json.loads(text.tobytes())
    read: dict[str, NDArray[Any]] = {}
    arrays = []
    for number, (name, dtype) in enumerate(contents["arrays"]):
        if name not in read:
            read[name] = yield from _reading(file, name, number / len(contents["arrays"]))
        arrays.append(_typed(read[name], np.dtype(dtype)))
    return msgspec.convert(
        contents["record"], kind, str_keys=True, dec_hook=lambda _, reference: arrays[reference["array"]]
    )


def _plain(array: NDArray[Any]) -> tuple[NDArray[Any], str]:
    """The array in a type that HDF5 has, and the type to give it back."""
    if array.dtype.kind in "UOT":
        return np.strings.encode(np.array(array.tolist(), str), "utf-8", "surrogatepass"), "U"
    plain = np.asarray(array, order="C")
    return plain.view(np.int64) if array.dtype.kind in "mM" else plain, array.dtype.str


def _typed(plain: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    array = np.strings.decode(plain, "utf-8", "surrogatepass") if dtype.kind == "U" else plain.view(dtype)
    array.flags.writeable = False
    return array


def _writing(array: NDArray[Any], file: h5py.File, fraction: float) -> Task[str]:
    digest = _digest_of_header(array)
    for rows in _blocks(array):
        yield Progress("Saving", fraction)
        digest.update(array[rows].tobytes())
    name: str = digest.hexdigest()
    if name not in file:
        stored = file.create_dataset(name, array.shape, array.dtype)
        for rows in _blocks(array):
            yield Progress("Saving", fraction)
            stored[rows] = array[rows]
    return name


def _reading(file: h5py.File, name: str, fraction: float) -> Task[NDArray[Any]]:
    # Links, virtual datasets and external storage would read other files.
    if "/" in name or not isinstance(file.get(name, getlink=True), h5py.HardLink):
        raise ValueError("an array is not in the file")
    stored = file[name]
    if not isinstance(stored, h5py.Dataset) or stored.is_virtual or stored.external:
        raise ValueError("an array is not in the file")
    if stored.dtype.kind not in "biufS" or not stored.nbytes <= stored.id.get_storage_size():
        raise ValueError("an array is incomplete")
    require_memory(stored.nbytes, "Opening this project")
    array = np.empty(stored.shape, stored.dtype.str)
    digest = _digest_of_header(array)
    for rows in _blocks(array):
        yield Progress("Opening the project", fraction)
        array[rows] = stored[rows]
        digest.update(array[rows].tobytes())
    if digest.hexdigest() != name:
        raise ValueError("an array does not match its checksum")
    array.flags.writeable = False
    return array


def _digest_of_header(array: NDArray[Any]) -> Any:
    return hashlib.sha1(f"{array.dtype.str}{array.shape}".encode(), usedforsecurity=False)


def _blocks(array: NDArray[Any]) -> Iterator[Any]:
    if array.ndim == 0:
        yield ...
    elif array.size:
        step = max(1, _BYTES_AT_ONCE * len(array) // array.nbytes)
        yield from (slice(start, start + step) for start in range(0, len(array), step))
