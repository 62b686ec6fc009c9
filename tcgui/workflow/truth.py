"""How close a result on a planted tensor came to the truth."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tcgui.completion.analysis.comparing import align, factor_match
from tcgui.completion.result import Result
from tcgui.engine.model import CPModel
from tcgui.workflow.dataset import Dataset
from tcgui.workflow.thinning import some_holes

_MOST_CHECKED = 200_000


@dataclass(frozen=True)
class TruthComparison:
    error: float | None
    """RMSE of the fills against the tensor without its noise. None if nothing was filled."""
    true_rank: int
    factor_match: float
    """From 0 to 1, where 1 means that the components were recovered."""


def compare_with_truth(dataset: Dataset, result: Result) -> TruthComparison | None:
    """None without a truth, or where edits have left the result's cells untraceable."""
    source, observations = dataset.source.observations, result.observations
    alignment = None if dataset.truth is None else align(observations, source)
    if dataset.truth is None or alignment is None or any((found < 0).any() for found in alignment.positions):
        return None
    # New labels can match the old ones and mean other indices, which the observed values betray.
    step = len(observations) // _MOST_CHECKED + 1
    if not np.array_equal(
        source.at(alignment.carry(observations.indices[::step])), observations.values[::step]
    ):
        return None
    pairs = zip(alignment.modes, alignment.positions, strict=True)
    truth = CPModel(tuple(dataset.truth[mode][positions] for mode, positions in pairs))
    holes = some_holes(observations)
    misses = result.at(holes).values - truth.at(holes)
    misses = misses[~np.isnan(misses)]
    error = float(np.sqrt(np.mean(misses**2))) if len(misses) else None
    return TruthComparison(error, truth.rank, factor_match(result.model, truth))
