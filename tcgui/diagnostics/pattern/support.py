"""Observations against parameters."""

from __future__ import annotations

import math

import numpy as np

from tcgui.data.observations import Observations


def parameter_count(observations: Observations, rank: int) -> int:
    """The free parameters of a model on the observed slices, less those that only rescale or rotate it."""
    lengths = _lengths(observations)
    if len(lengths) <= 2:
        rank = min(rank, _full_rank(lengths))
        return rank * (sum(lengths) - rank * (len(lengths) - 1))
    return rank * (sum(lengths) - len(lengths) + 1)


def supported_rank(observations: Observations) -> int:
    """The highest rank with no more parameters than observations: a ceiling, not a promise."""
    lengths = _lengths(observations)
    if len(lengths) > 2:
        return min(len(observations) // parameter_count(observations, 1), _full_rank(lengths))
    ranks = np.arange(1, _full_rank(lengths) + 1)
    return int(np.count_nonzero(ranks * (sum(lengths) - ranks * (len(lengths) - 1)) <= len(observations)))


def _lengths(observations: Observations) -> list[int]:
    """The observed indices of each mode that has several, in rising order."""
    return sorted(length for counts in observations.counts if (length := int(np.count_nonzero(counts))) > 1)


def _full_rank(lengths: list[int]) -> int:
    """With one component for each of its longest fibres, a model fits any tensor."""
    return math.prod(lengths[:-1])
