"""Cut holes like the real ones into a pattern: scattered cells, gaps and whole fibres."""

from __future__ import annotations

import math

import numpy as np

from tcgui.completion.nearby.fibres import Fibres
from tcgui.data.cells import Indices, Integers, Shape, find_keys
from tcgui.progress import check_cancelled

NOT_HELD = -1
_CLEAR_EXCESS = 0.03
_ENOUGH_FIBRES = 30
"""With fewer, copies of a gap also move along their fibres."""


class Cutter:
    """Cuts holes like `holes` into the entries, giving each hidden entry the number of its hole.

    Lost fibres are a pattern of one mode fewer, with gaps and lost fibres of its own, so they are cut by
    a cutter of that pattern.
    """

    def __init__(
        self, indices: Indices, shape: Shape, occupied: Shape, holes: Indices, rng: np.random.Generator
    ) -> None:
        self._indices, self._rng = indices, rng
        self._lost: list[tuple[float, Fibres, Cutter]] = []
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
                self._lost.append((share, fibres[mode], Cutter(kept, lengths[0], lengths[1], lost, rng)))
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
        hole_of_entry = np.full(count, NOT_HELD, np.int32)
        for part, fibres, cutter in self._lost:
            found = cutter.cut(share * part)[fibres.of_entry]
            hole_of_entry = np.where(found == NOT_HELD, hole_of_entry, found + hole_of_entry.max() + 1)
        wanted = math.ceil(count * share * (1 - sum(part for part, _, _ in self._lost)) - 0.01)
        if self._gaps is not None:
            wanted -= self._cut_gaps(hole_of_entry, wanted, *self._gaps)
        self.scatter(hole_of_entry, max(wanted, int(count * share * least_scattered * bool(self._lost))))
        return hole_of_entry

    def scatter(self, hole_of_entry: Integers, count: int) -> None:
        """Hide about `count` more entries, each a hole of its own."""
        scattered = self._rng.choice(len(hole_of_entry), count, replace=False)
        scattered = scattered[hole_of_entry[scattered] == NOT_HELD]
        hole_of_entry[scattered] = hole_of_entry.max() + 1 + np.arange(len(scattered))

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
        flanked = (before < 0) | (find_keys(fibres.places, left) >= 0)
        unsure = flanked & (after < fibres.length)
        flanked[unsure] = find_keys(fibres.places, right[unsure]) >= 0
        copies = np.flatnonzero(flanked)
        copies = copies[np.sort(np.unique(left[copies], return_index=True)[1])]
        starts = np.searchsorted(fibres.places, left[copies], side="right")
        sizes = np.searchsorted(fibres.places, right[copies]) - starts
        earlier = np.cumsum(sizes) - sizes
        taken = (earlier + sizes <= wanted) | ((earlier == 0) & (wanted > 0))
        starts, sizes = starts[taken], sizes[taken]
        hidden = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
        hole_of_entry[fibres.order[hidden]] = (
            hole_of_entry.max() + 1 + np.repeat(np.arange(len(sizes)), sizes)
        )
        return len(hidden)
