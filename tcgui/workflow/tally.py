"""How many cells of a result have each status, and why."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tcgui.completion.result import Result
from tcgui.completion.status import Reason, Status
from tcgui.data.cells import Indices
from tcgui.data.observations import Observations

_MOST_LISTED = 4_000_000
_MOST_HOLES = 200_000


@dataclass(frozen=True)
class Tally:
    reasons: dict[Reason, int]
    """Those that occur."""
    exact: bool
    """If not, the holes were too many to go through, and their counts come from a random sample."""

    @property
    def statuses(self) -> dict[Status, int]:
        counts = {s: sum(n for reason, n in self.reasons.items() if reason.status == s) for s in Status}
        return {status: count for status, count in counts.items() if count}


def tally(result: Result, listed: Indices | None = None) -> Tally:
    """Of the listed cells, or of the whole tensor."""
    observations = result.observations
    if listed is None:
        holes, observed = some_holes(observations), len(observations)
        missing = observations.size - observed
    else:
        holes = listed[observations.find(listed) < 0]
        observed, missing, holes = len(listed) - len(holes), len(holes), _thinned(holes)
    counts = np.bincount(result.at(holes).reason, minlength=len(Reason)).tolist()
    reasons = {Reason.MEASURED: observed}
    reasons |= {Reason(code): count * missing // len(holes) for code, count in enumerate(counts) if count}
    return Tally(reasons, exact=len(holes) == missing)


def some_holes(observations: Observations) -> Indices:
    """Every unobserved cell, or a random sample where they are many."""
    if observations.size <= max(_MOST_LISTED, 4 * len(observations)):
        unobserved = np.ones(observations.size, np.bool_)
        unobserved[observations.keys] = False
        return np.column_stack(np.unravel_index(_thinned(np.flatnonzero(unobserved)), observations.shape))
    cells = np.random.default_rng(0).integers(observations.shape, size=(_MOST_HOLES, observations.ndim))
    return cells[observations.find(cells) < 0]


def _thinned(rows: Indices) -> Indices:
    if len(rows) <= _MOST_HOLES:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), _MOST_HOLES, replace=False))]
