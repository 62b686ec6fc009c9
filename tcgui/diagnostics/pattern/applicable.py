"""How much of a tensor lies outside its excluded regions."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from tcgui.data.cells import Flags, Floats, Indices, Shape, block_cells
from tcgui.data.observations import Observations
from tcgui.data.region import Region

_FLAGS_ALWAYS = 1 << 24
_FLAGS_AN_ENTRY = 12


def mask_fits(observations: Observations, shape: Shape) -> bool:
    """Whether a flag for each cell of `shape` takes memory that follows the entries."""
    return math.prod(shape) <= max(_FLAGS_ALWAYS, _FLAGS_AN_ENTRY * len(observations))


def other_modes(ndim: int, modes: Sequence[int]) -> tuple[int, ...]:
    return tuple(mode for mode in range(ndim) if mode not in modes)


def applicable_mask(observations: Observations) -> Flags:
    """False in the excluded regions. Modes that every region takes whole have length one."""
    excluded = np.zeros(_bound_shape(observations), np.bool_)
    for region in observations.excluded:
        inside = np.ones((1,) * observations.ndim, np.bool_)
        for index_set in region.sets:
            members = dict(zip(index_set.modes, index_set.members.T, strict=True))
            table = np.zeros([n if mode in members else 1 for mode, n in enumerate(excluded.shape)], np.bool_)
            table[tuple(members.get(mode, 0) for mode in range(table.ndim))] = True
            inside = inside & table
        excluded |= inside
    return ~excluded


def applicable_shares(observations: Observations, box: Sequence[Flags] | None = None) -> tuple[Floats, ...]:
    """For each mode, the share of each slice that is applicable, within the indices that `box` flags."""
    box = box or [np.ones(length, np.bool_) for length in observations.shape]
    lengths = [int(np.count_nonzero(flags)) for flags in box]
    if not mask_fits(observations, _bound_shape(observations)):
        # Exact for one region. Several are taken to overlap as much as they would by chance.
        shares = [_region_shares(region, box, lengths) for region in observations.excluded]
        return tuple(np.prod(1 - np.array(of_mode), axis=0) for of_mode in zip(*shares, strict=True))
    mask = applicable_mask(observations)
    for mode, flags in enumerate(box):
        mask = mask.compress(flags, mode) if mask.shape[mode] > 1 else mask
    return tuple(
        np.broadcast_to(mask.mean(axis=other_modes(mask.ndim, [mode])), length)
        for mode, length in enumerate(lengths)
    )


def applicable_count(observations: Observations, box: Sequence[Flags] | None = None) -> int:
    cells = observations.size if box is None else math.prod(int(np.count_nonzero(flags)) for flags in box)
    if cells == 0 or not observations.excluded:
        return cells
    return cells - round(cells * (1 - float(applicable_shares(observations, box)[0].mean())))


def drawn_holes(observations: Observations, draws: int, random: np.random.Generator) -> Indices:
    """The holes among `draws` random cells of the observed slices, or among all if there are no more."""
    occupied = [np.flatnonzero(counts) for counts in observations.counts]
    if math.prod(map(len, occupied)) <= draws:
        cells, _ = block_cells(occupied, observations.shape)
    else:
        cells = np.column_stack([random.choice(indices, draws) for indices in occupied])
    return cells[(observations.find(cells) < 0) & ~observations.is_excluded(cells)]


def _bound_shape(observations: Observations) -> Shape:
    bound = {mode for region in observations.excluded for part in region.sets for mode in part.modes}
    return tuple(length if mode in bound else 1 for mode, length in enumerate(observations.shape))


def _region_shares(region: Region, box: Sequence[Flags], lengths: Sequence[int]) -> list[Floats]:
    shares = [np.ones(length) for length in lengths]
    for index_set in region.sets:
        columns = dict(zip(index_set.modes, index_set.members.T, strict=True))
        inside = np.all([box[mode][column] for mode, column in columns.items()], axis=0)
        cells = math.prod(lengths[mode] for mode in columns)
        for mode, flags in enumerate(box):
            if mode in columns:
                members = np.bincount(columns[mode][inside], minlength=len(flags))[flags]
                shares[mode] *= members / float(cells // lengths[mode])
            else:
                shares[mode] *= np.count_nonzero(inside) / float(cells)
    return shares
