"""What a file holds, and which of its arrays is the tensor."""

from __future__ import annotations

import math
import posixpath
import re
from dataclasses import dataclass
from typing import Literal

from tcgui.data.cells import Shape, shape_text
from tcgui.data.labelled import text_attribute
from tcgui.data.naming import listing
from tcgui.data.observations import checked_shape
from tcgui.errors import AmbiguousInputError, InputError
from tcgui.files.archive import Archive, Variable, beside
from tcgui.files.blocks import FIELDS

# Attributes by which a variable names others that only describe it.
_REFERENCES = ("coordinates", "bounds", "climatology", "ancillary_variables", "cell_measures")


@dataclass(frozen=True)
class Node:
    path: str
    """With / between groups. It is the `variable` that reads this dataset."""
    shape: Shape
    dtype: str
    problem: str
    """Why it cannot be read as a tensor, or ""."""
    plausible: bool
    """It could be the data. A file with only one such dataset needs no choice."""


def nodes_of(archive: Archive) -> tuple[Node, ...]:
    plausible = set(_plausible(archive))
    return tuple(
        Node(
            path,
            variable.shape,
            "text" if variable.dtype.kind in "SU" else variable.dtype.name,
            _problem(variable),
            path in plausible,
        )
        for path, variable in archive.variables.items()
    )


def chosen_path(archive: Archive, name: str | None, mask: str | None) -> str:
    """The path of the tensor that the user named, or of the only plausible one."""
    if not archive.variables:
        raise InputError("The file holds no arrays.")
    paths = [found_path(archive, name)] if name else _plausible(archive)
    if mask and len(paths) > 1:
        paths = [path for path in paths if path != found_path(archive, mask)]
    if len(paths) > 1:
        choices: dict[str, object] = {titled(archive, path): path for path in paths}
        question = f"The file holds several tensors: {listing(list(choices))}. Which one is the data?"
        raise AmbiguousInputError(question, "variable", choices)
    path = paths[0] if paths else max(archive.variables, key=lambda path: _likeness(archive.variables[path]))
    if problem := _problem(archive.variables[path]):
        raise InputError(
            f"Cannot read '{path}'. {problem}"
            if paths
            else f"The file holds no tensor. Of '{path}': {problem}"
        )
    return path


def found_path(archive: Archive, name: str) -> str:
    """A variable by its path, or by its last part where only one has that name."""
    path = name.strip("/")
    matches = (
        [path] if path in archive.variables else [p for p in archive.variables if p.endswith(f"/{path}")]
    )
    if len(matches) != 1:
        raise InputError(f"The file has no '{name}'. It holds {listing(matches or list(archive.variables))}.")
    return matches[0]


def mask_sense(path: str) -> Literal["missing", "observed", "unknown"] | None:
    """What the name of a dataset says that its ones mark, or None if it is not named like a mask."""
    words = set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", posixpath.basename(path)).lower()))
    if words - {"is", "mask"} in ({"missing"}, {"invalid"}, {"unobserved"}):
        return "missing"
    if words - {"is", "mask"} in ({"observed"}, {"valid"}, {"measured"}):
        return "observed"
    return "unknown" if words & {"mask", "masked", "omega"} else None


def _problem(variable: Variable) -> str:
    if variable.problem:
        return variable.problem
    if variable.dtype.kind not in "biuf":
        held = {"c": "complex numbers", "S": "text", "U": "text", "V": "records"}.get(variable.dtype.kind)
        return f"It holds {held or variable.dtype.name + ' values'}, not real numbers."
    try:
        checked_shape(variable.shape)
    except InputError as error:
        return str(error)
    return ""


def _plausible(archive: Archive) -> list[str]:
    readable = {path: found for path, found in archive.variables.items() if not _problem(found)}
    if all(name in readable for name in FIELDS):
        return [FIELDS[0]]
    describing = {
        beside(path, name)
        for path, variable in archive.variables.items()
        for attribute in _REFERENCES
        for name in text_attribute(variable.attributes, attribute).split()
    }
    # A broken tensor still competes, lest some lesser array be opened in its place.
    broken = {path: found for path, found in archive.variables.items() if found.problem and found.shape}
    standing = {
        path: (path not in describing and not _is_mask(path, variable), *_likeness(variable)[:2])
        for path, variable in (readable | broken).items()
    }
    best = max(standing.values(), default=None)
    # Of several paths to one array, one that names its modes is kept.
    rivals = sorted(
        (path for path in standing if standing[path] == best),
        key=lambda path: not any(archive.variables[path].dimensions),
    )
    distinct = {archive.variables[path].identity: path for path in reversed(rivals)}
    return list(filter(set(distinct.values()).__contains__, archive.variables))


def _is_mask(path: str, variable: Variable) -> bool:
    # Real numbers named "observed" are likelier the data than its mask.
    named = mask_sense(path) is not None if variable.dtype.kind != "f" else mask_sense(path) == "unknown"
    return named or variable.dtype.kind == "b"


def _likeness(variable: Variable) -> tuple[bool, bool, bool, int]:
    """Orders arrays by how much they look like the data: matrices over vectors, tensors over matrices."""
    long_modes = sum(length > 1 for length in variable.shape)
    return long_modes > 1, len(variable.shape) > 2, bool(variable.problem), math.prod(variable.shape)


def titled(archive: Archive, path: str) -> str:
    return f"{path} ({shape_text(archive.variables[path].shape)})"
