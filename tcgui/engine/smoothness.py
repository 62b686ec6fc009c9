"""A penalty on the differences between neighbouring rows of an ordered mode."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tcgui.data.cells import Flags, Floats
from tcgui.engine.stack import unpacked
from tcgui.progress import check_cancelled, checked_spans

_ANCHOR = 1e-10
_NEWTON_STEPS = 12
_HALVINGS = 30
_NUMBERS_AT_ONCE = 1 << 20
_FEWEST_ROWS = 256


@dataclass(frozen=True, eq=False)
class Smoothness:
    """Adds (strength p / 2) Σ_r w_r Σ_i (a_{i+1,r} − a_{i,r})² / gap_i to J.

    p is the share of cells observed, and gaps are in units of the median gap. w_r is the product of the
    component's squared norms in the other modes: without it, moving scale to them would evade the penalty.
    At strength 1, a step between two slices costs as much as residuals of that size all over a typical one.
    """

    strength: float
    coordinates: Floats | None = None
    """Each row's place on its axis, in any order. Rows are evenly spaced without them."""


class Neighbours:
    """The rows of a smooth mode, linked in the order of their coordinates."""

    def __init__(self, smoothness: Smoothness, length: int, density: float) -> None:
        given = smoothness.coordinates
        coordinates = np.arange(float(length)) if given is None else np.asarray(given, np.float64)
        self.order = np.argsort(coordinates, kind="stable")
        gaps = np.diff(coordinates[self.order])
        usual = np.median(gaps[gaps > 0]) if gaps.any() else 1.0
        self.links = smoothness.strength * density / np.maximum(gaps / usual, 1e-6)

    def roughness(self, factor: Floats) -> Floats:
        """Each component's weighted sum of squared steps."""
        steps = np.diff(factor[self.order], axis=0)
        return np.asarray(np.einsum("i,ir,ir->r", self.links, steps, steps))

    def solve(
        self, equations: Floats, ridges: Floats, weights: Floats, factor: Floats, nonnegative: bool
    ) -> None:
        """Update many rows at once: row by row, a long gap would take thousands of sweeps to bridge.

        A very long mode goes in overlapping stretches, each held by the rows on either side of it.
        """
        length, rank = factor.shape
        most = max(_NUMBERS_AT_ONCE // rank**2, _FEWEST_ROWS)
        for span in checked_spans(length, most):
            first, stop = span.start, min(span.stop + most // 2, length)
            places = self.order[first:stop]
            gram, right = unpacked(equations[places], rank)
            gram += np.diag(ridges)
            for end, link, neighbour in ((0, first - 1, first - 1), (-1, stop - 1, stop)):
                if 0 <= neighbour < length:
                    gram[end] += np.diag(self.links[link] * weights)
                    right[end] += self.links[link] * weights * factor[self.order[neighbour]]
            system = _BandedSystem(gram, right, np.outer(self.links[first : stop - 1], weights))
            rows = factor[places]
            if nonnegative:
                factor[places] = system.nonnegative_minimum(rows)
            else:
                factor[places] = rows + system.newton_step(system.gradient(rows), system.diagonal > 0)


class _BandedSystem:
    """The quadratic in consecutive rows: a Gram matrix for each row, and links between neighbours."""

    def __init__(self, gram: Floats, right: Floats, links: Floats) -> None:
        self.gram, self.right, self.links = gram, right, links
        self.diagonal = np.einsum("irr->ir", self.gram).copy()
        self.diagonal[1:] += links
        self.diagonal[:-1] += links

    def times(self, rows: Floats) -> Floats:
        product: Floats = np.einsum("irs,is->ir", self.gram, rows)
        tension = self.links * np.diff(rows, axis=0)
        product[1:] += tension
        product[:-1] -= tension
        return product

    def gradient(self, rows: Floats) -> Floats:
        return self.times(rows) - self.right

    def newton_step(self, gradient: Floats, free: Flags) -> Floats:
        from scipy.linalg import solveh_banded

        length, rank = gradient.shape
        bands = np.zeros((rank + 1, length, rank))
        # A trace of damping keeps a singular system solvable, and still descends to the same minimum.
        bands[0] = np.where(free, self.diagonal * (1 + _ANCHOR), 1.0)
        for band in range(1, rank):
            both_free = free[:, band:] & free[:, :-band]
            bands[band, :, :-band] = np.diagonal(self.gram, -band, 1, 2) * both_free
        bands[rank, :-1] = -self.links * (free[1:] & free[:-1])
        pull = -(gradient * free).ravel()
        step = solveh_banded(bands.reshape(rank + 1, -1), pull, lower=True, check_finite=False)
        return np.asarray(step, np.float64).reshape(length, rank)

    def nonnegative_minimum(self, rows: Floats) -> Floats:
        """Projected Newton steps, each of which descends, until the set of zeros settles."""
        settled = None
        for _ in range(_NEWTON_STEPS):
            check_cancelled()
            gradient = self.gradient(rows)
            free = ((rows > 0) | (gradient <= 0)) & (self.diagonal > 0)
            if settled is not None and (free == settled).all():
                break
            step = self.newton_step(gradient, free)
            settled = free if (rows + step >= 0).all() else None
            for halvings in range(_HALVINGS):
                check_cancelled()
                move = np.maximum(step / 2**halvings, -rows)
                if (move * (gradient + self.times(move) / 2)).sum() <= 0:
                    rows = rows + move
                    break
            else:
                break
        return rows
