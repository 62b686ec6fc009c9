"""How many cells of a result have each status, and why."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tcgui.completion.result import Result
from tcgui.completion.status import Reason, Status
from tcgui.data.cells import Indices
from tcgui.workflow.thinning import MOST_HOLES, sample_of, some_holes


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
        observed, missing, holes = (
            len(listed) - len(holes),
            len(holes),
            holes[sample_of(len(holes), MOST_HOLES)],
        )
    counts = np.bincount(result.at(holes).reason, minlength=len(Reason)).tolist()
    reasons = {Reason.MEASURED: observed}
    reasons |= {Reason(code): count * missing // len(holes) for code, count in enumerate(counts) if count}
    return Tally(reasons, exact=len(holes) == missing)
