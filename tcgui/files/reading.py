"""The one way in, for the window, the command line and `tcgui.read`."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from tcgui.data.observations import Observations
from tcgui.errors import InputError
from tcgui.files.archive import Archive, explained
from tcgui.files.kinds import FileKind, file_kind
from tcgui.files.options import ReadOptions
from tcgui.files.own_exports import restored
from tcgui.files.source import Source
from tcgui.files.tables.options import TableOptions
from tcgui.files.tree import Node, nodes_of
from tcgui.progress import Progress, Task, between, finish

__all__ = ["FileKind", "Node", "contents", "file_kind", "read", "reading"]

# A module, and the library beneath it, is imported only when a file needs it.
_MODULES = {
    FileKind.HDF5: "hdf5",
    FileKind.NETCDF3: "netcdf3",
    FileKind.NPY: "npy",
    FileKind.NPZ: "npz",
    FileKind.MATLAB5: "matlab5",
    FileKind.MATLAB73: "matlab73",
}


def read(
    path: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    variable: str | None = None,
    **options: Any,
) -> Observations:
    """The file, whole. `options` are the fields of `ReadOptions`; several paths are a stack of tables."""
    paths = [path] if isinstance(path, str | os.PathLike) else path
    paths = [Path(each).expanduser() for each in paths]
    source = finish(reading(paths, _checked_options({"variable": variable, **options})))
    for note in source.notes:
        logging.getLogger("tcgui").warning("%s", note)
    return source.observations


def reading(paths: Sequence[str | os.PathLike[str]], options: ReadOptions) -> Task[Source]:
    files = [Path(path) for path in paths]
    if not files:
        raise InputError("There is no file to read.")
    yield Progress(f"Opening {files[0].name}")
    kinds = [file_kind(file) for file in files]
    if all(kind is FileKind.TABLE for kind in kinds):
        from tcgui.files.tables.reading import reading_table

        return (yield from reading_table(files, options))
    if len(files) > 1:
        raise InputError("Only tables can be stacked into one tensor. Open other files one at a time.")
    for name in TableOptions.__struct_fields__:
        if name not in ("fold", "repeated") and getattr(options, name) is not None:
            raise InputError(f"The option '{name}' is for tables, and {files[0].name} is not one.")
    source = yield from _reading_array(files[0], kinds[0], options)
    if options.fold is None:
        return source
    from tcgui.data.folding import fold_times

    folded = fold_times(source.observations, options.fold, options.repeated)
    return replace(source, observations=folded.observations, notes=source.notes + folded.notes)


def _reading_array(path: Path, kind: FileKind, options: ReadOptions) -> Task[Source]:
    from tcgui.files.extracting import extracting

    with explained(path):
        if kind is FileKind.TNS:
            from tcgui.files.formats.tns import parsing

            archive = yield from between(0.0, 0.8, parsing(path))
            return (yield from between(0.8, 1.0, extracting(archive, options)))
        with _opened(path, kind) as archive:
            return (yield from extracting(archive, options))


def contents(path: str | os.PathLike[str]) -> tuple[Node, ...]:
    """The datasets of a file, from its metadata. Formats that name none, such as tables, give none."""
    kind = file_kind(path)
    if kind in (FileKind.TABLE, FileKind.TNS):
        return ()
    with explained(Path(path)), _opened(Path(path), kind) as archive:
        return nodes_of(archive)


@contextmanager
def _opened(path: Path, kind: FileKind) -> Iterator[Archive]:
    with import_module(f"tcgui.files.formats.{_MODULES[kind]}").opened(path) as archive:
        yield restored(archive)


def _checked_options(options: dict[str, Any]) -> ReadOptions:
    """One value may stand for a list of one, and NumPy's numbers for Python's."""
    several = {field.name for field in msgspec.structs.fields(ReadOptions) if "tuple[" in str(field.type)}
    plain = {
        name: np.atleast_1d(np.asarray(value, object)).tolist() if name in several else value
        for name, value in options.items()
        if value is not None
    }
    try:
        plain = msgspec.to_builtins(plain, enc_hook=lambda value: np.asarray(value).tolist())
        return msgspec.convert(plain, ReadOptions, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"A reading option is wrong: {error}.") from None
