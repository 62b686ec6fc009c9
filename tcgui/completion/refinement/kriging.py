"""The expected value of every missing cell under a covariance that is learnt along with them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tcgui.completion.refinement.covariance import Covariance
from tcgui.completion.refinement.multilinear import Dense, RowMap, along_modes
from tcgui.data.cells import Flags
from tcgui.engine.parallel import map_blocks
from tcgui.progress import Progress, Task

_STEPS = 10
_AVERAGED = 3

_strictly = np.errstate(over="raise", invalid="raise", divide="raise")


@dataclass(frozen=True, eq=False)
class Kriged:
    mean: Dense
    covariance: Covariance | None
    """None if learning it broke down."""


class Holes:
    """The missing cells, with those that fill whole fibres along one mode set apart."""

    def __init__(self, missing: Flags) -> None:
        self.missing = missing.astype(np.float32)
        self.observed = missing.size - int(np.count_nonzero(missing))
        lost = [np.asarray(missing.all(axis=mode)) for mode in range(missing.ndim)]
        chance = [(1 - self.observed / missing.size) ** length for length in missing.shape]
        self.mode = int(
            np.argmax([fibres.mean() - usual for fibres, usual in zip(lost, chance, strict=True)])
        )
        self.lost = lost[self.mode] & (lost[self.mode].mean() > 2 * chance[self.mode])

    def fibres(self, tensor: Dense) -> Dense:
        """A view that `lost` can index."""
        return np.moveaxis(tensor, self.mode, -1)


@_strictly
def first_covariance(rough: Dense, holes: Holes, slice_noise: Sequence[Dense]) -> Covariance:
    """`rough` must have noise in its holes, or it would seem smoother than the data are."""
    covariance = Covariance.first(rough, slice_noise)
    coefficients = covariance.analyse(rough)
    for _ in range(2):
        covariance = covariance.turned_to(coefficients, holes.observed)
        coefficients = covariance.analyse(rough)
        covariance = covariance.fitted_to(coefficients**2, 2)
    return covariance


def kriging(
    filled: Dense, holes: Holes, covariance: Covariance, rounds: int, rng: np.random.Generator
) -> Task[Kriged]:
    """Stochastic EM: each round finds the holes' mean and one draw about it, and learns from the two."""
    means: list[Dense] = []
    for number in range(rounds):
        yield Progress("Refining the fills", number / rounds)
        filled, covariance = _round(filled, holes, covariance, rng if number + 1 < rounds else None)
        means = [*means[1 - _AVERAGED :], filled]
    return Kriged(np.mean(means, axis=0), covariance)


@_strictly
def _round(
    filled: Dense, holes: Holes, covariance: Covariance, rng: np.random.Generator | None
) -> tuple[Dense, Covariance]:
    """Without `rng`, it only finds the mean."""
    solver, start = _Solver(covariance, holes), (filled, covariance.analyse(filled))
    if rng is None:
        return solver.solved(start)[0], covariance
    prior_draw = rng.standard_normal(filled.shape, np.float32) / np.sqrt(covariance.precisions)
    (filled, mean), (_, pulled) = map_blocks(solver.solved, [start, (np.zeros_like(filled), prior_draw)])
    deviation = pulled - prior_draw
    return filled, covariance.fitted_to(mean**2 + deviation**2).turned_to(mean + deviation, holes.observed)


class _Solver:
    """Conjugate gradients on the missing cells, for the least sum of squared standard scores."""

    def __init__(self, covariance: Covariance, holes: Holes) -> None:
        self._covariance, self._holes = covariance, holes
        squares: list[RowMap | None] = [basis.squared_adjoint for basis in covariance.bases]
        self._by_cell = holes.missing / along_modes(covariance.precisions, squares)
        if holes.lost.any():
            # A lost fibre is stiff cell by cell, but free to move in its mode's leading patterns.
            squares[holes.mode] = None
            self._by_pattern = 1 / holes.fibres(along_modes(covariance.precisions, squares))[holes.lost]

    def solved(self, start: tuple[Dense, Dense]) -> tuple[Dense, Dense]:
        """From a tensor and its coefficients to the best pair that differs only in the holes."""
        covariance, (tensor, coefficients) = self._covariance, (part.copy() for part in start)
        weighted, direction, before = coefficients * covariance.precisions, np.zeros_like(tensor), np.inf
        for _ in range(_STEPS):
            gradient = covariance.adjoint(weighted)
            descent = self._preconditioned(gradient)
            size = float(np.vdot(gradient, descent))
            if not size > 0:
                break
            direction *= size / before
            direction -= descent
            change = covariance.analyse(direction)
            weighted_change = change * covariance.precisions
            step, before = size / float(np.vdot(change, weighted_change)), size
            tensor += step * direction
            weighted_change *= step
            weighted += weighted_change
        return tensor, weighted / covariance.precisions

    def _preconditioned(self, gradient: Dense) -> Dense:
        descent, holes = gradient * self._by_cell, self._holes
        if holes.lost.any():
            basis = self._covariance.bases[holes.mode]
            patterns = basis.dual(holes.fibres(gradient)[holes.lost]) * self._by_pattern
            holes.fibres(descent)[holes.lost] = basis.synthesise(patterns)
        return descent
