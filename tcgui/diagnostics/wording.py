"""Phrases that findings share."""

from __future__ import annotations

from collections.abc import Sequence

from tcgui.data.axis import Axis
from tcgui.data.cells import Integers
from tcgui.diagnostics.finding import Place, View

_LISTED = 3
_LONGEST_LABEL = 28


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}" if count < 10**15 else f"{count:.2g} {noun}s"


def named(axis: Axis, indices: Sequence[int] | Integers) -> str:
    """Indices of one mode in the user's labels: `day 3, 4, 9 and 12 more`."""
    if len(indices) == axis.size > _LISTED:
        return f"all of {axis.name}"
    shown = indices if len(indices) <= _LISTED + 1 else indices[:_LISTED]
    labels = [_shortened(axis.label(int(index))) for index in shown]
    if len(shown) < len(indices):
        labels.append(f"{len(indices) - len(shown):,} more")
    listed = " and ".join(filter(None, (", ".join(labels[:-1]), labels[-1])))
    # "mode 2 7" would not read.
    return f"{axis.name}{' =' if axis.name[-1:].isdigit() else ''} {listed}"


def percent(share: float) -> str:
    """Never rounded to all or nothing."""
    if share < 0.01:
        return f"{100 * share:.1g}%"
    return f"{min(share, 0.99) if share < 1 else share:.0%}"


def place_of(view: View, ndim: int, modes: tuple[int, ...], indices: dict[int, int]) -> Place:
    return Place(view, modes, tuple(indices.get(mode) for mode in range(ndim)))


def map_modes(shape: Sequence[int], mode: int) -> tuple[int, int]:
    """The map on which a slice or fibre of `mode` shows best: against the longest other mode."""
    other = max((other for other in range(len(shape)) if other != mode), key=shape.__getitem__)
    return min(mode, other), max(mode, other)


def _shortened(label: str) -> str:
    label = " ".join(label.split())
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"
