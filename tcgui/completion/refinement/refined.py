"""What either way of refining hands back."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tcgui.completion.fills import CP_PART, Refinement
from tcgui.completion.holdout.scoring import is_outlying
from tcgui.completion.holdout.split import FittedSplit
from tcgui.completion.records import Part
from tcgui.completion.refinement.blend import Blend
from tcgui.completion.trust.assessment import Attempt
from tcgui.data.cells import Codes, Floats, Indices

Estimator = Callable[[int, str, Indices], Floats]
"""A fold's number, a part's name and some cells give that part's estimates there."""


@dataclass(frozen=True, eq=False)
class Refined:
    attempts: list[Attempt]
    refinement: Refinement
    """Of the fit to all the data."""
    parts: tuple[Part, ...]


def weighed(
    folds: Sequence[FittedSplit], names: Iterable[str], estimate: Estimator, kinds: Codes, robust: bool
) -> Blend:
    """The blend for the tuning cells of all the folds."""
    errors = {
        name: np.concatenate(
            [
                estimate(number, name, fold.split.tuning.cells) - fold.targets
                for number, fold in enumerate(folds)
            ]
        )
        for name in names
    }
    holes = np.concatenate([fold.split.holes for fold in folds])
    kept = ~is_outlying(errors[CP_PART]) if robust else slice(None)
    return Blend.fit({name: own[kept] for name, own in errors.items()}, kinds[kept], holes[kept])


def described(blend: Blend, first: FittedSplit, estimate: Estimator) -> tuple[Part, ...]:
    split, cells = first.split, first.split.test.cells
    return tuple(
        Part(
            name,
            share,
            split.test.relative_error(first.transform.inverse(estimate(0, name, cells), cells), split.units),
        )
        for name, share in blend.shares.items()
    )
