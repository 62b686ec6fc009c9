"""Why a missing cell's fill can be trusted, or cannot."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tcgui.completion.nearby.depth import Depth
from tcgui.completion.status import Reason
from tcgui.data.cells import Codes, Flags, Indices
from tcgui.data.observations import Observations
from tcgui.data.region import IndexSet
from tcgui.diagnostics.determinacy.fixedness import Determinacy, Fixedness
from tcgui.engine.model import CPModel


@dataclass(frozen=True)
class TestedDepth:
    """The deepest holes among the held-out cells."""

    ordered: tuple[int, ...]
    steps: float
    empty_fibres: int

    @classmethod
    def of(cls, depths: Sequence[Depth], ordered: tuple[int, ...]) -> TestedDepth:
        steps = max(float(depth.steps(ordered).max()) for depth in depths)
        return cls(ordered, steps, max(int(depth.empty_fibres.max()) for depth in depths))

    def exceeded_by(self, depth: Depth) -> Flags:
        return (depth.steps(self.ordered) > self.steps) | (depth.empty_fibres > self.empty_fibres)


@dataclass(frozen=True, eq=False)
class Verdict:
    necessary: Determinacy
    """A cell that fails this test is undetermined: it is the test at rank one, or at ridge 0 the model's."""
    at_rank: Determinacy
    singular_rows: tuple[Flags, ...]
    tested_depth: TestedDepth | None
    signs: Determinacy | None = None
    """The test at rank one, where signs can flip."""
    bridged: Determinacy | None = None
    """The necessary test with the smooth modes pooled: what it fixes, smoothness bridges."""
    smooth_modes: tuple[int, ...] = ()
    untested_series: tuple[IndexSet, ...] = ()
    thin_slices: tuple[Flags, ...] = ()
    rivals: tuple[CPModel, ...] = ()
    """Other starts that fit the observations as well."""
    fixed_modes: tuple[int, ...] = ()
    """Their factors were fitted to other data, so their slices need no observation here."""

    def reasons(
        self, cells: Indices, observations: Observations, depth: Depth, doubts: Mapping[Reason, Flags]
    ) -> Codes:
        """`doubts` are those that depend on the fills and their intervals."""
        necessary, at_rank = self.necessary.at(cells), self.at_rank.at(cells)
        never = np.zeros(len(cells), np.bool_)
        empty, singular, untested, thin = np.zeros((4, len(cells)), np.bool_)
        for mode in set(range(observations.ndim)) - set(self.fixed_modes):
            empty |= observations.counts[mode][cells[:, mode]] == 0
            singular |= self.singular_rows[mode][cells[:, mode]]
        for mode, flags in enumerate(self.thin_slices):
            thin |= flags[cells[:, mode]]
        for series in self.untested_series:
            untested |= series.contains(cells, observations.shape)
        free = empty | (necessary == Fixedness.FREE)
        first_match = {
            Reason.BRIDGED: free & self._is_bridged(cells),
            Reason.EMPTY_SLICE: empty,
            Reason.NOT_FIXED: free,
            Reason.UNTESTED_SERIES: untested,
            Reason.NOT_FIXED_AT_RANK: at_rank == Fixedness.FREE,
            Reason.SIGN_UNKNOWN: never if self.signs is None else self.signs.at(cells) == Fixedness.SIGN_FREE,
            Reason.NOT_CHECKED: (necessary == Fixedness.NOT_CHECKED) | (at_rank == Fixedness.NOT_CHECKED),
            Reason.SINGULAR_ROW: singular,
            Reason.TOO_DEEP: never if self.tested_depth is None else self.tested_depth.exceeded_by(depth),
            **doubts,
            Reason.THIN_SLICE: thin,
        }
        return np.select(list(first_match.values()), list(first_match), Reason.SUPPORTED).astype(np.uint8)

    def _is_bridged(self, cells: Indices) -> Flags:
        if self.bridged is None:
            return np.zeros(len(cells), np.bool_)
        pooled = cells.copy()
        pooled[:, list(self.smooth_modes)] = 0
        return np.asarray(self.bridged.at(pooled) != Fixedness.FREE)
