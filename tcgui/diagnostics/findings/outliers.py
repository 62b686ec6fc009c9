"""A few values so far from the rest that a least-squares fit would serve them alone."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import numpy as np

from tcgui.data.observations import Observations
from tcgui.diagnostics.findings.finding import Finding, Severity, View, map_modes, place_of

_MOST_AT_AN_END = 4
_FEWEST_OBSERVATIONS = 50
_FAR = 20.0
"""In ranges of the other values. The largest of a log-normal sample is seldom so far out."""


def outlier_findings(observations: Observations, codes: Collection[float | None]) -> Iterator[Finding]:
    """`codes` are suspected of meaning missing, and have a finding already."""
    values = observations.values
    for code in codes:
        values = values[values != code]
    if len(values) < _FEWEST_OBSERVATIONS:
        return
    ends = _MOST_AT_AN_END, -1 - _MOST_AT_AN_END
    low, high = (float(value) for value in np.partition(values, ends)[list(ends)])
    outside = values[(values < low) | (values > high)]
    # Each value that is within reach of the rest widens their range for the next.
    for value in sorted(outside.tolist(), key=lambda value: max(low - value, value - high)):
        if max(low - value, value - high) <= _FAR * (high - low):
            low, high = min(low, value), max(high, value)
    far = outside[(outside < low) | (outside > high)]
    if len(far) == 0 or low == high:
        return
    worst = far[np.maximum(low - far, far - high).argmax()]
    cell = observations.indices[(observations.values == worst).argmax()]
    others = f", as do {len(far) - 1} more" if len(far) > 2 else ", as does one more" * (len(far) - 1)
    message = (
        f"{worst:.6g} at {observations.describe(cell)} lies far from the rest ({low:.4g} to {high:.4g})"
        f"{others}. Such a value can spoil the fills near it: if it is an error, set it aside."
    )
    modes = map_modes(observations.shape, 0)
    place = place_of(View.PATTERN, observations.ndim, modes, dict(enumerate(cell.tolist())))
    yield Finding("outlying-values", Severity.WARNING, message, place)
