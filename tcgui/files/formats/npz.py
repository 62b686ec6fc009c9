"""NumPy's .npz: a zip of .npy files."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from tcgui.files.archive import Archive
from tcgui.files.formats.npy import array_variable


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    with zipfile.ZipFile(path) as members:
        names = [name for name in members.namelist() if name.endswith(".npy")]
        yield Archive({name[:-4].strip("/"): array_variable(partial(members.open, name)) for name in names})
