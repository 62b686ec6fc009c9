"""A model beside its observations, in units where no square overflows or vanishes."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tcgui.data.cells import Floats, Indices, Integers
from tcgui.data.observations import Observations
from tcgui.engine.model import CPModel

SAMPLED_CELLS = 4000

_LIVING_SHARE = 1e-4


def effective_rank(model: CPModel) -> int:
    """The components that the ridge has left alive."""
    weights = model.weights
    return max(int(np.count_nonzero(weights > _LIVING_SHARE * weights.max())), 1)


@dataclass(frozen=True, eq=False)
class ScaledFit:
    """Values, weights and errors are all shares of the largest observation."""

    observations: Observations
    model: CPModel
    ridge: float

    @cached_property
    def unit(self) -> float:
        return float(max(self.observations.values.max(), -self.observations.values.min())) or 1.0

    @cached_property
    def rank(self) -> int:
        """With no ridge, nothing holds a small component at zero."""
        return effective_rank(self.model) if self.ridge else self.model.rank

    @cached_property
    def occupied(self) -> tuple[Integers, ...]:
        """The indices of each mode that have observations. The rest have no fills."""
        return tuple(np.flatnonzero(counts) for counts in self.observations.counts)

    @cached_property
    def cell_count(self) -> int:
        return math.prod(map(len, self.occupied))

    @cached_property
    def weights(self) -> Floats:
        return self.model.weights / self.unit

    @cached_property
    def directions(self) -> tuple[Floats, ...]:
        """The factors with columns of length one, or zero."""
        lengths = [np.linalg.norm(factor, axis=0) for factor in self.model.factors]
        return tuple(f / np.where(n > 0, n, 1.0) for f, n in zip(self.model.factors, lengths, strict=True))

    @cached_property
    def congruences(self) -> Floats:
        """The cosine of the angle between each two components."""
        return np.asarray(np.prod([factor.T @ factor for factor in self.directions], axis=0))

    @cached_property
    def norm(self) -> float:
        """Of the whole fitted tensor."""
        return math.sqrt(max(float(self.weights @ self.congruences @ self.weights), 0.0))

    @cached_property
    def typical_value(self) -> float:
        return root_mean_square(self.observations.values / self.unit)

    @cached_property
    def sample(self) -> tuple[Indices, Floats]:
        """Some observed cells and their values."""
        count = len(self.observations)
        chosen = np.random.default_rng(0).choice(count, min(count, SAMPLED_CELLS), replace=False)
        return self.observations.indices[chosen], self.observations.values[chosen] / self.unit

    @cached_property
    def error(self) -> float:
        cells, values = self.sample
        return root_mean_square(values - self.model.at(cells) / self.unit)


def root_mean_square(values: Floats) -> float:
    return math.sqrt(values @ values / len(values))
