"""The CP model. Importing it does not load the compiler."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

import numpy as np

from tcgui.data.cells import Floats, Indices, Shape
from tcgui.progress import checked_spans

Factors: TypeAlias = tuple[Floats, ...]
"""A matrix for each mode, with a column for each component."""

_CELLS_AT_ONCE = 1 << 14


class StopReason(StrEnum):
    CONVERGED = "converged"
    MAX_SWEEPS = "reached the sweep limit"


@dataclass(frozen=True, eq=False)
class Sweep:
    """The fit after every free mode has been updated once more. Its factors never change."""

    number: int
    """Counted from 1."""
    factors: tuple[Floats, ...]
    data_term: float
    penalty_term: float
    rmse: float
    stop_reason: StopReason | None
    """None, except on the last sweep."""

    @property
    def objective(self) -> float:
        return self.data_term + self.penalty_term


@dataclass(frozen=True, eq=False)
class CPModel:
    factors: tuple[Floats, ...]

    @property
    def rank(self) -> int:
        return int(self.factors[0].shape[1])

    @property
    def shape(self) -> Shape:
        return tuple(len(factor) for factor in self.factors)

    @property
    def weights(self) -> Floats:
        """The norm of each component."""
        return np.asarray(np.prod([np.linalg.norm(factor, axis=0) for factor in self.factors], axis=0))

    def at(self, indices: Indices) -> Floats:
        values = np.empty(len(indices))
        for span in checked_spans(len(indices), _CELLS_AT_ONCE):
            cells = indices[span]
            products = self.factors[0].take(cells[:, 0], axis=0)
            for mode in range(1, len(self.factors)):
                products *= self.factors[mode].take(cells[:, mode], axis=0)
            values[span] = products.sum(axis=1)
        return values
