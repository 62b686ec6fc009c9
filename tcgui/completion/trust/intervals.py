"""90% intervals: a quantile regression of held-out errors on what is known of each cell.

A quantile regression covers its share of the cells along every one of its features, so the intervals hold
for large and small values, noisy and quiet slices, and shallow and deep holes alike.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from tcgui.completion.holdout.scoring import effective_count
from tcgui.completion.nearby.depth import KINDS, Depth
from tcgui.data.cells import Codes, Floats, Indices, Integers
from tcgui.data.observations import Observations
from tcgui.engine.model import CPModel
from tcgui.progress import checked_spans

if TYPE_CHECKING:
    from tcgui.engine.problem import Problem

COVERAGE = 0.9
_HIGHEST_LEVEL = 0.98
_PENALTY = 3.0
_CROSS_FITS = 4
_MOST_CELLS = 12_000
_ENOUGH_FOR_A_QUANTILE = 200_000
_PRIOR_RESIDUALS = 2
_FEW_SLICES = 5
"""So few are often different quantities, each with errors of its own."""
_FEWEST_OF_A_KIND = 300


@dataclass(frozen=True, eq=False)
class Surroundings:
    """What one fit says of the difficulty of each slice."""

    typical_size: float
    noise: tuple[Floats, ...]
    """For each mode, the logarithm of each slice's mean absolute residual, relative to the whole."""

    @classmethod
    def of(cls, observations: Observations, fitted: Problem, model: CPModel) -> Surroundings:
        sizes = np.abs(fitted.values[:: len(fitted) // _ENOUGH_FOR_A_QUANTILE + 1])
        typical_size = float(np.quantile(sizes, 0.25) or sizes.mean() or 1)
        errors = fitted.predict(model.factors)
        totals = [np.zeros(length) for length in observations.shape]
        for span in checked_spans(len(errors), max(_ENOUGH_FOR_A_QUANTILE, *observations.shape)):
            errors[span] = np.abs(fitted.values[span] - errors[span]) + 1e-9 * typical_size
            for along, total in zip(observations.indices[span].T, totals, strict=True):
                total += np.bincount(along, errors[span], len(total))
        prior = _PRIOR_RESIDUALS * np.median(errors[:: len(errors) // _ENOUGH_FOR_A_QUANTILE + 1])
        noise = tuple(
            np.log((total + prior) / (counts + _PRIOR_RESIDUALS) / errors.mean())
            for total, counts in zip(totals, observations.counts, strict=True)
        )
        return cls(typical_size, noise)

    def features(
        self,
        observations: Observations,
        cells: Indices,
        estimates: Floats,
        depth: Depth,
        disagreement: Floats | None,
    ) -> Floats:
        size = np.arcsinh(np.abs(estimates) / self.typical_size)
        columns = [size, size * (estimates < 0), np.minimum(size, 1), np.maximum(size, 2.5)]
        if disagreement is not None:
            columns.append(np.log(disagreement / self.typical_size + 1e-9))
        for mode, counts in enumerate(observations.counts):
            along, empty = cells[:, mode], np.isinf(depth.distance[:, mode])
            steps = np.log(np.where(empty, 1, depth.distance[:, mode]))
            mean_count = len(observations) / len(counts)
            columns += [self.noise[mode][along], np.log((counts[along] + 1) / mean_count)]
            columns += [empty, steps, depth.outside[:, mode] * (steps + 1)]
            if len(counts) <= _FEW_SLICES:
                columns += [along == index for index in range(len(counts))]
        return np.column_stack(columns)


@dataclass(frozen=True, eq=False)
class Calibration:
    """Gives half an interval's width, in the units that were fitted."""

    centre: Floats
    slopes: Floats
    levels: Floats
    """One for each kind of hole."""
    least: float
    most: float

    @classmethod
    def fit(cls, features: Floats, errors: Floats, groups: Integers, kinds: Codes) -> Calibration:
        """Errors within one of `groups` are alike, so a group is never split to check the slopes."""
        step = len(errors) // _MOST_CELLS + 1
        features, errors = features[::step], np.abs(errors[::step])
        groups, kinds = groups[::step], kinds[::step]
        sizes = np.log(np.maximum(errors, 1e-6 * errors.mean() or np.finfo(float).tiny))
        centre = features.mean(axis=0)
        features = features - centre
        slopes = _quantile_slopes(features, sizes)
        # The level comes from slopes that did not see the cell, as a new cell's will not have.
        unexplained = np.empty(len(sizes))
        for part in range(_CROSS_FITS):
            apart = groups % _CROSS_FITS == part
            unseen = _quantile_slopes(features[~apart], sizes[~apart]) if not apart.all() else 0 * slopes
            unexplained[apart] = sizes[apart] - features[apart] @ unseen
        levels = np.full(KINDS, _upper_quantile(unexplained, groups))
        for kind in np.flatnonzero(np.bincount(kinds) >= _FEWEST_OF_A_KIND):
            levels[kind] = _upper_quantile(unexplained[kinds == kind], groups[kinds == kind])
        explained = features @ slopes
        return cls(centre, slopes, levels, float(explained.min()), float(explained.max()) + 2)

    def widened_for(self, features: Floats, kinds: Codes, errors: Floats) -> Calibration:
        """For each kind of hole among these cells, wider by the factor that would have covered them."""
        shortfalls, levels = np.abs(errors) / self.half_width(features, kinds), self.levels.copy()
        for kind in np.unique(kinds):
            levels[kind] += math.log(max(np.quantile(shortfalls[kinds == kind], COVERAGE), 1))
        return replace(self, levels=levels)

    def half_width(self, features: Floats, kinds: Codes) -> Floats:
        # A matrix product would wake the BLAS threads for each block of an export.
        explained = np.einsum("ij,j->i", features - self.centre, self.slopes).clip(self.least, self.most)
        return np.asarray(np.exp(self.levels[kinds] + explained))


def _upper_quantile(scores: Floats, groups: Integers) -> float:
    """The conformal one, which allows for a small sample. That is a sample of holes, not of cells."""
    level = COVERAGE * (1 + 1 / effective_count(groups))
    return float(np.quantile(scores, min(level, _HIGHEST_LEVEL), method="higher"))


def _quantile_slopes(features: Floats, targets: Floats) -> Floats:
    """Penalised quantile regression, by reweighted least squares on a rounded check function."""
    design = np.column_stack([features, np.ones(len(targets))])
    penalty = np.diag([_PENALTY] * features.shape[1] + [0.0])
    pull = (COVERAGE - 0.5) * design.sum(axis=0)
    coefficients = np.append(np.zeros(features.shape[1]), np.quantile(targets, COVERAGE))
    for _ in range(25):
        weighted = design.T * (0.5 / np.hypot(targets - design @ coefficients, 0.1))
        coefficients = np.linalg.solve(weighted @ design + penalty, weighted @ targets + pull)
    return coefficients[:-1]
