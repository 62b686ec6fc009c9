"""The units of the observations: one for the whole tensor, or one for each slice of some mode."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tcgui.data.cells import Floats, Indices, Integers
from tcgui.data.observations import Observations

_MOST_UNITS = 200
_ENOUGH = 100_000
_FEWEST_IN_UNIT = 5
# Slices of one quantity, such as large and small customers, form a continuum. Quantities lie apart.
_APART = 20.0


@dataclass(frozen=True, eq=False)
class Units:
    """The arrays have one value a slice of `mode`, or one in all."""

    mode: int | None
    mean: Floats
    spread: Floats
    usual_range: Floats
    """From the 5th percentile to the 95th."""
    least: Floats
    most: Floats

    @classmethod
    def of(cls, observations: Observations) -> Units:
        mode = mixed_units_mode(observations)
        groups = [observations.values] if mode is None else _slices(observations, mode)
        mean, spread, usual_range, least, most = np.array(
            [_summary(values if len(values) else observations.values) for values in groups]
        ).T
        return cls(mode, mean, spread, usual_range, least, most)

    def spread_at(self, cells: Indices) -> Floats:
        return self.spread[self.slice_of(cells)]

    def slice_of(self, cells: Indices) -> Integers:
        return np.zeros(len(cells), np.intp) if self.mode is None else cells[:, self.mode]


def mixed_units_mode(observations: Observations) -> int | None:
    """The mode whose slices, in order of size, take the largest jump, if that is large."""
    jumps = np.zeros(observations.ndim)
    sample = _sample(observations)
    for mode, counts in enumerate(sample.counts):
        if len(counts) <= _MOST_UNITS:
            sizes = [np.abs(values[values != 0]) for values in _slices(sample, mode)]
            typical = np.sort([np.quantile(size, 0.9) for size in sizes if len(size) >= _FEWEST_IN_UNIT])
            jumps[mode] = (typical[1:] / typical[:-1]).max(initial=0)
    return int(jumps.argmax()) if jumps.max() > _APART else None


def _sample(observations: Observations) -> Observations:
    share = _ENOUGH / len(observations)
    if share >= 1:
        return observations
    return observations.keeping(np.random.default_rng(0).random(len(observations)) < share)


def _slices(observations: Observations, mode: int) -> list[Floats]:
    order = np.argsort(observations.indices[:, mode].astype(np.uint8), kind="stable")
    return np.split(observations.values[order], np.cumsum(observations.counts[mode])[:-1])


def _summary(values: Floats) -> tuple[float, ...]:
    # Squares of values near 1e±150 leave the range of a float.
    size = float(np.abs(values).max()) or 1.0
    low, high = np.quantile(values[:: len(values) // _ENOUGH + 1], [0.05, 0.95])
    return (
        float(values.mean()),
        size * (float((values / size).std()) or 1.0),
        high - low or np.ptp(values),
        values.min(),
        values.max(),
    )
