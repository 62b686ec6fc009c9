"""Normal equations from the mask, which is quicker than going entry by entry on a well-filled tensor.

ZᵀZ is the mask contracted with the other modes' products of column pairs, and Zᵀy is the zero-filled tensor
contracted with their factors. The other modes form two groups: inner, summed first, and outer.
"""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass

import numpy as np

from tcgui.data.cells import Floats, Indices, Shape
from tcgui.engine.kernels.lanes import LANES, aligned_empty, aligned_zeros, padded
from tcgui.engine.kernels.mask import (
    CHUNK,
    FIBRES,
    STRETCH,
    TABLE_ROWS,
    lay_out,
    multiply_pairs,
    sum_grams,
    sum_right_sides,
)
from tcgui.engine.parallel import map_blocks
from tcgui.engine.stack import Consumer, FactorStack, term_count
from tcgui.progress import checked_spans, spans

_MOST_TERMS = 1 << 22
"""In the equations held at once, and in the products of pairs."""
_BLOCK_WORK = 1 << 25
_SHARING_FIBRES = 1 << 12
_BLOCK_CELLS = 1 << 18
_BLOCK_TERMS = 1 << 17
_CELLS_AT_ONCE = 1 << 15
_CALLS = 60_000
"""The cycles that Python spends here, over those it spends going by entries."""


@dataclass(frozen=True)
class Grouping:
    outer: tuple[int, ...]
    inner: tuple[int, ...]
    rows: int
    fibres: int
    """In one row."""
    length: int
    """Of a fibre, padded to whole bytes of the mask."""

    @classmethod
    def best(cls, shape: Shape, mode: int) -> Grouping:
        others = sorted((other for other in range(len(shape)) if other != mode), key=shape.__getitem__)
        groupings = []
        for cut in range(len(others)):
            outer, inner = tuple(others[:cut]), tuple(others[cut:])
            fibres, length = (math.prod(shape[other] for other in group) for group in (outer, inner))
            groupings.append(cls(outer, inner, shape[mode], fibres, -(-length // 8) * 8))
        return min(groupings, key=Grouping._loads)

    def cost(self, rank: int) -> float:
        """Estimated cycles, as `by_entries.cost`. Infinite if the products would take too much memory."""
        terms = _chunked(rank)
        if (self.fibres + self.length) * terms > _MOST_TERMS:
            return math.inf
        cells = self.rows * self.fibres * self.length
        grams = 0.7 * self._loads() * terms / LANES
        return grams + cells * (1 + 0.6 * padded(rank) / LANES) + _CALLS

    def _loads(self) -> float:
        """Memory accesses for one vector of terms: tables and pairs, then each fibre's look-ups."""
        stretches = -(-self.length // (8 * STRETCH))
        return (
            14 * self.length + 6 * self.fibres + self.rows * self.fibres * (self.length / 4 + 2 * stretches)
        )


class ModeMask:
    def __init__(self, indices: Indices, values: Floats, unit: float, shape: Shape, mode: int) -> None:
        self._grouping = grouping = Grouping.best(shape, mode)
        strides = np.full(len(shape), grouping.fibres * grouping.length, np.int64)
        for group, stride in ((grouping.inner, 1), (grouping.outer, grouping.length)):
            for other in reversed(group):
                strides[other] = stride
                stride *= shape[other]
        laid_out = grouping.rows, grouping.fibres, grouping.length
        filled = aligned_zeros(grouping.rows * grouping.fibres + FIBRES, grouping.length)[:-FIBRES].ravel()
        mask = np.zeros(len(filled) // 8, np.uint8)
        for span in checked_spans(len(values), _CELLS_AT_ONCE):
            lay_out(indices[span], values[span] / unit, strides, filled, mask)
        self._values, self._mask = filled.reshape(laid_out), mask.reshape(*laid_out[:2], -1)

    def feed(self, stack: FactorStack, consume: Consumer) -> None:
        grouping, rank = self._grouping, stack.rank
        outer = _combined(stack, grouping.outer, grouping.fibres)
        inner = _combined(stack, grouping.inner, grouping.length)
        outer_pairs, inner_pairs = _pairs(outer, rank), _pairs(inner, rank)
        # A slice's weight enters once through its factor row and once through y.
        outer *= outer[:, rank, None].copy()
        inner *= inner[:, rank, None].copy()
        for rows in spans(grouping.rows, _MOST_TERMS // term_count(rank)):
            equations = self._grams(rows, rank, outer_pairs, inner_pairs)
            self._finish(rows.start, rank, equations, outer, inner, consume)

    def _grams(self, rows: slice, rank: int, outer_pairs: Floats, inner_pairs: Floats) -> Floats:
        mask, fibres = self._mask[rows], self._grouping.fibres
        equations = np.empty((len(mask), term_count(rank)))

        def work(block: tuple[slice, slice]) -> None:
            span, chunks = block
            scratch = aligned_empty(TABLE_ROWS + span.stop - span.start + fibres, CHUNK)
            terms = chunks.start * CHUNK, min(chunks.stop * CHUNK, term_count(rank - 1))
            sum_grams(mask[span], outer_pairs, inner_pairs, *terms, scratch, equations[span])

        # Splitting the terms is free, but each block of rows builds the tables again.
        row_blocks = spans(
            len(mask), max(_BLOCK_WORK // (8 * mask[0].size * CHUNK), _SHARING_FIBRES // fibres)
        )
        chunks = spans(_chunked(rank) // CHUNK, _BLOCK_WORK // (8 * mask[row_blocks[0]].size * CHUNK))
        map_blocks(work, list(itertools.product(row_blocks, chunks)))
        return equations

    def _finish(
        self, first: int, rank: int, equations: Floats, outer: Floats, inner: Floats, consume: Consumer
    ) -> None:
        weights, fibres = inner[:, rank].copy(), self._grouping.fibres

        def work(span: slice) -> None:
            rows = slice(first + span.start, first + span.stop)
            pulls = aligned_empty((span.stop - span.start) * fibres + FIBRES, inner.shape[1])
            sum_right_sides(self._values[rows], inner, weights, outer, rank, pulls, equations[span])
            consume(rows, equations[span])

        most = min(_BLOCK_CELLS // self._values[0].size, _BLOCK_TERMS // term_count(rank))
        map_blocks(work, spans(len(equations), most))


def _chunked(rank: int) -> int:
    return -(-term_count(rank - 1) // CHUNK) * CHUNK


def _combined(stack: FactorStack, modes: tuple[int, ...], length: int) -> Floats:
    """The Khatri-Rao product of some modes' rows of the stack, padded with zeros to `length`."""
    width = stack.array.shape[1]
    product = stack.rows(modes[0]) if modes else np.ones((1, width))
    for mode in modes[1:]:
        product = (product[:, None] * stack.rows(mode)).reshape(-1, width)
    combined = aligned_zeros(length, width)
    combined[: len(product)] = product
    return combined


def _pairs(factor: Floats, rank: int) -> Floats:
    products = aligned_empty(len(factor) + 1, _chunked(rank))
    # Stray bits in the padding could be subnormal numbers, which are slow to add.
    products[:, term_count(rank - 1) :] = 0.0
    multiply_pairs(factor, rank, products)
    return products
