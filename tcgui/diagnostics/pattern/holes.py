"""The holes, split into lost slices, lost fibres, gaps and scattered cells.

Scattered holes also form runs and empty short fibres, so only what chance does not explain counts as more.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from tcgui.data.cells import Flags, Integers
from tcgui.data.observations import Observations
from tcgui.diagnostics.pattern.applicable import applicable_count, applicable_mask, mask_fits
from tcgui.diagnostics.pattern.lost import Lost, is_beyond_chance, lost_in_entries, remove_lost
from tcgui.progress import check_cancelled

_CHANCE_OF_A_GAP = 0.01
_CELLS_AT_ONCE = 1 << 22


@dataclass(frozen=True, eq=False)
class Gaps:
    """Runs of holes along one mode."""

    mode: int
    lengths: Integers
    """The lengths that occur, rising."""
    counts: Integers
    """How many gaps have each length."""

    @property
    def cells(self) -> int:
        return int(self.lengths @ self.counts)


@dataclass(frozen=True, eq=False)
class Holes:
    """How many missing cells are of each kind. Excluded cells are of none."""

    in_slices: int
    in_fibres: int
    in_gaps: int
    scattered: int
    gaps: Gaps | None = None
    lost: tuple[Lost, ...] = ()
    """The fibres and index pairs that `in_fibres` counts."""

    @property
    def total(self) -> int:
        return self.in_slices + self.in_fibres + self.in_gaps + self.scattered


def holes_of(observations: Observations) -> Holes:
    box = [counts > 0 for counts in observations.counts]
    in_box = max(applicable_count(observations, box), len(observations))
    in_slices, rest = max(applicable_count(observations) - in_box, 0), in_box - len(observations)
    if rest == 0:
        return Holes(in_slices, 0, 0, 0)
    if not mask_fits(observations, observations.shape):
        lost = lost_in_entries(observations)
        in_fibres = min(rest, max((kind.cells for kind in lost), default=0))
        return Holes(in_slices, in_fibres, 0, rest - in_fibres, None, lost)

    observed = np.zeros(observations.shape, np.bool_)
    observed.ravel()[observations.keys] = True
    missing = applicable_mask(observations) & ~observed
    for mode, flags in enumerate(box):
        np.moveaxis(missing, mode, 0)[~flags] = False
    lost = remove_lost(observed, missing)
    in_fibres = sum(kind.cells for kind in lost)
    long_enough = [mode for mode, length in enumerate(observations.shape) if length > 2]
    modes = [mode for mode in long_enough if observations.axes[mode].ordered] or long_enough
    gaps = max((_gaps(observed, missing, mode) for mode in modes), key=lambda gaps: gaps.cells, default=None)
    in_gaps = 0 if gaps is None else gaps.cells
    return Holes(in_slices, in_fibres, in_gaps, rest - in_fibres - in_gaps, gaps if in_gaps else None, lost)


def scatter_rate(observed: Flags, missing: Flags, mode: int) -> float:
    """How often a cell is missing between two observed ones, which gaps and regions never are."""
    observed, missing = np.moveaxis(observed, mode, 0), np.moveaxis(missing, mode, 0)
    between = observed[:-2] & observed[2:]
    lone, kept = np.count_nonzero(between & missing[1:-1]), np.count_nonzero(between & observed[1:-1])
    holes = np.count_nonzero(missing)
    return float((lone + holes / (holes + np.count_nonzero(observed))) / (lone + kept + 1))


def _gaps(observed: Flags, missing: Flags, mode: int) -> Gaps:
    check_cancelled()
    length = missing.shape[mode]
    rate, runs = scatter_rate(observed, missing, mode), np.arange(2, length + 1)
    # The share of scattered holes that lie in a run at least this long.
    unlikely = runs[rate ** (runs - 1.0) * (runs * (1 - rate) + rate) < _CHANCE_OF_A_GAP]
    counts = np.zeros(length + 1, np.int64)
    if len(unlikely):
        layers = missing.reshape(math.prod(missing.shape[:mode]), length, -1)
        columns = min(layers.shape[2], max(1, _CELLS_AT_ONCE // length))
        depth = max(1, _CELLS_AT_ONCE // (length * columns))
        for top in range(0, len(layers), depth):
            for left in range(0, layers.shape[2], columns):
                check_cancelled()
                block = layers[top : top + depth, :, left : left + columns]
                counts += np.bincount(_long_runs(block, int(unlikely[0])), minlength=length + 1)
    lengths = np.flatnonzero(counts)
    as_long = counts[lengths][::-1].cumsum()[::-1]
    by_chance = np.count_nonzero(observed) * rate**lengths
    lengths = lengths[np.logical_or.accumulate(is_beyond_chance(as_long, by_chance))]
    return Gaps(mode, lengths, counts[lengths])


def _long_runs(block: Flags, shortest: int) -> Integers:
    """The lengths of the runs of flags along the middle axis that have at least `shortest`."""
    # Wearing the runs down first leaves few, and few fibres that need to be laid out in a line.
    worn = 1
    while worn < shortest:
        step = min(worn, shortest - worn)
        block, worn = block[:, :-step] & block[:, step:], worn + step
    fibres = block.transpose(0, 2, 1)[block.any(axis=1)]
    edges = np.flatnonzero(np.diff(fibres, axis=1, prepend=False, append=False))
    return edges[1::2] - edges[::2] + (shortest - 1)
