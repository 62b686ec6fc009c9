"""Hold out observed cells in the shapes of the real holes: scattered cells, gaps and whole fibres."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from tcgui.completion.holdout.cutter import NOT_HELD, Cutter
from tcgui.completion.holdout.scoring import effective_count
from tcgui.data.cells import Flags, Indices, Integers
from tcgui.data.observations import Observations
from tcgui.diagnostics.pattern.applicable import drawn_holes
from tcgui.progress import check_cancelled

_FEWEST_TO_TUNE, _FEWEST_TO_TEST = 16, 40
_TUNING_SHARE = 0.12
_FEWEST_TUNING, _ENOUGH_TUNING, _MOST_TUNING = 10, 1200, 60_000
_ENOUGH_HOLES = 300
_MOST_FOLDS = 5
_MOST_FITTED = 450_000
"""Cells, over all the folds."""
_TEST_SHARE = {300: 0.13, 1500: 0.07, 15_000: 0.07, 33_000: 0.03}
"""By the number of observations, and in between by interpolation."""
_HOLE_SAMPLE = 20_000
_LEAST_SCATTERED = 0.15


@dataclass(frozen=True, eq=False)
class Fold:
    """Tuning cells make every choice. Test cells, the same in every fold, only judge the outcome."""

    tuning_holes: Integers
    """For each entry, the number of the hole that hides it for tuning, or -1."""
    test: Flags

    @property
    def held(self) -> Flags:
        return np.asarray((self.tuning_holes != NOT_HELD) | self.test)


def sample_holes(observations: Observations, rng: np.random.Generator) -> Indices:
    """A fair sample of the cells that are to be filled."""
    draws = size = math.prod(int(np.count_nonzero(counts)) for counts in observations.counts)
    if size > 20 * _HOLE_SAMPLE:
        draws = min(_HOLE_SAMPLE * size // max(size - len(observations), 1), 20 * _HOLE_SAMPLE)
    cells = drawn_holes(observations, draws, rng)
    return cells[np.sort(rng.permutation(len(cells))[:_HOLE_SAMPLE])]


def draw_folds(observations: Observations, holes: Indices, rng: np.random.Generator) -> list[Fold]:
    """One fold of plentiful data and several of scarce data. Tiny data spare no test cell, or none at all."""
    count = len(observations)
    if count < _FEWEST_TO_TUNE:
        return []
    tuning_count = min(_TUNING_SHARE * count, _MOST_TUNING)
    test_share = min(
        np.interp(count, list(_TEST_SHARE), list(_TEST_SHARE.values())), _MOST_TUNING / 2 / count
    )
    occupied = tuple(int(np.count_nonzero(counts)) for counts in observations.counts)
    cutter = Cutter(observations.indices, observations.shape, occupied, holes, rng)
    test = np.zeros(count, np.bool_)
    if count >= _FEWEST_TO_TEST:
        test = _sparing_slices(observations, cutter.cut(test_share), test) != NOT_HELD
    cuts, cells, distinct = list[Integers](), 0, 0.0
    most_folds = min(max(_MOST_FITTED // max(count, min(observations.size, 10 * count)), 1), _MOST_FOLDS)
    while len(cuts) < most_folds and (cells < _ENOUGH_TUNING or distinct < _ENOUGH_HOLES):
        cuts.append(_tuning_cut(observations, cutter, tuning_count, test))
        hidden = cuts[-1][cuts[-1] != NOT_HELD]
        cells, distinct = cells + len(hidden), distinct + effective_count(hidden)
    tuning = [np.count_nonzero(cut != NOT_HELD) for cut in cuts]
    if sum(tuning) < _FEWEST_TUNING:
        return []
    return [Fold(cut, test) for cut, held in zip(cuts, tuning, strict=True) if held]


def _tuning_cut(observations: Observations, cutter: Cutter, wanted: float, test: Flags) -> Integers:
    cut = _sparing_slices(observations, cutter.cut(wanted / len(test), _LEAST_SCATTERED), test)
    if (lacking := int(wanted / 2) - np.count_nonzero(cut != NOT_HELD)) > 0:
        cutter.scatter(cut, int(lacking))
        cut = _sparing_slices(observations, cut, test)
    return cut


def _sparing_slices(observations: Observations, hole_of_entry: Integers, gone: Flags) -> Integers:
    """Give back the holes that would leave a slice with no observation, beside those already `gone`."""
    hole_of_entry[gone] = NOT_HELD
    for along, counts in zip(observations.indices.T, observations.counts, strict=True):
        check_cancelled()
        held = np.flatnonzero(hole_of_entry != NOT_HELD)
        left = counts - np.bincount(along[np.flatnonzero(gone)], minlength=len(counts))
        emptied = held[(np.bincount(along[held], minlength=len(counts)) == left)[along[held]]]
        _, first = np.unique(along[emptied], return_index=True)
        hole_of_entry[held[np.isin(hole_of_entry[held], hole_of_entry[emptied[first]])]] = NOT_HELD
    return hole_of_entry
