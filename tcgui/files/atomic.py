"""Writing a file so that it appears whole or not at all."""

from __future__ import annotations

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tcgui.errors import InputError

PARTIAL_SUFFIX = ".partial"


@contextmanager
def atomic_path(path: str | os.PathLike[str], overwrite: bool = False) -> Iterator[Path]:
    """An empty file beside `path`, which takes its place once the block has ended well.

    The draft does not have the suffix of `path`, so that what a killed process leaves passes for nothing.
    """
    # Through a symbolic link, it is the file that is replaced and not the link.
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}{PARTIAL_SUFFIX}")
    try:
        _require_replaceable(target, overwrite)
        draft.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        _flush(draft, os.O_RDWR)
        _require_replaceable(target, overwrite)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {Path(path)}: {_cause(error)}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
    # The new name is durable once its folder is. Windows and some network drives cannot flush a folder.
    with suppress(OSError):
        _flush(target.parent, os.O_RDONLY)


def _require_replaceable(target: Path, overwrite: bool) -> None:
    if not target.exists():
        return
    if not target.is_file():
        raise InputError(f"Cannot write {target}: it is a folder or a device, not a file.")
    if not overwrite:
        raise InputError(f"{target} already exists. Choose another name, or ask to overwrite it.")
    if not os.access(target, os.W_OK):
        raise InputError(f"Cannot write {target}: the file is read-only.")


def _flush(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _cause(error: OSError) -> str:
    if error.errno == errno.ENOENT:
        return "its folder does not exist"
    # HDF5 puts a page of its own state into the message.
    return os.strerror(error.errno).lower() if error.errno else " ".join(str(error).split())
