"""Where the CP model and the observations disagree: which cells, and which whole slices.

Residuals are taken in the units that were fitted, so that slices in different units are comparable.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tcgui.data.cells import Floats, Integers
from tcgui.data.observations import Observations
from tcgui.engine.model import CPModel
from tcgui.progress import checked_spans

_ENTRIES_AT_ONCE = 1 << 18


@dataclass(frozen=True, eq=False)
class Residuals:
    observations: Observations
    """In the units of the factors."""
    values: Floats
    """Observed less fitted, one an entry."""
    rmse: float

    @property
    def explained(self) -> float | None:
        """The share of the observations' variance that the model reproduces; None if they have none."""
        spread = float(np.std(self.observations.values))
        return 1 - (self.rmse / spread) ** 2 if spread > 0 else None

    def most_surprising(self, count: int) -> tuple[Integers, Floats]:
        """The entries furthest from the model, furthest first, and their residuals in RMSEs."""
        sizes = np.abs(self.values)
        count = min(count, int(np.count_nonzero(sizes)))
        largest = np.argpartition(sizes, -count)[len(sizes) - count :]
        entries = largest[np.lexsort((largest, -sizes[largest]))]
        return entries, self.values[entries] / self.rmse

    def by_index(self, mode: int) -> Floats:
        """Each slice's RMSE as a multiple of the whole tensor's; NaN where it has no observations."""
        counts = self.observations.counts[mode]
        squares = np.square(self.values / (self.rmse or 1.0))
        sums = np.bincount(self.observations.indices[:, mode], squares, len(counts))
        return np.sqrt(sums / np.where(counts > 0, counts, np.nan))


def residuals_of(observations: Observations, model: CPModel) -> Residuals:
    values = np.empty(len(observations))
    for block in checked_spans(len(values), _ENTRIES_AT_ONCE):
        values[block] = observations.values[block] - model.at(observations.indices[block])
    # Squares of very large or very small values would overflow or vanish.
    unit = float(np.abs(values).max()) or 1.0
    return Residuals(observations, values, unit * float(np.sqrt(np.mean(np.square(values / unit)))))
