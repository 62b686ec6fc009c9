"""Telling the format of a file from its content, since extensions lie."""

from __future__ import annotations

import gzip
import os
import re
import zipfile
from enum import StrEnum
from pathlib import Path
from typing import IO, cast

from tcgui.errors import InputError
from tcgui.files.archive import explained
from tcgui.files.atomic import PARTIAL_SUFFIX
from tcgui.files.own_exports import TNS_OPENING

# It fills the start of HDF5's user block, where even a truncated or later project can be recognised.
PROJECT_SIGNATURE = b"tcgui project\n"

_HEAD_SIZE = 1 << 16
_HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"
_TOOLBOX_HEADER = re.compile(r"(?i)(sptensor|tensor|ktensor|matrix)\n\d+\n")
_ENTRY = re.compile(r"(?i)(\d+(\.\d*(e\+\d+)?)?\s+){2,}([-+.\de]+|nan)")


class FileKind(StrEnum):
    HDF5 = "HDF5"
    """Also netCDF-4, which is HDF5 inside."""
    NETCDF3 = "netCDF-3"
    NPY = "NumPy array"
    NPZ = "NumPy archive"
    MATLAB5 = "MATLAB 5 or 7"
    MATLAB73 = "MATLAB 7.3"
    TNS = "tensor text"
    TABLE = "table"


ARRAY_SUFFIXES = (".h5", ".hdf5", ".hdf", ".he5", ".nxs", ".nc", ".nc4", ".cdf", ".npy", ".npz", ".mat")
TNS_SUFFIXES = (".tns", ".tns.gz")


def file_kind(path: str | os.PathLike[str]) -> FileKind:
    path = Path(path)
    with explained(path):
        if not path.is_file():
            cause = "it is a folder or a device, not a file" if path.exists() else "there is no such file"
            raise InputError(f"Cannot read {path}: {cause}.")
        if path.suffix == PARTIAL_SUFFIX:
            raise InputError(f"{path.name} is what an interrupted write left behind, and can be deleted.")
        with path.open("rb") as file:
            head = file.read(_HEAD_SIZE)
        if not head:
            raise InputError(f"{path.name} is empty.")
        return _binary_kind(path, head) or _text_kind(path)


def unpacked(file: IO[bytes]) -> IO[bytes]:
    """The content of a file that may be gzipped."""
    is_gzipped = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    return cast(IO[bytes], gzip.GzipFile(fileobj=file)) if is_gzipped else file


def _binary_kind(path: Path, head: bytes) -> FileKind | None:
    if head.startswith(PROJECT_SIGNATURE):
        raise InputError(
            f"{path.name} is a project. Open it on its own, in the window or on the command line."
        )
    # The signature may follow a block of the writer's own, as it does in MATLAB 7.3.
    if any(head.startswith(_HDF5_SIGNATURE, start) for start in (0, *(512 << n for n in range(7)))):
        return FileKind.MATLAB73 if head.startswith(b"MATLAB 7.3") else FileKind.HDF5
    if head[124:128] in (b"\x00\x01IM", b"\x01\x00MI"):
        return FileKind.MATLAB5
    if head.startswith((b"CDF\x01", b"CDF\x02")):
        return FileKind.NETCDF3
    if head.startswith((b"CDF\x05", b"\x0e\x03\x13\x01")):
        name = "netCDF with 64-bit data (CDF-5)" if head.startswith(b"CDF") else "HDF4"
        raise InputError(f"{path.name} is {name}, which tcgui cannot read. Convert it to netCDF-4.")
    if head.startswith(b"\x93NUMPY"):
        return FileKind.NPY
    if head.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(path) as members:
            has_arrays = any(name.endswith(".npy") for name in members.namelist())
        return FileKind.NPZ if has_arrays else FileKind.TABLE
    return None


def _text_kind(path: Path) -> FileKind:
    with path.open("rb") as file:
        head = unpacked(file).read(_HEAD_SIZE)
    if head.startswith((_HDF5_SIGNATURE, b"CDF\x01", b"CDF\x02", b"\x93NUMPY", b"MATLAB")):
        raise InputError(f"{path.name} is gzipped or cut short. If it is gzipped, unpack it first.")
    text = head.decode("ascii", "ignore").replace("\0", "")
    lines = [entry for line in text.splitlines() if (entry := line.partition("#")[0].strip())]
    if text.startswith(TNS_OPENING + "{") or _TOOLBOX_HEADER.match("\n".join(lines[:3])):
        return FileKind.TNS
    if path.name.lower().endswith(TNS_SUFFIXES):
        has_separators = lines and all(re.search(r"[,;]", line) for line in lines[:5])
        return FileKind.TABLE if has_separators else FileKind.TNS
    # With tabs, the same lines may as well be a table of whole numbers.
    if lines and all(_ENTRY.fullmatch(line) and "\t" not in line for line in lines[:5]):
        return FileKind.TNS
    # Under such a name, text that is no table is mostly what a failed download left.
    is_table = head.startswith(b"PAR1") or (b"\0" not in head and re.match(r"[^<\n][^\n]*[,;\t]", text))
    if path.suffix.lower() in ARRAY_SUFFIXES and not is_table:
        raise InputError(f"{path.name} is damaged, or is not the format that its name says.")
    return FileKind.TABLE
