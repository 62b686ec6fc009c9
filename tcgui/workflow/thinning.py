"""Few enough cells or points to count or draw, from any number of them."""

from __future__ import annotations

import numpy as np

from tcgui.data.cells import Floats, Indices, Integers
from tcgui.data.observations import Observations

MOST_HOLES = 200_000
_MOST_LISTED = 4_000_000
_BINS = 700


def sample_of(count: int, most: int) -> Integers:
    """At most `most` of `count` positions, in order, and the same ones each time."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def some_holes(observations: Observations) -> Indices:
    """Every unobserved cell, or a random sample where they are many."""
    if observations.size <= max(_MOST_LISTED, 4 * len(observations)):
        unobserved = np.ones(observations.size, np.bool_)
        unobserved[observations.keys] = False
        keys = np.flatnonzero(unobserved)
        return np.column_stack(np.unravel_index(keys[sample_of(len(keys), MOST_HOLES)], observations.shape))
    cells = np.random.default_rng(0).integers(observations.shape, size=(MOST_HOLES, observations.ndim))
    return cells[observations.find(cells) < 0]


def extremes(values: Floats, bins: int = _BINS) -> Integers:
    """The positions that keep the outline of a long series: the lowest and highest of each stretch."""
    if len(values) <= 2 * bins:
        return np.arange(len(values))
    width = -(-len(values) // bins)
    stretches = np.pad(values, (0, -len(values) % width), constant_values=np.nan).reshape(-1, width)
    unknown, starts = np.isnan(stretches), np.arange(len(stretches)) * width
    lowest = np.where(unknown, np.inf, stretches).argmin(axis=1)
    highest = np.where(unknown, -np.inf, stretches).argmax(axis=1)
    return np.union1d(starts + lowest, starts + highest)
