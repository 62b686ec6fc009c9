"""Vectors stored beside a tensor that could label its modes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from numpy.typing import NDArray

from tcgui.data.axis import Axis, runs_one_way
from tcgui.data.edits import AttachLabels, Edit, RenameMode
from tcgui.data.observations import Observations

Vectors: TypeAlias = Mapping[str, NDArray[Any]]


def vectors_for(axis: Axis, vectors: Vectors) -> dict[str, NDArray[Any]]:
    return {name: each for name, each in {**vectors, **axis.annotations}.items() if len(each) == axis.size}


def likely_labels(observations: Observations, vectors: Vectors) -> Iterator[tuple[int, str]]:
    """Each unlabelled mode with the one vector that runs one way and fits that mode alone."""
    for mode, axis in enumerate(observations.axes):
        if axis.labels is None and observations.shape.count(axis.size) == 1:
            names = [name for name, each in vectors.items() if len(each) == axis.size and _is_a_scale(each)]
            if len(names) == 1:
                yield mode, names[0]


def adopting(observations: Observations, mode: int, name: str, vectors: Vectors) -> tuple[Edit, ...]:
    """The edits that give a mode a vector's labels, and its name if the mode has none."""
    axis = observations.axes[mode]
    labelled = AttachLabels.of(axis, vectors[name])
    nameless = axis.name == f"mode {mode}" and name not in (other.name for other in observations.axes)
    return (labelled, RenameMode(axis.name, name)) if nameless else (labelled,)


def _is_a_scale(vector: NDArray[Any]) -> bool:
    return vector.dtype.kind in "iufM" and runs_one_way(vector)
