"""Edits prepare observations for a fit. They are pure, and name modes by name and indices by label."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

from tcgui.data.edits.base import Origin
from tcgui.data.edits.cells import DeclareMissing, MarkNotApplicable, SetAside
from tcgui.data.edits.modes import (
    AttachLabels,
    Crop,
    DeclareOrdered,
    DropIndices,
    FoldMode,
    RenameMode,
    ReorderModes,
)
from tcgui.data.observations import Observations
from tcgui.errors import AmbiguousInputError, InputError
from tcgui.progress import check_cancelled

__all__ = [
    "AttachLabels",
    "Crop",
    "DeclareMissing",
    "DeclareOrdered",
    "DropIndices",
    "Edit",
    "FoldMode",
    "MarkNotApplicable",
    "Origin",
    "RenameMode",
    "ReorderModes",
    "SetAside",
    "apply_edits",
]

Edit: TypeAlias = (
    AttachLabels
    | Crop
    | DeclareMissing
    | DeclareOrdered
    | DropIndices
    | FoldMode
    | MarkNotApplicable
    | RenameMode
    | ReorderModes
    | SetAside
)


def apply_edits(source: Observations, edits: Iterable[Edit]) -> Observations:
    observations = source
    for edit in edits:
        check_cancelled()
        try:
            observations = edit.apply(observations)
        except AmbiguousInputError:
            raise
        except InputError as error:
            raise InputError(f'The edit "{edit.description}" cannot be made. {error}') from error
    return observations
