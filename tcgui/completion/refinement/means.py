"""The plainest model: a mean, and an offset for each slice."""

from __future__ import annotations

import numpy as np

from tcgui.data.cells import slice_counts
from tcgui.engine.model import CPModel
from tcgui.engine.problem import Problem
from tcgui.progress import check_cancelled

MEANS_PART = "Slice means"
_ROUNDS = 3


def slice_means(problem: Problem) -> CPModel:
    """Offsets shrink by as much as chance would explain. One component carries each mode's."""
    mean = problem.values.mean()
    residuals, offsets = problem.values - mean, [np.zeros(length) for length in problem.shape]
    sizes = list(map(slice_counts, problem.indices.T, problem.shape))
    for mode in list(range(problem.ndim)) * _ROUNDS:
        check_cancelled()
        along, counts = problem.indices[:, mode], sizes[mode]
        residuals += offsets[mode][along]
        sums = np.bincount(along, residuals, len(counts))
        occupied, explained = np.count_nonzero(counts), (sums**2 / np.maximum(counts, 1)).sum()
        within = max(((residuals**2).sum() - explained) / max(len(problem) - occupied, 1), 1e-30)
        between = max((explained - occupied * within) / len(problem), 1e-6 * within)
        offsets[mode] = sums / (counts + max(within / between, 0.5))
        residuals -= offsets[mode][along]
    offsets[0] += mean
    own = np.eye(problem.ndim, dtype=np.bool_)
    return CPModel(tuple(np.where(own[mode], column[:, None], 1.0) for mode, column in enumerate(offsets)))
