"""Naming indices by their labels, in sentences and so that an edit means the same on another file."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tcgui.data.axis import Axis
from tcgui.data.cells import Integers, find_keys
from tcgui.errors import InputError
from tcgui.wording import shortened

_LISTED = 4
_LONGEST_LABEL = 28


def labels_of(axis: Axis, indices: ArrayLike) -> tuple[str, ...]:
    """A name for each index that `indices_of` finds again. Repeated labels are numbered: `A #2`."""
    chosen = np.asarray(indices, np.intp)
    return tuple((chosen.astype(str) if axis.labels is None else _distinct_texts(axis)[chosen]).tolist())


def indices_of(axis: Axis, labels: Sequence[str]) -> Integers:
    """Where each label lies. Numbers and times match by value, so that `250` finds `250.0`."""
    known = np.arange(axis.size) if axis.labels is None else axis.labels
    wanted = np.array(labels, str)
    found = np.full(len(wanted), -1)
    if known.dtype.kind in "iufM" and _is_distinct(known):
        found = _positions(known, _as_values(wanted, known.dtype))
    if len(found) != len(wanted) or (found < 0).any():
        found = _positions(_distinct_texts(axis), wanted)
    if (found < 0).any():
        absent = listing([repr(label) for label in wanted[found < 0].tolist()])
        ends = f"{axis.label(0)!r} to {axis.label(axis.size - 1)!r}"
        raise InputError(f"Mode '{axis.name}' has no label {absent}; its labels run from {ends}.")
    return found


def listing(words: Sequence[str] | NDArray[np.str_]) -> str:
    """The first few of `words`, for a sentence."""
    if len(words) > _LISTED:
        return f"{', '.join(words[: _LISTED - 1])} and {len(words) - _LISTED + 1:,} more"
    return ", ".join(words)


def named(axis: Axis, indices: Sequence[int] | Integers) -> str:
    """Indices of one mode in the user's labels: `day 3, 4, 9 and 12 more`."""
    if len(indices) == axis.size >= _LISTED:
        return f"all of {axis.name}"
    shown = indices if len(indices) <= _LISTED else indices[: _LISTED - 1]
    labels = [shortened(" ".join(axis.label(int(index)).split()), _LONGEST_LABEL) for index in shown]
    if len(shown) < len(indices):
        labels.append(f"{len(indices) - len(shown):,} more")
    listed = " and ".join(filter(None, (", ".join(labels[:-1]), labels[-1])))
    return after_name(axis.name, listed)


def after_name(mode: str, labels: str) -> str:
    # "mode 2 7" would not read.
    return f"{mode}{' =' if mode[-1:].isdigit() else ''} {labels}"


def _as_values(texts: NDArray[np.str_], dtype: np.dtype[Any]) -> NDArray[Any]:
    """The texts as labels of this type, or none if some text is no such label."""
    try:
        if dtype.kind in "iu" and (np.strings.find(texts, ".") >= 0).any():
            return texts.astype(np.float64)
        return texts.astype("M8" if dtype.kind == "M" else dtype)
    except (ValueError, OverflowError):
        return np.empty(0, dtype)


def _positions(known: NDArray[Any], wanted: NDArray[Any]) -> Integers:
    order = np.argsort(known, kind="stable")
    found = find_keys(known[order], wanted)
    return np.where(found >= 0, order[found], -1)


def _is_distinct(labels: NDArray[Any]) -> bool:
    ordered = np.sort(labels, kind="stable")
    return not (ordered[1:] == ordered[:-1]).any()


def _distinct_texts(axis: Axis) -> NDArray[np.str_]:
    if axis.labels is None or _is_distinct(axis.labels):
        return axis.texts
    _, group, counts = np.unique(axis.texts, return_inverse=True, return_counts=True)
    occurrence = np.empty(axis.size, np.intp)
    occurrence[np.argsort(group, kind="stable")] = np.arange(axis.size) - np.repeat(
        counts.cumsum() - counts, counts
    )
    numbered = np.strings.add(np.strings.add(axis.texts, " #"), (occurrence + 1).astype(str))
    return np.where(counts[group] > 1, numbered, axis.texts)
