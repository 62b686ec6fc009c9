"""One set of observations laid out as a whole tensor, with the estimates that can be made of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from tcgui.completion.fills import is_far_out
from tcgui.completion.nearby.depth import KINDS, hole_kinds
from tcgui.completion.nearby.neighbourhood import Neighbourhood
from tcgui.completion.refinement.covariance import Covariance
from tcgui.completion.refinement.kriging import Holes, Kriged, first_covariance, kriging
from tcgui.completion.refinement.multilinear import Dense, expanded
from tcgui.data.cells import Codes, Flags, Floats, Indices
from tcgui.data.observations import Observations
from tcgui.engine.model import CPModel
from tcgui.engine.problem import Problem
from tcgui.engine.sampling import Draw, gibbs
from tcgui.engine.starts import quick_start
from tcgui.progress import Task, check_cancelled

_NOISE_POOLING = 30.0
_ROW_SPREAD = 0.3
_DRAWS_AT_ONCE = 8
_UNEVEN = 0.4
_AMPLE_FIBRE = 20
_NEAR = 2
"""Steps past the end of a series."""


@dataclass(frozen=True)
class Level:
    """An offset and a size that bring values near one, where single precision can hold their detail."""

    offset: float
    size: float

    @classmethod
    def of(cls, values: Floats) -> Level:
        mean, spread = float(values.mean()), float(values.std())
        return cls(mean, spread) if abs(mean) > 5 * spread > 0 else cls(0.0, 1.0)


@dataclass(frozen=True, eq=False)
class Canvas:
    """Estimates are whole tensors in the units of `problem`, which has the entries of `observations`."""

    observations: Observations
    problem: Problem
    model: CPModel
    ordered: tuple[int, ...]
    units_mode: int | None
    level: Level
    seed: int

    @cached_property
    def missing(self) -> Flags:
        missing = np.ones(self.observations.size, np.bool_)
        missing[self.observations.keys] = False
        return missing.reshape(self.observations.shape)

    @cached_property
    def kinds(self) -> Codes:
        """Holes that one blend suits: alike in their empty fibres, their neighbours and their unit."""
        missing = self.missing
        between, near = np.zeros((2, *missing.shape), np.bool_)
        for mode in self.ordered:
            check_cancelled()
            before, after = (
                np.logical_or.accumulate(side, mode) for side in (~missing, np.flip(~missing, mode))
            )
            between |= before & np.flip(after, mode)
            seen, reached = np.moveaxis(~missing, mode, 0), np.moveaxis(near, mode, 0)
            for step in range(1, _NEAR + 1):
                reached[step:] |= seen[:-step]
                reached[:-step] |= seen[step:]
        kinds = 3 * hole_kinds(self._empty_fibres, missing.shape) + np.where(between, np.uint8(2), near)
        if self.units_mode is not None and missing.shape[self.units_mode] * 3 * KINDS <= 256:
            kinds += 3 * KINDS * np.indices(missing.shape, np.uint8, sparse=True)[self.units_mode]
        return np.asarray(kinds)

    @cached_property
    def _empty_fibres(self) -> list[Flags]:
        return [np.asarray(self.missing.all(mode, keepdims=True)) for mode in range(self.missing.ndim)]

    @cached_property
    def _holes(self) -> Indices:
        return np.argwhere(self.missing).astype(np.int32)

    def interpolated(self, mode: int, otherwise: Floats) -> Floats:
        lines = Neighbourhood.of(self.observations).interpolated(self.problem.values, self._holes, mode)
        tensor = otherwise.copy()
        tensor[self.missing] = np.where(np.isnan(lines), otherwise[self.missing], lines)
        return tensor

    def far_out(self, estimates: Floats) -> Flags:
        known, far = np.full(self.missing.shape, np.nan), np.zeros_like(self.missing)
        known.ravel()[self.observations.keys] = self.problem.values
        for mode in range(known.ndim):
            check_cancelled()
            least, most = (end.reduce(known, mode, keepdims=True) for end in (np.fmin, np.fmax))
            # The few measured cells of a fibre may all be of one sort, such as the rich countries.
            ample = (~self.missing).sum(mode, keepdims=True) >= max(_AMPLE_FIBRE, known.shape[mode] / 2)
            far |= ample & self.missing & is_far_out(estimates, least, most)
        # The fills of a lost fibre all rest on the same inference.
        for mode, empty in enumerate(self._empty_fibres):
            far = far | (far & empty).any(mode, keepdims=True)
        return far

    def sampled(self, start: int | Draw, skipped: int, kept: int) -> tuple[Floats, Draw]:
        """The average of CP models drawn from their posterior, from a rank or an earlier draw."""
        problem = self.problem.with_values((self.problem.values - self.level.offset) / self.level.size)
        if isinstance(start, Draw):
            factors: Sequence[Floats] = start.factors
        else:
            factors = quick_start(problem, start, self.seed)
        chain = gibbs(problem, factors, self.seed, noise_pooling=_NOISE_POOLING, row_spread=_ROW_SPREAD)
        draws, total = islice(chain, skipped, skipped + kept), np.zeros(problem.shape)
        while batch := list(islice(draws, _DRAWS_AT_ONCE)):
            stacked = zip(*(draw.factors for draw in batch), strict=True)
            total += expanded([np.hstack(columns, dtype=np.float32) for columns in stacked])
            last = batch[-1]
        return total * (self.level.size / kept) + self.level.offset, last

    def kriging(self, rough: Floats, known: Draw | Covariance, rounds: int) -> Task[Kriged]:
        """Improve on `rough`, from a draw's noise levels or from the covariance of fewer observations."""
        occupied = [np.flatnonzero(counts) for counts in self.observations.counts]
        rng, block, tensor = np.random.default_rng(self.seed), np.ix_(*occupied), rough.copy()
        tensor.ravel()[self.observations.keys] = self.problem.values
        filled = ((tensor[block] - self.level.offset) / self.level.size).astype(np.float32)
        check_cancelled()
        holes = Holes(self.missing[block])
        try:
            covariance = (
                self._first_covariance(filled, holes, known, rng) if isinstance(known, Draw) else known
            )
            kriged = yield from kriging(filled, holes, covariance, rounds, rng)
        except (FloatingPointError, np.linalg.LinAlgError):
            # Data that are nearly all one value have variances beyond single precision.
            return Kriged(rough, None)
        tensor[block] = kriged.mean.astype(np.float64) * self.level.size + self.level.offset
        return replace(kriged, mean=tensor)

    def _first_covariance(
        self, filled: Dense, holes: Holes, draw: Draw, rng: np.random.Generator
    ) -> Covariance:
        levels = [
            noise[counts > 0]
            for noise, counts in zip(draw.slice_noise, self.observations.counts, strict=True)
        ]
        noise = draw.noise * expanded([level[:, None] for level in levels]) * holes.missing
        noisy = filled + noise.astype(np.float32) * rng.standard_normal(filled.shape, np.float32)
        # Along an ordered mode, scales that differ by chance would make a smooth series rough.
        scaled = [
            mode not in self.ordered or np.log(level).std() > _UNEVEN for mode, level in enumerate(levels)
        ]
        return first_covariance(
            noisy, holes, [level**power for level, power in zip(levels, scaled, strict=True)]
        )
