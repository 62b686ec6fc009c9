"""Leave out the empty slices of very long modes, whose rows are zero and would take most of a sweep."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tcgui.data.cells import Floats, Integers, Shape
from tcgui.engine.model import Factors
from tcgui.engine.problem import Problem

_LONG = 1000


@dataclass(frozen=True, eq=False)
class Occupied:
    problem: Problem
    """On the rows that are left."""
    shape: Shape
    """The whole one."""
    rows: Mapping[int, Integers]
    """Those left of each mode that was shortened."""

    @classmethod
    def of(cls, problem: Problem, whole: Collection[int] = ()) -> Occupied:
        """Only modes with over twice as many indices as there are entries: finding those costs nothing."""
        most = max(2 * len(problem), _LONG)
        modes = [mode for mode, length in enumerate(problem.shape) if length > most and mode not in whole]
        if not modes:
            return cls(problem, problem.shape, {})
        indices, shape, rows = problem.indices.copy(), list(problem.shape), {}
        for mode in modes:
            rows[mode], indices[:, mode] = np.unique(indices[:, mode], return_inverse=True)
            shape[mode] = len(rows[mode])
        return cls(Problem(indices, problem.values, tuple(shape), problem.weights), problem.shape, rows)

    def shortened(self, factors: Sequence[Floats]) -> Factors:
        return tuple(factor[self.rows.get(mode, slice(None))] for mode, factor in enumerate(factors))

    def restored(self, factors: Factors) -> Factors:
        whole = list(factors)
        for mode, rows in self.rows.items():
            whole[mode] = np.zeros((self.shape[mode], factors[mode].shape[1]))
            whole[mode][rows] = factors[mode]
        return tuple(whole)
