"""Test me: hide measured cells, fill them again, and see how the fills did."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from tcgui.completion.result import Cells, Result
from tcgui.completion.settings import Settings
from tcgui.data.cells import Floats, Indices
from tcgui.data.observations import Observations
from tcgui.data.region import Region
from tcgui.errors import InputError
from tcgui.progress import Progress, Task, relayed
from tcgui.workflow.pipeline import completing_on


@dataclass(frozen=True, eq=False)
class Trial:
    indices: Indices
    """The hidden cells."""
    measured: Floats
    refilled: Cells
    result: Result
    """The completion that did not see them."""
    error: float | None
    """RMSE in the original units. None if no hidden cell could be filled."""
    relative_error: float | None
    """RMSE in standard deviations of the data, as in `Validation`."""
    coverage: float | None
    """The share of the measurements that lie inside their 90% interval. None without intervals."""

    @property
    def unfilled(self) -> int:
        """How many hidden cells the remaining observations do not determine."""
        return int(np.isnan(self.refilled.values).sum())

    @property
    def description(self) -> str:
        if self.error is None:
            return f"The other observations determine none of the {len(self.indices):,} hidden cells."
        sentences = [
            f"{len(self.indices) - self.unfilled:,} hidden cells were refilled with an RMSE of "
            f"{self.error:.3g} ({self.relative_error:.2g} standard deviations)."
        ]
        if self.coverage is not None:
            sentences.append(f"{self.coverage:.0%} lay inside their 90% interval.")
        if self.unfilled:
            sentences.append(f"{self.unfilled:,} more were undetermined and stayed missing.")
        return " ".join(sentences)


def trying(
    observations: Observations, region: Region, settings: Settings, scheduler: str | None = None
) -> Task[Trial]:
    yield Progress("Hiding the region", 0.0)
    hidden = region.contains(observations.indices, observations.shape)
    if not hidden.any():
        raise InputError("That region has no observed cells to hide.")
    if hidden.all():
        raise InputError("That region holds every observation, which leaves none to fill it from.")
    task = completing_on(scheduler, observations.keeping(~hidden), settings)
    # A trial's provisional results must not be shown as the dataset's.
    result = yield from relayed(task, lambda progress: replace(progress, detail=None))
    indices, measured = observations.indices[hidden], observations.values[hidden]
    refilled = result.at(indices)
    misses = refilled.values - measured
    spread = result.units.spread_at(indices)
    inside = ((refilled.lower <= measured) & (measured <= refilled.upper))[~np.isnan(refilled.lower)]
    coverage = float(inside.mean()) if len(inside) else None
    return Trial(indices, measured, refilled, result, _rms(misses), _rms(misses / spread), coverage)


def _rms(misses: Floats) -> float | None:
    known = misses[~np.isnan(misses)]
    return float(np.hypot.reduce(known, initial=0) / np.sqrt(len(known))) if len(known) else None
