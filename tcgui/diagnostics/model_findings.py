"""Findings about a fitted model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from tcgui.data.cells import Floats
from tcgui.data.observations import Observations
from tcgui.diagnostics.finding import Finding, Place, Severity, View
from tcgui.diagnostics.wording import named, place_of
from tcgui.engine.model import CPModel, StopReason

_ILL_CONDITIONED = 1e10


def model_findings(
    observations: Observations,
    model: CPModel,
    ridge: float,
    conditions: Sequence[Floats],
    *,
    stop_reason: StopReason | None = None,
    rivals: Sequence[CPModel] = (),
) -> Iterator[Finding]:
    """`conditions` are the rows' condition numbers; `rivals` fit the observations as well as `model`."""
    if stop_reason is StopReason.MAX_SWEEPS:
        message = "The fit reached its sweep limit while still improving: continue it."
        yield Finding("not-converged", Severity.WARNING, message, Place(View.FIT))
    for mode, numbers in enumerate(conditions):
        rows = np.flatnonzero((numbers > _ILL_CONDITIONED) & (observations.counts[mode] > 0))
        if len(rows):
            message = f"The factor rows of {named(observations.axes[mode], rows)} are ill-conditioned."
            place = place_of(View.FACTORS, observations.ndim, (mode,), {mode: int(rows[0])})
            yield Finding("ill-conditioned-rows", Severity.WARNING, message, place)
