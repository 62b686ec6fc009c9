"""Phrases that findings share."""

from __future__ import annotations

from collections.abc import Sequence

from tcgui.data.axis import Axis
from tcgui.data.cells import Integers
from tcgui.wording import shortened

_LISTED = 3
_LONGEST_LABEL = 28


def named(axis: Axis, indices: Sequence[int] | Integers) -> str:
    """Indices of one mode in the user's labels: `day 3, 4, 9 and 12 more`."""
    if len(indices) == axis.size > _LISTED:
        return f"all of {axis.name}"
    shown = indices if len(indices) <= _LISTED + 1 else indices[:_LISTED]
    labels = [shortened(" ".join(axis.label(int(index)).split()), _LONGEST_LABEL) for index in shown]
    if len(shown) < len(indices):
        labels.append(f"{len(indices) - len(shown):,} more")
    listed = " and ".join(filter(None, (", ".join(labels[:-1]), labels[-1])))
    # "mode 2 7" would not read.
    return f"{axis.name}{' =' if axis.name[-1:].isdigit() else ''} {listed}"
