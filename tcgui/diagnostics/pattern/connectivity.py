"""Which indices the observations tie together."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tcgui.data.cells import Integers
from tcgui.data.observations import Observations
from tcgui.progress import check_cancelled, checked_spans

_LINKS_AT_ONCE = 1 << 19


@dataclass(frozen=True, eq=False)
class Blocks:
    """Groups of observations that share no index with one another, the largest first."""

    sizes: Integers
    """The number of observations in each block."""
    numbers: tuple[Integers, ...]
    """For each mode, each index's block: -1 for an empty slice, and in a mode with one observed index."""

    def __len__(self) -> int:
        return len(self.sizes)


def blocks_of(observations: Observations) -> Blocks:
    indices, counts = observations.indices, observations.counts
    numbers = [np.full(length, -1, np.int32) for length in observations.shape]
    # An index that every observation has ties nothing together.
    modes = [mode for mode, of_mode in enumerate(counts) if np.count_nonzero(of_mode) > 1]
    if len(modes) < 2:
        sizes = np.array([len(observations)] if len(observations) else [], np.int64)
        return Blocks(sizes, tuple(np.where(of_mode > 0, 0, -1) for of_mode in counts))
    # The shortest mode goes first: its indices are the hubs, so that few links are left to make.
    modes.sort(key=observations.shape.__getitem__)
    offsets = np.cumsum([0, *(observations.shape[mode] for mode in modes)]).tolist()
    roots = np.arange(offsets[-1])
    for mode, offset in zip(modes[1:], offsets[1:], strict=False):
        link(roots, indices[:, modes[0]], indices[:, mode] + offset)
    sizes = np.bincount(roots[: offsets[1]], counts[modes[0]]).astype(np.int64)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    number_of_root = np.full(len(roots), -1, np.int32)
    number_of_root[order] = np.arange(len(order))
    for mode, offset in zip(modes, offsets, strict=False):
        numbers[mode] = number_of_root[roots[offset : offset + observations.shape[mode]]]
    return Blocks(sizes[order], tuple(numbers))


def link(roots: Integers, first: Integers, second: Integers) -> None:
    """Merge the groups of each pair of nodes. `roots` holds the lowest node of each node's group."""
    for span in checked_spans(len(first), _LINKS_AT_ONCE):
        one, other = first[span], second[span]
        while True:
            check_cancelled()
            one, other = roots.take(one), roots.take(other)
            apart = np.flatnonzero(one != other)
            if len(apart) == 0:
                break
            one, other = one[apart], other[apart]
            np.minimum.at(roots, np.maximum(one, other), np.minimum(one, other))
            while not np.array_equal(above := roots.take(roots), roots):
                roots[:] = above
