"""Edits that fold one mode into several, so that what repeats lines up."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tcgui.data.axis import Axis
from tcgui.data.edits.base import BaseEdit
from tcgui.data.moving import remapped
from tcgui.data.observations import Observations
from tcgui.data.region import IndexSet, Region
from tcgui.errors import InputError


class FoldMode(BaseEdit, frozen=True):
    """Cut a mode into runs of `period` indices: 168 hours into 7 × 24.

    The cells that pad a short last run are not applicable.
    """

    mode: str
    period: int
    outer: str = "cycle"
    inner: str = "step"
    """The names of the two new modes."""

    def apply(self, observations: Observations) -> Observations:
        mode = observations.mode(self.mode)
        axis = observations.axes[mode]
        if not 2 <= self.period < axis.size:
            raise InputError(
                f"The period of {self.mode} must be from 2 to {axis.size - 1:,}, not {self.period}."
            )
        firsts = np.arange(0, axis.size, self.period)
        axes = (
            Axis(self.outer, len(firsts), None if axis.labels is None else axis.labels[firsts], ordered=True),
            Axis(self.inner, self.period, ordered=True),
        )
        places = np.column_stack(np.divmod(np.arange(len(firsts) * self.period), self.period))
        folded = remapped(observations, mode, axes, places[: axis.size])
        if len(places) == axis.size:
            return folded
        padding = Region((IndexSet((mode, mode + 1), places[axis.size :]),))
        return replace(folded, excluded=(*folded.excluded, padding))

    @property
    def description(self) -> str:
        return f"Fold {self.mode} into {self.outer} × {self.inner}, {self.period:,} to a {self.outer}"
