"""Normal equations summed entry by entry, in time and memory that follow the entries."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, reduce
from itertools import groupby, pairwise
from operator import itemgetter

import numpy as np

from tcgui.data.cells import Floats, Indices, Integers, Shape, slice_counts
from tcgui.engine.kernels.entries import BATCH, sort_entries, sum_equations
from tcgui.engine.kernels.lanes import LANES, aligned_zeros, padded
from tcgui.engine.parallel import map_blocks
from tcgui.engine.stack import Consumer, FactorStack, term_count
from tcgui.progress import checked_spans, spans

_BLOCK_WORK = 1 << 24
_SHARES = 4
_BLOCK_TERMS = 1 << 17
_ENTRIES_AT_ONCE = 1 << 17
_BLOCKS_AT_ONCE = 8
_CACHED_NUMBERS = 1 << 18
"""With more than this in the other factors, it pays to fetch their rows early."""


def cost(entries: int, ndim: int, rank: int) -> float:
    """Estimated cycles to form one mode's equations."""
    return entries * (5.5 * len(_tiles(rank)) + ndim * (1 + 0.5 * padded(rank + 1) / LANES))


@cache
def _tiles(rank: int) -> Integers:
    """The top line and first column of the tiles that cover the lower triangle, two to a row."""
    tiles = [(top, left) for top in range(0, rank + 1, 4) for left in range(0, top + 1, LANES)]
    # A tile paired with itself stores the same sums twice.
    return np.array(tiles + tiles[-1:] * (len(tiles) % 2), np.uint32).reshape(-1, 4)


@dataclass(frozen=True, eq=False)
class RowOrder:
    """The entries grouped by their row in one mode."""

    starts: Integers
    order: Integers
    others: Integers
    """Each entry's rows of the stack in the other modes."""

    @classmethod
    def of(cls, indices: Indices, shape: Shape, mode: int) -> RowOrder:
        starts = np.r_[0, slice_counts(indices[:, mode], shape[mode]).cumsum()]
        order = np.empty(len(indices), np.uint32)
        others = np.empty((len(indices), len(shape) - 1), np.uint32)
        # The first scattered writes would otherwise wait for every page of memory at once.
        for span in checked_spans(len(indices), _ENTRIES_AT_ONCE):
            order[span] = others[span] = 0
        offsets, places = np.cumsum([0, *shape]), starts.copy()
        for span in checked_spans(len(indices), _ENTRIES_AT_ONCE):
            sort_entries(indices[span], span.start, offsets, mode, places, order, others)
        return cls(starts, order, others)

    def arranged(self, numbers: Floats, unit: float = 1.0) -> Floats:
        """One number for each entry, in this order and in multiples of `unit`."""
        arranged = np.empty(len(numbers))
        for span in checked_spans(len(numbers), _ENTRIES_AT_ONCE):
            np.divide(numbers.take(self.order[span]), unit, out=arranged[span])
        return arranged


class ModeEntries:
    def __init__(self, rows: RowOrder, values: Floats, unit: float, weights: Floats | None) -> None:
        self.starts, self.others = rows.starts, rows.others
        self.values = rows.arranged(values, unit)
        self.root_weights = np.empty(0) if weights is None else rows.arranged(weights)
        np.sqrt(self.root_weights, out=self.root_weights)
        self._plans: dict[int, list[tuple[slice, Integers]]] = {}

    def _equations(self, stack: FactorStack, starts: Integers) -> Floats:
        rank, width = stack.rank, stack.array.shape[1]
        equations = np.empty((len(starts) - 1, term_count(rank)))
        scratch = aligned_zeros(BATCH + width + 1, width)
        ahead = BATCH if (len(stack.array) - len(self.starts)) * width > _CACHED_NUMBERS else 0
        entries = starts, self.others, self.values, self.root_weights
        sum_equations(stack.array, rank, *entries, _tiles(rank), ahead, scratch, equations)
        return equations

    def feed(self, stack: FactorStack, consume: Consumer) -> None:
        def work(block: tuple[slice, Integers]) -> Floats | None:
            rows, starts = block
            equations = self._equations(stack, starts)
            if starts[-1] - starts[0] < self.starts[rows.stop] - self.starts[rows.start]:
                return equations
            consume(rows, equations)
            return None

        blocks = self._plan(stack.rank)
        long_rows: dict[int, Floats] = {}
        for (rows, _), part in zip(blocks, map_blocks(work, blocks), strict=True):
            if part is not None:
                long_rows[rows.start] = long_rows.get(rows.start, 0.0) + part
        for row, equations in long_rows.items():
            consume(slice(row, row + 1), equations)

    def in_order(self, stack: FactorStack) -> Iterator[tuple[slice, Floats]]:
        """The blocks that `feed` hands out, for a caller that takes them one by one."""
        blocks = self._plan(stack.rank)

        def parts() -> Iterator[tuple[slice, Floats]]:
            for span in spans(len(blocks), _BLOCKS_AT_ONCE):
                yield from map_blocks(
                    lambda block: (block[0], self._equations(stack, block[1])), blocks[span]
                )

        for rows, shares in groupby(parts(), key=itemgetter(0)):
            yield rows, reduce(np.add, map(itemgetter(1), shares))

    def design(self, stack: FactorStack, entries: Integers) -> Floats:
        """The weighted rows of [Z y] for entries given by their place in this mode's order."""
        design = np.ones((*entries.shape, stack.rank + 1))
        for other in self.others.T:
            design *= stack.array[other[entries], : stack.rank + 1]
        design[..., -1] *= self.values[entries]
        if len(self.root_weights):
            design *= self.root_weights[entries, None]
        return design

    def _plan(self, rank: int) -> list[tuple[slice, Integers]]:
        """Blocks of rows with the places of their entries. A very long row is shared among several."""
        if rank not in self._plans:
            work = term_count(rank) + 100
            # A small problem is cut finer, for as long as a block is worth waking another thread.
            most = min(
                max(len(self.values) // _SHARES + 1, _BLOCK_WORK // _SHARES // work), _BLOCK_WORK // work
            )
            long = np.flatnonzero(np.diff(self.starts) > 2 * most)
            by_work = np.searchsorted(self.starts, [span.start for span in spans(len(self.values), most)])
            edges = np.unique(np.r_[0, by_work, long, long + 1, len(self.starts) - 1]).tolist()
            blocks: list[tuple[slice, Integers]] = []
            for first, last in pairwise(edges):
                start, count = self.starts[first], int(self.starts[last] - self.starts[first])
                if last == first + 1 and count > 2 * most:
                    blocks += [
                        (slice(first, last), start + np.r_[s.start, s.stop]) for s in spans(count, most)
                    ]
                    continue
                for span in spans(last - first, max(_BLOCK_TERMS // term_count(rank), 8)):
                    rows = slice(first + span.start, first + span.stop)
                    blocks.append((rows, self.starts[rows.start : rows.stop + 1]))
            self._plans[rank] = blocks
        return self._plans[rank]
