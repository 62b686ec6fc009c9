"""Totals over the tiles of a map, from millions of points, quickly enough to zoom."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tcgui.data.cells import Integers
from tcgui.gui.maps.tiles import Tiles
from tcgui.progress import checked_spans

# Few enough to stay in the cache, and for `ufunc.at` to hand the interpreter back soon.
_POINTS_AT_ONCE = 1 << 17
_MANY_POINTS = 1 << 20
_BINS_A_SIDE = 3072


@dataclass(frozen=True, eq=False)
class Plane:
    """Points on a map. Each counts once, or with `weights` is folded into its tile by `combine`."""

    rows: Integers
    columns: Integers
    shape: tuple[int, int]
    weights: NDArray[Any] | None = None
    combine: np.ufunc = np.add

    def totals(self, tiles: Tiles) -> NDArray[Any]:
        """One number a tile; zero where it has no point."""
        if len(self.rows) <= _MANY_POINTS:
            return self._gathered(tiles)
        sides = list(zip(self._bins.edges, tiles.edges, strict=True))
        if not all(np.isin(edges, fine).all() for fine, edges in sides):
            return self._gathered(tiles)
        rows, columns = (np.searchsorted(fine, edges) for fine, edges in sides)
        totals = self._binned[rows[0] : rows[-1], columns[0] : columns[-1]]
        return self._merged(self._merged(totals, rows - rows[0]).T, columns - columns[0]).T

    @cached_property
    def _bins(self) -> Tiles:
        return Tiles.covering(self.shape, _BINS_A_SIDE, _BINS_A_SIDE)

    @cached_property
    def _binned(self) -> NDArray[Any]:
        """The whole map in fine tiles, of which those of any wide view are made."""
        return self._gathered(self._bins)

    def _merged(self, totals: NDArray[Any], edges: Integers) -> NDArray[Any]:
        # All tiles but the last are of one size, and `reduceat` down columns is several times slower.
        count, last = len(edges) - 2, edges[-2]
        even = totals[:last].reshape(count, edges[1], totals.shape[1])
        parts = (even, totals[None, last:])
        return np.concatenate([self.combine.reduce(part, axis=1, dtype=totals.dtype) for part in parts])

    def _gathered(self, tiles: Tiles) -> NDArray[Any]:
        dtype = np.dtype(np.int32) if self.weights is None else self.weights.dtype
        totals = np.zeros(tiles.shape, dtype)
        for some in checked_spans(len(self.rows), _POINTS_AT_ONCE):
            places = [self.rows[some], self.columns[some]]
            weights = dtype.type(1) if self.weights is None else self.weights[some]
            inside = None
            for at, edges, size in zip(places, tiles.edges, self.shape, strict=True):
                if edges[-1] - edges[0] < size:
                    within = (at >= int(edges[0])) & (at <= int(edges[-1] - 1))
                    inside = within if inside is None else inside & within
            if inside is not None:
                kept = np.flatnonzero(inside)
                places = [at.take(kept) for at in places]
                weights = weights if self.weights is None else weights.take(kept)
            row, column = (
                np.minimum((at - int(edges[0])) // step, len(edges) - 2)
                for at, edges, step in zip(places, tiles.edges, tiles.steps, strict=True)
            )
            self.combine.at(totals.ravel(), row * tiles.shape[1] + column, weights)
        return totals
