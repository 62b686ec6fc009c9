"""Cells named in the user's terms: a box, a diagonal band, a list, or a rule on values."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TypeAlias

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from tcgui.data.axis import Axis
from tcgui.data.cells import Flags, Floats, Integers
from tcgui.data.naming import indices_of, labels_of, listing
from tcgui.data.observations import Observations
from tcgui.data.region import IndexSet, Region
from tcgui.errors import InputError
from tcgui.limits import require_memory


class _Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, tag_field="kind"):
    pass


class Span(_Record, frozen=True, tag="span"):
    """The indices of a mode from one label to another, both included."""

    mode: str
    first: str
    last: str

    def indices(self, axis: Axis) -> Integers:
        ends = indices_of(axis, (self.first, self.last))
        return np.arange(ends.min(), ends.max() + 1)

    @property
    def description(self) -> str:
        return f"{self.mode} {self.first} to {self.last}"


class Labels(_Record, frozen=True, tag="labels"):
    mode: str
    labels: tuple[str, ...]

    def indices(self, axis: Axis) -> Integers:
        return np.unique(indices_of(axis, self.labels))

    @property
    def description(self) -> str:
        return f"{self.mode} {listing(self.labels)}"


class _Place(_Record, frozen=True):
    """An area that is known without the values, so that it covers holes too."""

    def region(self, observations: Observations) -> Region:
        raise NotImplementedError

    def entries(self, observations: Observations) -> Flags:
        """Which observed cells lie inside."""
        return self.region(observations).contains(observations.indices, observations.shape)


class Box(_Place, frozen=True, tag="box"):
    """Chosen indices of some modes. The other modes are taken whole."""

    sides: tuple[Span | Labels, ...]

    def __post_init__(self) -> None:
        if len({side.mode for side in self.sides}) < len(self.sides):
            raise InputError("A box can have only one side in each mode.")

    @classmethod
    def of(cls, observations: Observations, indices: Mapping[int, ArrayLike]) -> Box:
        """The box of the given indices, by mode number."""
        sides: list[Span | Labels] = []
        for mode, given in sorted(indices.items()):
            axis, chosen = observations.axes[mode], np.unique(given)
            if len(chosen) > 2 and chosen[-1] - chosen[0] == len(chosen) - 1:
                if len(chosen) < axis.size:
                    sides.append(Span(axis.name, *labels_of(axis, chosen[[0, -1]])))
            else:
                sides.append(Labels(axis.name, labels_of(axis, chosen)))
        return cls(tuple(sides))

    def region(self, observations: Observations) -> Region:
        modes = (observations.mode(side.mode) for side in self.sides)
        return Region(
            tuple(
                IndexSet((mode,), side.indices(observations.axes[mode])[:, None])
                for mode, side in zip(modes, self.sides, strict=True)
            )
        )

    @property
    def description(self) -> str:
        return "; ".join(side.description for side in self.sides) or "every cell"


class Band(_Place, frozen=True, tag="band"):
    """The cells where `low <= y - slope * x <= high`, in the `Axis.coordinates` of modes `x` and `y`.

    First-order scatter in a fluorescence map has slope 1, with x the excitation; second-order has slope 2.
    A limit left out is no limit.
    """

    x: str
    y: str
    low: float | None = None
    high: float | None = None
    slope: float = 1.0

    def __post_init__(self) -> None:
        _check_limits(self.low, self.high)
        if self.x == self.y or not math.isfinite(self.slope):
            raise InputError("A band needs two different modes and a finite slope.")

    def region(self, observations: Observations) -> Region:
        modes = observations.mode(self.x), observations.mode(self.y)
        x, y = (observations.axes[mode].coordinates for mode in modes)
        require_memory(32 * len(x) * len(y), f"Marking a band across {len(x):,} × {len(y):,} indices")
        return Region((IndexSet(modes, np.argwhere(self._contains(x[:, None], y))),))

    def entries(self, observations: Observations) -> Flags:
        modes = observations.mode(self.x), observations.mode(self.y)
        return self._contains(*(observations.axes[m].coordinates[observations.indices[:, m]] for m in modes))

    def _contains(self, x: Floats, y: Floats) -> Flags:
        return _within(y - self.slope * x, self.low, self.high)

    @property
    def description(self) -> str:
        times = "" if self.slope == 1 else f"{self.slope:g} × "
        return f"the band where {self.y} − {times}{self.x} is {_limits_text(self.low, self.high)}"


class CellList(_Place, frozen=True, tag="list"):
    """Listed combinations of labels in `modes`, one column of labels a mode. Other modes are taken whole."""

    modes: tuple[str, ...]
    columns: tuple[tuple[str, ...], ...]

    def __post_init__(self) -> None:
        if len(set(self.modes)) != len(self.columns) or len({len(column) for column in self.columns}) != 1:
            raise InputError("A list of cells needs one column of labels a mode, all of one length.")

    @classmethod
    def of(cls, observations: Observations, cells: IndexSet) -> CellList:
        axes = [observations.axes[mode] for mode in cells.modes]
        columns = (labels_of(axis, column) for axis, column in zip(axes, cells.members.T, strict=True))
        return cls(tuple(axis.name for axis in axes), tuple(columns))

    def region(self, observations: Observations) -> Region:
        modes = tuple(observations.mode(mode) for mode in self.modes)
        columns = [
            indices_of(observations.axes[m], labels) for m, labels in zip(modes, self.columns, strict=True)
        ]
        return Region((IndexSet(modes, np.unique(np.column_stack(columns), axis=0)),))

    @property
    def description(self) -> str:
        if len(self.columns[0]) == 1:
            return ", ".join(
                f"{mode} {label}" for mode, (label,) in zip(self.modes, self.columns, strict=True)
            )
        return f"{len(self.columns[0]):,} places in {' × '.join(self.modes)}"


class ValueRule(_Record, frozen=True, tag="values"):
    """The observations from `low` to `high`, both included, or with `outside` all the others."""

    low: float | None = None
    high: float | None = None
    outside: bool = False
    within: Box | None = None
    """Where the rule applies, if not everywhere: one variable of a panel, say."""

    def __post_init__(self) -> None:
        _check_limits(self.low, self.high)

    def entries(self, observations: Observations) -> Flags:
        matching = _within(observations.values, self.low, self.high) ^ self.outside
        return matching if self.within is None else matching & self.within.entries(observations)

    def region(self, observations: Observations) -> Region:
        cells = observations.indices[self.entries(observations)]
        return Region((IndexSet(tuple(range(observations.ndim)), cells),))

    @property
    def description(self) -> str:
        rule = f"values {_limits_text(self.low, self.high)}"
        if self.outside:
            sides = (("below", self.low), ("above", self.high))
            rule = "values " + " or ".join(f"{side} {limit:g}" for side, limit in sides if limit is not None)
        return rule if self.within is None else f"{rule} in {self.within.description}"


Area: TypeAlias = Box | Band | CellList | ValueRule


def _within(values: Floats, low: float | None, high: float | None) -> Flags:
    return (values >= (-np.inf if low is None else low)) & (values <= (np.inf if high is None else high))


def _check_limits(low: float | None, high: float | None) -> None:
    limits = [limit for limit in (low, high) if limit is not None]
    if not limits or not all(map(math.isfinite, limits)) or limits != sorted(limits):
        raise InputError("Give a finite lower limit, a finite upper limit, or both with the lower one first.")


def _limits_text(low: float | None, high: float | None) -> str:
    if low is None:
        return f"at most {high:g}"
    return f"at least {low:g}" if high is None else f"from {low:g} to {high:g}"
