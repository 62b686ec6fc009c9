"""The parts that need no whole tensor. Both are CP models, and so is their blend."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tcgui.completion.fills import CP_PART, Refinement
from tcgui.completion.refinement.means import MEANS_PART, slice_means
from tcgui.completion.refinement.refined import Refined, described, weighed
from tcgui.completion.trust.assessment import Attempt
from tcgui.data.cells import Floats, Indices
from tcgui.engine.model import CPModel
from tcgui.engine.problem import Problem


def refined_from_entries(
    attempts: Sequence[Attempt], problem: Problem, model: CPModel, robust: bool
) -> Refined:
    folds = [attempt.fitted for attempt in attempts]
    tried = [{CP_PART: each.model, MEANS_PART: slice_means(each.fitted.problem)} for each in attempts]

    def estimate(fold: int, name: str, cells: Indices) -> Floats:
        return tried[fold][name].at(cells)

    # One model has one set of weights for every kind of hole.
    blend = weighed(
        folds, tried[0], estimate, np.zeros(sum(len(fold.targets) for fold in folds), np.uint8), robust
    )

    def joined(models: Mapping[str, CPModel]) -> Refinement:
        weighted = [
            (share * models[name].factors[0], *models[name].factors[1:])
            for name, share in blend.shares.items()
        ]
        return Refinement(model=CPModel(tuple(map(np.hstack, zip(*weighted, strict=True)))))

    return Refined(
        [
            replace(attempt, refinement=joined(models))
            for attempt, models in zip(attempts, tried, strict=True)
        ],
        joined({CP_PART: model, MEANS_PART: slice_means(problem)}),
        described(blend, folds[0], estimate),
    )
