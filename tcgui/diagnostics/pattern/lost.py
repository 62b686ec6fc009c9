"""Fibres and index pairs that were never observed, where scattered holes do not explain that."""

from __future__ import annotations

import math
from bisect import bisect_left
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tcgui.data.cells import Flags, Floats, Indices, Integers, Shape, cell_keys
from tcgui.data.observations import Observations
from tcgui.diagnostics.pattern.applicable import other_modes
from tcgui.progress import check_cancelled

_TYPICAL_FILL = 8
_SAMPLED_ENTRIES = 1 << 18


@dataclass(frozen=True)
class Lost:
    """Combinations of indices in `modes` with no observation, though each index has some."""

    modes: tuple[int, ...]
    count: int
    cells: int
    first: tuple[int, ...]
    """The first such combination."""


def remove_lost(observed: Flags, missing: Flags) -> tuple[Lost, ...]:
    """Find what was lost and clear its flags in `missing`, so that no hole is counted twice."""
    found = []
    for modes in _groupings(observed.shape):
        check_cancelled()
        along = other_modes(observed.ndim, modes)
        empty = ~observed.any(axis=along, keepdims=True)
        if not empty.any():
            continue
        holes = missing.sum(axis=along, keepdims=True, dtype=np.int32)
        empty &= holes > 1
        seen = observed.sum(axis=along, keepdims=True, dtype=np.int32)
        cells, count = holes + seen, int(np.count_nonzero(empty))
        sizes = np.bincount(cells.ravel())
        occurring = np.flatnonzero(sizes[2:]) + 2
        by_chance = sizes[occurring] @ (1 - _fill_rate(seen.ravel(), cells.ravel())) ** occurring
        if is_beyond_chance(count, by_chance):
            first = np.unravel_index(empty.argmax(), empty.shape)
            found.append(Lost(modes, count, int(holes[empty].sum()), tuple(int(first[m]) for m in modes)))
            missing &= ~empty
    return tuple(found)


def lost_in_entries(observations: Observations) -> tuple[Lost, ...]:
    """The same without a mask. In so sparse a tensor, an empty fibre is news only beside full ones."""
    present = [np.flatnonzero(counts) for counts in observations.counts]
    shape, found = tuple(map(len, present)), list[Lost]()
    sample = _whole_slices(observations)
    for modes in _groupings(shape):
        check_cancelled()
        if any(set(kind.modes) < set(modes) for kind in found):
            continue
        lengths = tuple(shape[mode] for mode in modes)
        each = math.prod(shape) // math.prod(lengths)
        if _counts(sample[modes[0]], observations.shape, modes)[1].mean() < min(_TYPICAL_FILL, 0.75 * each):
            continue
        members, seen = _counts(observations.indices, observations.shape, modes)
        count = math.prod(lengths) - len(seen)
        if is_beyond_chance(count, math.prod(lengths) * (1 - _fill_rate(seen, float(each))) ** float(each)):
            first = _first_absent(members, [present[mode] for mode in modes], observations.shape, modes)
            found.append(Lost(modes, count, count * each, first))
    return tuple(found)


def _groupings(shape: Shape) -> list[tuple[int, ...]]:
    """The modes that name an index pair or a fibre, those that span the most cells first."""
    modes = [mode for mode, length in enumerate(shape) if length > 1]
    if len(modes) < 3:
        return []
    groupings = {*combinations(modes, 2), *combinations(modes, len(modes) - 1)}
    return sorted(groupings, key=lambda kept: (math.prod(shape[mode] for mode in kept), kept))


def _fill_rate(seen: Integers, cells: Integers | float) -> float:
    """The chance that a cell is observed, given that another of its fibre is. Lost fibres do not lower it."""
    counts = seen.astype(np.float64)
    return float((counts * (counts - 1)).sum() / max((counts * (cells - 1)).sum(), 1.0))


def is_beyond_chance(count: Integers | int, expected: Floats | float) -> Flags:
    return np.asarray(count > 2 * expected + 5 * np.sqrt(expected))


def _whole_slices(observations: Observations) -> list[Indices]:
    """For each mode, the entries of a few of its slices, so that the fibres that they hold are whole."""
    step = 1 + len(observations) // _SAMPLED_ENTRIES
    samples = []
    for mode, counts in enumerate(observations.counts):
        check_cancelled()
        chosen = np.zeros(len(counts), np.bool_)
        chosen[np.flatnonzero(counts)[::step]] = True
        samples.append(observations.indices.compress(chosen[observations.indices[:, mode]], axis=0))
    return samples


def _counts(indices: Indices, shape: Shape, modes: tuple[int, ...]) -> tuple[Integers, Integers]:
    return np.unique(cell_keys(indices[:, modes], tuple(shape[mode] for mode in modes)), return_counts=True)


def _first_absent(keys: Integers, present: list[Integers], shape: Shape, modes: tuple[int, ...]) -> Shape:
    """The first combination of the present indices whose key is not among the sorted `keys`."""

    def combination(position: int) -> list[int]:
        cell = []
        for indices in reversed(present):
            position, place = divmod(position, len(indices))
            cell.append(int(indices[place]))
        return cell[::-1]

    def is_past_a_hole(position: int) -> bool:
        key = cell_keys(np.array([combination(position)]), tuple(shape[mode] for mode in modes))
        return bool(key[0] != keys[position])

    return tuple(combination(bisect_left(range(len(keys)), True, key=is_past_a_hole)))
