"""Sign flips that a rank-one model's observations cannot see: the null space of the pattern over GF(2).

Each observation says that an even number of its rows flip. Most rows follow from others, one observation
at a time. Elimination is needed only among the seeds, which are the rows that had to be chosen freely.
"""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from tcgui.data.cells import Indices, Integers
from tcgui.diagnostics.determinacy.fixedness import flipped
from tcgui.diagnostics.determinacy.reduction import Reduced
from tcgui.engine.by_entries import RowOrder
from tcgui.engine.kernels.compiling import kernel, reads, writes
from tcgui.progress import check_cancelled

Words: TypeAlias = NDArray[np.uint64]

_BITS = 64
_MOST_CONSTRAINTS = 8192


def sign_flips(pattern: Reduced, random: np.random.Generator) -> tuple[Words, ...] | None:
    """64 random flips, one to a bit of each row's word. None if the elimination would be too large."""
    nodes = (pattern.indices + pattern.offsets[:-1]).astype(np.int32)
    order, causes = _order(pattern, nodes)
    seeds = order[causes < 0]
    basis: dict[int, int] = {}
    while len(basis) <= _MOST_CONSTRAINTS:
        words = np.zeros(len(order), np.uint64)
        words[seeds] = _solutions(basis, len(seeds), random)
        _follow(nodes, order, causes, words)
        flips = tuple(np.split(words, pattern.offsets[1:-1]))
        broken = np.flatnonzero(flipped(flips, pattern.indices))
        if len(broken) == 0:
            return flips
        chosen = random.choice(broken, min(len(broken), max(_BITS, len(basis))), replace=False)
        for start in range(0, len(chosen), _BITS):
            batch = nodes[chosen[start : start + _BITS]]
            words = np.zeros(len(order), np.uint64)
            np.bitwise_xor.at(words, batch, np.uint64(1) << np.arange(len(batch), dtype=np.uint64)[:, None])
            _trace_back(nodes, order, causes, words)
            for constraint in _bit_planes(words[seeds]):
                _add(basis, constraint)
    return None


def _order(pattern: Reduced, nodes: Indices) -> tuple[Integers, Integers]:
    """The rows in the order in which they become known, and the entry that gives each, or -1 for a seed."""
    entries = [RowOrder.of(pattern.indices, pattern.shape, mode).order for mode in range(nodes.shape[1])]
    starts = np.append(0, np.bincount(nodes.ravel()).cumsum())
    order, causes = np.empty((2, len(starts) - 1), np.int64)
    _propagate(nodes, starts, np.concatenate(entries), order, causes)
    return order, causes


def _add(basis: dict[int, int], constraint: int) -> None:
    """A constraint has a bit for each seed. The basis holds each under the position of its highest bit."""
    check_cancelled()
    while constraint and (pivot := constraint.bit_length() - 1) in basis:
        constraint ^= basis[pivot]
    if constraint:
        basis[pivot] = constraint


def _solutions(basis: dict[int, int], count: int, random: np.random.Generator) -> Words:
    words = random.integers(0, 2**_BITS, count, np.uint64)
    for pivot in sorted(basis):
        check_cancelled()
        packed = np.frombuffer(basis[pivot].to_bytes(pivot // 8 + 1, "little"), np.uint8)
        involved = np.unpackbits(packed, count=pivot, bitorder="little").view(np.bool_)
        words[pivot] = np.bitwise_xor.reduce(words[:pivot].compress(involved))
    return words


def _bit_planes(words: Words) -> list[int]:
    planes = (np.packbits(words & np.uint64(1 << bit) != 0, bitorder="little") for bit in range(_BITS))
    return [int.from_bytes(plane.tobytes(), "little") for plane in planes]


@kernel(reads("int32", 2), reads("int64"), reads("uint32"), writes("int64"), writes("int64"))
def _propagate(
    nodes: Indices, starts: Integers, entries: Integers, order: Integers, causes: Integers
) -> None:
    known = np.zeros(len(order), np.bool_)
    unknowns = np.full(len(nodes), nodes.shape[1], np.int8)
    # Entries with one unknown row give it. Else a seed comes from an entry with two, or is the next row.
    waiting, heights = np.empty((2, len(nodes)), np.uint32), np.zeros(2, np.int64)
    count, next_row = 0, 0
    while count < len(order):
        row, cause = next_row, np.int64(-1)
        if heights[0] or heights[1]:
            pile = 0 if heights[0] else 1
            heights[pile] -= 1
            entry = np.int64(waiting[pile, heights[pile]])
            for node in nodes[entry]:
                if not known[node]:
                    row, cause = node, entry if pile == 0 else cause
            if unknowns[entry] == 0:
                continue
        elif known[row]:
            next_row += 1
            continue
        known[row], order[count], causes[count] = True, row, cause
        count += 1
        for touched in entries[starts[row] : starts[row + 1]]:
            unknowns[touched] -= 1
            pile = unknowns[touched] - 1
            if 0 <= pile < 2:
                waiting[pile, heights[pile]] = touched
                heights[pile] += 1


@kernel(reads("int32", 2), reads("int64"), reads("int64"), writes("uint64"))
def _follow(nodes: Indices, order: Integers, causes: Integers, words: Words) -> None:
    """From the seeds' flips to every row's."""
    for place in range(len(order)):
        if causes[place] >= 0:
            for node in nodes[causes[place]]:
                if node != order[place]:
                    words[order[place]] ^= words[node]


@kernel(reads("int32", 2), reads("int64"), reads("int64"), writes("uint64"))
def _trace_back(nodes: Indices, order: Integers, causes: Integers, words: Words) -> None:
    """From sums of rows to the same sums in terms of the seeds."""
    for place in range(len(order) - 1, -1, -1):
        if causes[place] >= 0:
            for node in nodes[causes[place]]:
                if node != order[place]:
                    words[node] ^= words[order[place]]
