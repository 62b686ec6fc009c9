"""The error that choices are made by."""

from __future__ import annotations

import numpy as np

from tcgui.data.cells import Codes, Flags, Floats, Integers

_OUTLYING = 8.0
"""Median errors: 5.4 standard deviations of Gaussian noise."""


def effective_count(holes: Integers) -> float:
    """How many holes of one size would say as much as these, given as each cell's hole."""
    sizes = np.bincount(holes)
    return len(holes) ** 2 / max(int(sizes @ sizes), 1)


def is_outlying(errors: Floats) -> Flags:
    return np.asarray(np.abs(errors) > _OUTLYING * np.median(np.abs(errors)))


def balanced_error(errors: Floats, kinds: Codes, robust: bool) -> float:
    """The geometric mean over cells of their kind's RMSE, so that the hardest kind does not decide alone."""
    if robust:
        kept = ~is_outlying(errors)
        errors, kinds = errors[kept], kinds[kept]
    counts = np.bincount(kinds)
    squares = np.bincount(kinds, errors**2) / counts.clip(1)
    return float(np.exp(counts @ np.log(squares + 1e-300) / (2 * len(errors))))
