"""One mode of a tensor, as its user knows it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tcgui.data.cells import Floats, Integers
from tcgui.errors import InputError

Attributes: TypeAlias = dict[str, str | int | float | tuple[float, ...]]


@dataclass(frozen=True, eq=False)
class Axis:
    name: str
    size: int
    labels: NDArray[Any] | None = None
    """Numbers, `datetime64` or text, one an index. Without them an index is known by its position."""
    ordered: bool = False
    """Neighbouring indices are neighbours in the world: times, wavelengths, latitudes."""
    attributes: Attributes = field(default_factory=dict)
    annotations: dict[str, NDArray[Any]] = field(default_factory=dict)
    """Further labels that depend on this mode alone, such as each country's continent."""
    fold: FoldPart | None = None
    """Set if this is one of the modes that a longer one was folded into."""

    def __post_init__(self) -> None:
        if self.labels is not None:
            labels = np.array(self.labels)
            if labels.shape != (self.size,):
                raise InputError(f"Mode '{self.name}' has {self.size} indices but {labels.size} labels.")
            labels = labels if labels.dtype.kind in "iufmMU" else labels.astype(str)
            labels.flags.writeable = False
            object.__setattr__(self, "labels", labels)

    def label(self, index: int) -> str:
        return str(index) if self.labels is None else str(_spelled(self._shown[[index]])[0])

    @cached_property
    def texts(self) -> NDArray[np.str_]:
        """Every label as it is shown. Edits name indices by these texts."""
        return _spelled(self._shown)

    @cached_property
    def _shown(self) -> NDArray[Any]:
        """The labels in the simplest type that holds them all."""
        labels: NDArray[Any] = np.arange(self.size) if self.labels is None else self.labels
        if labels.dtype.kind == "f" and (np.abs(labels) < 1e15).all() and (labels == labels.round()).all():
            return labels.astype(np.int64)
        return coarsest(labels) if labels.dtype.kind == "M" else labels

    @property
    def coordinates(self) -> Floats:
        """Where each index lies: its numeric or time label if these run one way, else its position."""
        if self.labels is not None and (self.ordered or self.labels.dtype.kind != "U"):
            # Numbers such as 0.50 are held as text, to stay as typed.
            with suppress(ValueError):
                places = self.labels.astype(np.float64)
                if runs_one_way(places):
                    return places
        return np.arange(self.size, dtype=np.float64)

    def take(self, indices: Integers) -> Axis:
        """The axis of the chosen indices. Each keeps the label it had, also if that was its position."""
        return replace(
            self,
            size=len(indices),
            labels=np.asarray(indices) if self.labels is None else self.labels[indices],
            annotations={name: values[indices] for name, values in self.annotations.items()},
            fold=self.fold and replace(self.fold, offsets=self.fold.offsets[indices]),
        )

    def spread(self, labels: NDArray[Any], positions: Integers) -> Axis:
        """A longer axis with these labels, on which the present indices lie at `positions`."""
        annotations = {}
        for name, values in self.annotations.items():
            annotations[name] = np.full(len(labels), "", values.astype(str).dtype)
            annotations[name][positions] = values
        return replace(self, size=len(labels), labels=labels, ordered=True, annotations=annotations)


@dataclass(frozen=True, eq=False)
class FoldPart:
    """A cell's index in `whole` is the sum of its offsets in all the modes that `whole` was folded into."""

    whole: Axis
    offsets: Integers


def index_text(axis: Axis, index: int) -> str:
    return f"{axis.name}{' =' if axis.labels is None else ''} {axis.label(index)}"


def runs_one_way(values: NDArray[Any]) -> bool:
    return any((run[1:] > run[:-1]).all() for run in (values, values[::-1]))


def time_texts(times: NDArray[np.datetime64]) -> NDArray[np.str_]:
    """ISO 8601 with a space before the time, and no finer than the times need."""
    return _spelled(coarsest(times))


def coarsest(
    times: NDArray[np.datetime64], units: tuple[str, ...] = ("Y", "M", "D", "m", "s", "ms", "us")
) -> NDArray[np.datetime64]:
    """The times in the first of `units` that holds them all. Days never become months or years."""
    own = np.datetime_data(times.dtype)[0]
    casts = (
        times.astype(f"M8[{unit}]", copy=False) for unit in units if unit == own or unit not in ("Y", "M")
    )
    return next((cast for cast in casts if cast is times or ((cast == times) | np.isnat(times)).all()), times)


def _spelled(labels: NDArray[Any]) -> NDArray[np.str_]:
    texts = labels.astype(str, copy=False)
    return (
        np.where(np.isnat(labels), texts, np.strings.replace(texts, "T", " "))
        if labels.dtype.kind == "M"
        else texts
    )
