"""A small, well-observed corner of a pattern which, if all its cells are fixed, fixes every other.

Take a block whose cells are all fixed, with at least `rank` indices in some mode. Its slices in that mode
span every slice that the model can make, so `rank` observations fix one more, and the block has grown.
"""

from __future__ import annotations

import math

import numpy as np

from tcgui.data.cells import Flags
from tcgui.diagnostics.determinacy.reduction import Reduced, renumbered
from tcgui.progress import check_cancelled

_SPARE_INDICES = 1.25
_ENTRIES_A_PARAMETER = 4
_LARGEST_SHARE = 0.7
_ROUNDS = 4


def decisive_corner(pattern: Reduced, rank: int) -> Reduced | None:
    """None if no corner is much smaller than the pattern, or if counting cannot grow it into the whole."""
    places = [np.argsort(np.argsort(-counts, kind="stable")).astype(np.int32) for counts in pattern.counts]
    # Each entry belongs to the corners that take more than this many of the best-observed indices of a mode.
    levels = np.zeros(len(pattern.indices), np.int32)
    for of_mode, along in zip(places, pattern.indices.T, strict=True):
        check_cancelled()
        np.maximum(levels, of_mode[along], out=levels)
    entries = np.bincount(levels).cumsum()
    sides = np.arange(1, len(entries) + 1)
    other_rows = sum(np.minimum(sides, length) for length in sorted(pattern.shape)[:-1])
    ample = entries >= rank * (sides + _ENTRIES_A_PARAMETER * other_rows)
    ample &= (sides >= math.ceil(_SPARE_INDICES * rank) + 2) & (entries <= _LARGEST_SHARE * len(levels))
    if not ample.any():
        return None
    side = sides[ample.argmax()]
    indices = pattern.indices.compress(levels < side, axis=0)
    # Thin slices would slow the test, and they can join by counting like the rest.
    kept = [np.bincount(along, minlength=n) > rank for along, n in zip(indices.T, pattern.shape, strict=True)]
    indices = indices.compress(
        np.all([f[along] for f, along in zip(kept, indices.T, strict=True)], axis=0), axis=0
    )
    corner = renumbered(indices, kept)
    spans_its_modes = all(side >= min(rank, n) for side, n in zip(corner.shape, pattern.shape, strict=True))
    usable = spans_its_modes and all(counts.all() for counts in corner.counts)
    return corner if usable and _grows_into(pattern, kept, rank) else None


def _grows_into(pattern: Reduced, fixed: list[Flags], rank: int) -> bool:
    columns = pattern.indices.T
    inside = [flags[along] for flags, along in zip(fixed, columns, strict=True)]
    for _ in range(_ROUNDS):
        for mode in np.argsort(pattern.shape).tolist():
            check_cancelled()
            if not fixed[mode].all():
                usable = np.logical_and.reduce(inside[:mode] + inside[mode + 1 :])
                fixed[mode] |= np.bincount(columns[mode].compress(usable), minlength=len(fixed[mode])) >= rank
                inside[mode] = fixed[mode][columns[mode]]
        if all(flags.all() for flags in fixed):
            return True
    return False
