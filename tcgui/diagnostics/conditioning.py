"""How well each factor row's least-squares problem is conditioned."""

from __future__ import annotations

import numpy as np

from tcgui.data.cells import Floats
from tcgui.data.observations import Observations
from tcgui.engine.model import CPModel
from tcgui.engine.parallel import map_blocks, one_blas_thread
from tcgui.engine.problem import Problem
from tcgui.progress import spans

SINGULAR = 1e12
"""From this condition number on, a row is as good as singular."""

_NUMBERS_AT_ONCE = 1 << 16


def condition_numbers(observations: Observations, model: CPModel, ridge: float) -> tuple[Floats, ...]:
    """For each mode, the condition number of each row's ZᵀZ + λI. It is infinite where that is singular."""
    numbers = tuple(np.empty(length) for length in observations.shape)
    # In the engine's units, ZᵀZ neither overflows nor vanishes.
    units = Problem.of(observations)
    factors, ridge = [factor / units.unit for factor in model.factors], units.scaled_penalty(ridge)
    zeros = np.zeros(len(observations))
    with one_blas_thread():
        for mode, of_mode in enumerate(numbers):
            # A problem keeps the entries sorted for each mode that it has served, which is not needed here.
            problem = Problem(units.indices, zeros, units.shape)
            for rows, gram, _ in problem.normal_equations(factors, mode):
                of_mode[rows] = _conditions(gram, ridge)
    return numbers


def _conditions(grams: Floats, ridge: float) -> Floats:
    rank = grams.shape[-1]
    blocks = [grams[rows] for rows in spans(len(grams), _NUMBERS_AT_ONCE // rank**2)]
    eigenvalues = np.concatenate(map_blocks(np.linalg.eigvalsh, blocks))
    lowest, highest = eigenvalues[:, 0], eigenvalues[:, -1]
    # Below this an eigenvalue is rounding, which must not pass for the ridge's work.
    lowest = np.where(lowest > rank * np.finfo(float).eps * highest, lowest, 0.0) + ridge
    numbers = np.full(len(grams), np.inf)
    with np.errstate(over="ignore"):
        np.divide(highest + ridge, lowest, out=numbers, where=lowest > 0)
    return numbers
