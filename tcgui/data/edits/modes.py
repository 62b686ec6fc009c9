"""Edits of the modes: their names, order, labels and extent."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tcgui.data.areas import Labels, Span
from tcgui.data.axis import Axis, runs_one_way
from tcgui.data.edits.base import BaseEdit
from tcgui.data.folding import fold
from tcgui.data.layout import Calendar, RepeatRule
from tcgui.data.moving import taken, transposed
from tcgui.data.naming import after_name, labels_of, listing
from tcgui.data.observations import Observations
from tcgui.errors import InputError


class RenameMode(BaseEdit, frozen=True):
    mode: str
    name: str

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise InputError("A mode needs a name.")

    def apply(self, observations: Observations) -> Observations:
        renamed, layout = _with_axis(observations, self.mode, name=self.name), observations.layout
        return renamed if layout is None else replace(renamed, layout=layout.renamed(self.mode, self.name))

    @property
    def description(self) -> str:
        return f"Rename {self.mode} to {self.name}"


class ReorderModes(BaseEdit, frozen=True):
    modes: tuple[str, ...]

    def apply(self, observations: Observations) -> Observations:
        order = [observations.mode(mode) for mode in self.modes]
        if sorted(order) != list(range(observations.ndim)):
            names = ", ".join(axis.name for axis in observations.axes)
            raise InputError(f"A new order must name each mode once: {names}.")
        return transposed(observations, order)

    @property
    def description(self) -> str:
        return f"Order the modes as {', '.join(self.modes)}"


class AttachLabels(BaseEdit, frozen=True):
    """One label for each index. Numbers or times that run one way also make the mode ordered."""

    mode: str
    labels: tuple[int | float | str, ...]
    times: bool = False
    """The labels are ISO 8601 dates or times."""

    def __post_init__(self) -> None:
        if any(isinstance(label, float) and not math.isfinite(label) for label in self.labels):
            raise InputError(f"The labels for {self.mode} include a missing or infinite number.")

    @classmethod
    def of(cls, axis: Axis, labels: ArrayLike) -> AttachLabels:
        """From an array of numbers, times or texts."""
        array = np.ravel(labels)
        plain = array if array.dtype.kind in "iuf" else array.astype(str)
        if plain.dtype == np.float32:
            plain = plain.astype(str).astype(np.float64)  # 250.1, not 250.10000610351562
        return cls(axis.name, tuple(plain.tolist()), times=array.dtype.kind == "M")

    def apply(self, observations: Observations) -> Observations:
        try:
            labels = np.array(self.labels, "M8" if self.times else None)
        except ValueError:
            raise InputError(f"The labels for {self.mode} are not all ISO 8601 times.") from None
        one_way = labels.dtype.kind != "U" and runs_one_way(labels)
        ordered = one_way or observations.axes[observations.mode(self.mode)].ordered
        return _with_axis(observations, self.mode, labels=labels, ordered=ordered)

    @property
    def description(self) -> str:
        return f"Label {self.mode} with {listing([str(label) for label in self.labels])}"


class DeclareOrdered(BaseEdit, frozen=True):
    mode: str
    ordered: bool = True

    def apply(self, observations: Observations) -> Observations:
        return _with_axis(observations, self.mode, ordered=self.ordered)

    @property
    def description(self) -> str:
        return f"Declare {self.mode} {'ordered' if self.ordered else 'unordered'}"


class FoldMode(BaseEdit, frozen=True):
    """Fold times by a calendar, or any mode into runs of so many indices: 168 hours into 7 × 24."""

    mode: str
    by: Calendar | int
    repeated: RepeatRule | None = None
    """How to combine the measurements of an hour that the clocks repeated."""

    def apply(self, observations: Observations) -> Observations:
        return fold(observations, self.mode, self.by, self.repeated).observations

    @property
    def description(self) -> str:
        how = f"by {self.by}" if isinstance(self.by, str) else f"into cycles of {self.by:,}"
        return f"Fold {self.mode} {how}"


class Crop(BaseEdit, frozen=True):
    """Keep a mode from one label to another, both included."""

    mode: str
    first: str
    last: str

    @classmethod
    def of(cls, axis: Axis, first: int, last: int) -> Crop:
        return cls(axis.name, *labels_of(axis, [first, last]))

    def apply(self, observations: Observations) -> Observations:
        mode = observations.mode(self.mode)
        kept = Span(self.mode, self.first, self.last).indices(observations.axes[mode])
        return taken(observations, mode, kept)

    @property
    def description(self) -> str:
        return f"Crop {self.mode} from {self.first} to {self.last}"


class DropIndices(BaseEdit, frozen=True):
    mode: str
    labels: tuple[str, ...]

    @classmethod
    def of(cls, axis: Axis, indices: ArrayLike) -> DropIndices:
        return cls(axis.name, labels_of(axis, indices))

    def apply(self, observations: Observations) -> Observations:
        mode = observations.mode(self.mode)
        axis = observations.axes[mode]
        kept = np.delete(np.arange(axis.size), Labels(self.mode, self.labels).indices(axis))
        if len(kept) == 0:
            raise InputError(f"That would drop every index of {self.mode}.")
        return taken(observations, mode, kept)

    @property
    def description(self) -> str:
        why = ", which the file leaves out" if self.origin == "file-exclusions" else ""
        return f"Drop {after_name(self.mode, listing(self.labels))}{why}"


def _with_axis(observations: Observations, mode: str, **changes: Any) -> Observations:
    axes = list(observations.axes)
    number = observations.mode(mode)
    axes[number] = replace(axes[number], **changes)
    return replace(observations, axes=tuple(axes))
