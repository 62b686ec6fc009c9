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
        require_writable(path, overwrite)
        draft.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        _flush(draft, os.O_RDWR)
        require_writable(path, overwrite)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {Path(path)}: {_cause(error)}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
    # The new name is durable once its folder is. Windows and some network drives cannot flush a folder.
    with suppress(OSError):
        _flush(target.parent, os.O_RDONLY)


def require_writable(path: str | os.PathLike[str], overwrite: bool = False) -> None:
    """Refuse a name that could not be written, before any work is spent on it."""
    target = Path(os.path.realpath(path))
    if not os.path.isdir(target.parent):  # noqa: PTH112  Path raises where a folder cannot be entered.
        cause = "its folder does not exist"
    elif not os.access(target.parent, os.W_OK | os.X_OK):
        cause = "its folder is read-only"
    elif not os.access(target, os.F_OK):
        return
    elif not target.is_file():
        cause = "it is a folder or a device, not a file"
    elif not overwrite:
        raise InputError(f"{Path(path)} already exists. Choose another name, or ask to overwrite it.")
    elif not os.access(target, os.W_OK):
        cause = "the file is read-only"
    else:
        return
    raise InputError(f"Cannot write {Path(path)}: {cause}.")


def _flush(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _cause(error: OSError) -> str:
    # The folder is known to be writable. Windows will not replace a file that is open.
    if error.errno == errno.EACCES:
        return "permission is denied, perhaps because another program has it open"
    # HDF5 puts a page of its own state into the message.
    return os.strerror(error.errno).lower() if error.errno else " ".join(str(error).split())
