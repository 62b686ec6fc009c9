"""What the Fit tab shows of a model's residuals, reduced to the size of a plot."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tcgui.completion.analysis.residuals import residuals_of
from tcgui.data.cells import Floats, Integers
from tcgui.gui.views.parts.agreement import MOST_DOTS, Pairs
from tcgui.wording import with_units
from tcgui.workflow.thinning import sample_of

if TYPE_CHECKING:
    from tcgui.completion.result import Result

_SURPRISES = 500
_BINS = 61
_REACH = 5
"""The histogram spans this many RMSEs each way. Its last bars hold all that lies beyond."""


@dataclass(frozen=True, eq=False)
class Misfit:
    pairs: Pairs
    """The most surprising observations, furthest first, and then a random sample of the others."""
    surprises: Floats
    """The residuals of the former, in RMSEs."""
    centres: Floats
    counts: Integers
    measure: str
    """What the residuals of the histogram are measured in."""
    rmse: float
    explained: float | None


def misfit_of(result: Result) -> Misfit:
    observations, transform = result.observations, result.transform
    residuals = residuals_of(result.fitted_observations(), result.model)
    surprising, surprises = residuals.most_surprising(_SURPRISES)
    others = np.setdiff1d(sample_of(len(observations), MOST_DOTS), surprising)
    entries = np.concatenate([surprising, others])
    cells = observations.indices[entries]
    pairs = Pairs(result, cells, observations.values[entries], result.fitted(cells), len(observations))

    half = _BINS // 2
    step = (residuals.rmse or 1.0) * _REACH / half
    counts = np.bincount(np.rint(residuals.values / step).clip(-half, half).astype(int) + half, None, _BINS)
    if transform.description:
        unit, measure = 1.0, f"residual ({transform.description})"
    else:
        unit, measure = transform.unit, with_units("measured − fitted", observations.attributes)
    centres = np.arange(-half, half + 1) * step * unit
    return Misfit(pairs, surprises, centres, counts, measure, residuals.rmse * unit, residuals.explained)
