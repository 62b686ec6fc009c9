"""netCDF classic, with 32-bit or 64-bit offsets."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import netcdf_file

from tcgui.files.archive import Archive, Variable
from tcgui.files.conventions import netcdf_default_fill, with_joined_characters


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    # Mapped, so that only the chosen variable is read. The map ends with its last array.
    with path.open("rb") as stream:
        file: Any = netcdf_file(stream, mmap=True)
    variables = {_name(name): _variable(stored) for name, stored in file.variables.items()}
    yield Archive(variables, _attributes(file))


def _variable(stored: Any) -> Variable:
    data, attributes = stored.data, _attributes(stored)
    variable = Variable(
        data.shape,
        data.dtype,
        lambda: np.array(data, data.dtype.newbyteorder("=")),
        dimensions=tuple(map(_name, stored.dimensions)),
        attributes=attributes,
        default_fill=netcdf_default_fill(data.dtype, attributes),
    )
    return with_joined_characters(variable)


def _attributes(owner: Any) -> dict[str, Any]:
    return {_name(name): value for name, value in owner._attributes.items()}


def _name(name: str) -> str:
    """Names are UTF-8 in the file, and SciPy reads them as Latin-1."""
    return name.encode("latin-1").decode(errors="replace")
