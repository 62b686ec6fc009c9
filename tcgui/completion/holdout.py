"""Hold out observed cells in the shapes of the real holes: scattered cells, gaps and whole fibres."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from tcgui.completion.fibres import Fibres
from tcgui.data.cells import Flags, Indices, Integers, Shape, block_cells, find_keys
from tcgui.data.observations import Observations
from tcgui.progress import check_cancelled

_FEWEST_OBSERVATIONS = 40
_TUNING_SHARE = 0.12
_FEWEST_TUNING, _ENOUGH_TUNING, _MOST_TUNING = 10, 1200, 60_000
_ENOUGH_HOLES = 300
_MOST_FOLDS = 5
_MOST_FITTED = 450_000
"""Cells, over all the folds."""
_TEST_SHARES = (0.03, 0.07)
_ENOUGH_TEST = 1000
_HOLE_SAMPLE = 20_000
_CLEAR_EXCESS = 0.03
_ENOUGH_FIBRES = 30
"""With fewer, copies of a gap also move along their fibres."""
_LEAST_SCATTERED = 0.15
_NOT_HELD = -1


@dataclass(frozen=True, eq=False)
class Fold:
    """Tuning cells make every choice. Test cells, the same in every fold, only judge the outcome."""

    tuning_holes: Integers
    """For each entry, the number of the hole that hides it for tuning, or -1."""
    test: Flags

    @property
    def held(self) -> Flags:
        return (self.tuning_holes != _NOT_HELD) | self.test


def sample_holes(observations: Observations, rng: np.random.Generator) -> Indices:
    """A fair sample of the cells that are to be filled."""
    occupied = [np.flatnonzero(counts) for counts in observations.counts]
    size = math.prod(map(len, occupied))
    if size <= 20 * _HOLE_SAMPLE:
        cells, _ = block_cells(occupied, observations.shape)
    else:
        draws = min(_HOLE_SAMPLE * size // max(size - len(observations), 1), 20 * _HOLE_SAMPLE)
        cells = np.column_stack([rng.choice(indices, draws) for indices in occupied])
    cells = cells[(observations.find(cells) < 0) & ~observations.is_excluded(cells)]
    return cells[np.sort(rng.permutation(len(cells))[:_HOLE_SAMPLE])]


def draw_folds(observations: Observations, holes: Indices, rng: np.random.Generator) -> list[Fold]:
    """One fold of plentiful data, several of scarce data, and none where there is too little to judge by."""
    count = len(observations)
    if count < _FEWEST_OBSERVATIONS:
        return []
    tuning_count = min(_TUNING_SHARE * count, _MOST_TUNING)
    test_count = min(max(_ENOUGH_TEST, _TEST_SHARES[0] * count), _TEST_SHARES[1] * count, _MOST_TUNING / 2)
    occupied = tuple(int(np.count_nonzero(counts)) for counts in observations.counts)
    cutter = _Cutter(observations.indices, observations.shape, occupied, holes, rng)
    test = (
        _sparing_slices(observations, cutter.cut(test_count / count), np.zeros(count, np.bool_)) != _NOT_HELD
    )
    cuts, cells, distinct = list[Integers](), 0, 0
    most_folds = min(max(_MOST_FITTED // max(count, min(observations.size, 10 * count)), 1), _MOST_FOLDS)
    while len(cuts) < most_folds and (cells < _ENOUGH_TUNING or distinct < _ENOUGH_HOLES):
        cuts.append(_sparing_slices(observations, cutter.cut(tuning_count / count, _LEAST_SCATTERED), test))
        hidden = cuts[-1][cuts[-1] != _NOT_HELD]
        sizes = np.bincount(hidden)
        # Large holes hold most of the cells, and so count for most.
        cells, distinct = cells + len(hidden), distinct + len(hidden) ** 2 // max(int(sizes @ sizes), 1)
    tuning = [np.count_nonzero(cut != _NOT_HELD) for cut in cuts]
    if sum(tuning) < _FEWEST_TUNING or not test.any():
        return []
    return [Fold(cut, test) for cut, held in zip(cuts, tuning, strict=True) if held]


def _sparing_slices(observations: Observations, hole_of_entry: Integers, gone: Flags) -> Integers:
    """Give back the holes that would leave a slice with no observation, beside those already `gone`."""
    hole_of_entry[gone] = _NOT_HELD
    for along, counts in zip(observations.indices.T, observations.counts, strict=True):
        held = np.flatnonzero(hole_of_entry != _NOT_HELD)
        left = counts - np.bincount(along[gone], minlength=len(counts))
        emptied = held[(np.bincount(along[held], minlength=len(counts)) == left)[along[held]]]
        _, first = np.unique(along[emptied], return_index=True)
        hole_of_entry[held[np.isin(hole_of_entry[held], hole_of_entry[emptied[first]])]] = _NOT_HELD
    return hole_of_entry


class _Cutter:
    """Cuts holes like `holes` into the entries, giving each hidden entry the number of its hole.

    Lost fibres are a pattern of one mode fewer, with gaps and lost fibres of its own, so they are cut by
    a cutter of that pattern.
    """

    def __init__(
        self, indices: Indices, shape: Shape, occupied: Shape, holes: Indices, rng: np.random.Generator
    ) -> None:
        self._indices, self._rng = indices, rng
        self._lost: list[tuple[float, Fibres, _Cutter]] = []
        self._gaps: tuple[Fibres, Integers, Integers] | None = None
        self._density = len(indices) / math.prod(occupied)
        # So sparse a pattern has nearly every observation alone in its fibres, whatever shaped it.
        if len(holes) == 0 or self._density * max(occupied) < 0.1:
            return
        fibres = [Fibres(indices, shape, mode) for mode in range(len(shape))]
        in_lost = [along.is_empty(holes) for along in fibres]
        by_chance = [(1 - self._density) ** (length - 1) for length in occupied]
        excess = [lost.mean() - chance for lost, chance in zip(in_lost, by_chance, strict=True)]
        unexplained = np.ones(len(holes), np.bool_)
        for mode in np.argsort(excess)[::-1][:2]:
            own = in_lost[mode] & unexplained
            if len(shape) > 2 and own.mean() - by_chance[mode] * unexplained.mean() > _CLEAR_EXCESS:
                share = (own.mean() - by_chance[mode] * unexplained.mean()) / (1 - by_chance[mode])
                members = np.empty(len(fibres[mode].origins), np.int64)
                members[fibres[mode].of_entry] = np.arange(len(indices))
                lengths = [(*sizes[:mode], *sizes[mode + 1 :]) for sizes in (shape, occupied)]
                kept, lost = (np.delete(cells, mode, axis=1) for cells in (indices[members], holes[own]))
                self._lost.append((share, fibres[mode], _Cutter(kept, lengths[0], lengths[1], lost, rng)))
                unexplained &= ~own
        if unexplained.any():
            self._find_gaps(fibres, holes[unexplained])

    def _find_gaps(self, fibres: list[Fibres], holes: Indices) -> None:
        """Keep the gaps along the mode in which a hole's neighbour is most often a hole too."""
        strongest = _CLEAR_EXCESS
        for along in fibres:
            check_cancelled()
            before, after = along.flanks(holes)
            place = holes[:, along.mode]
            inner = after - before <= along.length
            inside = inner & (place < along.length - 1)
            absent = 1 - len(self._indices) / (len(along.origins) * along.length)
            if inside.any() and (excess := (after > place + 1)[inside].mean() - absent) > strongest:
                strongest, self._gaps = excess, (along, before[inner], after[inner])

    def cut(self, share: float, least_scattered: float = 0.0) -> Integers:
        """A few lost fibres say little of rank and ridge, so tuning asks for some scattered cells as well."""
        count = len(self._indices)
        hole_of_entry = np.full(count, _NOT_HELD)
        for part, fibres, cutter in self._lost:
            found = cutter.cut(share * part)[fibres.of_entry]
            hole_of_entry = np.where(found == _NOT_HELD, hole_of_entry, found + hole_of_entry.max() + 1)
        wanted = math.ceil(count * share * (1 - sum(part for part, _, _ in self._lost)) - 0.01)
        if self._gaps is not None:
            wanted -= self._cut_gaps(hole_of_entry, wanted, *self._gaps)
        scattered = self._rng.choice(
            count, max(wanted, int(count * share * least_scattered * bool(self._lost))), replace=False
        )
        scattered = scattered[hole_of_entry[scattered] == _NOT_HELD]
        hole_of_entry[scattered] = hole_of_entry.max() + 1 + np.arange(len(scattered))
        return hole_of_entry

    def _cut_gaps(
        self, hole_of_entry: Integers, wanted: int, fibres: Fibres, before: Integers, after: Integers
    ) -> int:
        """Copy real gaps to the same place in other fibres, and count the entries that they hide.

        A copy must have an observation on each side, or it would merge with that fibre's own holes
        and be deeper than the real ones.
        """
        rng, filled = self._rng, len(self._indices) / (len(fibres.origins) * fibres.length)
        flank_count = (before >= 0).astype(int) + (after < fibres.length)
        # A sample of cells finds long gaps more often, and each flank is one more chance of refusal.
        odds = 1 / (after - before - 1) / filled**flank_count
        gap = rng.choice(len(odds), min(int(4 * wanted / filled**3) + 100, 1_000_000), p=odds / odds.sum())
        origin, before, after = rng.choice(fibres.origins, len(gap)), before[gap], after[gap]
        if len(fibres.origins) < _ENOUGH_FIBRES:
            inner = (before >= 0) & (after < fibres.length)
            shift = np.where(inner, rng.integers((fibres.length - after + before).clip(1)) - before, 0)
            before, after = before + shift, after + shift
        left, right = origin + before, origin + after
        flanked = ((before < 0) | (find_keys(fibres.places, left) >= 0)) & (
            (after == fibres.length) | (find_keys(fibres.places, right) >= 0)
        )
        distinct = np.sort(np.unique(np.where(flanked, left + 1, -1), return_index=True)[1])
        copies = distinct[flanked[distinct]]
        starts = np.searchsorted(fibres.places, left[copies], side="right")
        sizes = np.searchsorted(fibres.places, right[copies]) - starts
        taken = np.cumsum(sizes) - sizes < wanted
        starts, sizes = starts[taken], sizes[taken]
        hidden = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
        hole_of_entry[fibres.order[hidden]] = (
            hole_of_entry.max() + 1 + np.repeat(np.arange(len(sizes)), sizes)
        )
        return len(hidden)
