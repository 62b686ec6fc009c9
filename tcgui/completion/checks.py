"""Data that no fit should start on."""

from __future__ import annotations

import numpy as np

from tcgui.completion.settings import Settings
from tcgui.data.cells import shape_text
from tcgui.data.observations import Observations
from tcgui.errors import InputError
from tcgui.limits import MAX_VALUE, require_memory


def require_fittable(observations: Observations, settings: Settings) -> None:
    values = observations.values
    if len(values) == 0:
        raise InputError("There are no observations to fit: every cell is missing.")
    # The factors, and a few more numbers an index. Holding out cells would run out of memory before the fit.
    rank = settings.rank or 1
    purpose = f"A fit of rank {rank} to {shape_text(observations.shape)}"
    require_memory(8 * sum(observations.shape) * (rank + 3), purpose, "Try a lower rank." * (rank > 1))
    for entry in (values.argmin(), values.argmax()):
        if abs(values[entry]) > MAX_VALUE:
            raise InputError(
                f"The value {values[entry]:g} at {observations.describe(observations.indices[entry])} is "
                f"past the limit of {MAX_VALUE:g}. If it marks a hole, declare it missing."
            )
    if settings.minimum is not None or settings.maximum is not None:
        outside = np.count_nonzero(np.clip(values, settings.minimum, settings.maximum) != values)
        if outside > len(values) / 2:
            raise InputError(f"{outside:,} of the {len(values):,} observations lie outside the valid range.")
