"""Choose the units to fit in: as given, square roots or logarithms, and a scale for each slice or none."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from tcgui.completion.fitting.jobs import running_together
from tcgui.completion.holdout.scoring import balanced_error
from tcgui.completion.holdout.split import FittedSplit, Split
from tcgui.completion.nearby.neighbourhood import Neighbourhood
from tcgui.completion.refinement.blend import Blend
from tcgui.completion.refinement.means import slice_means
from tcgui.completion.settings import Settings, Warp
from tcgui.completion.transform import TransformChoice
from tcgui.data.cells import Codes, Floats
from tcgui.data.observations import Observations
from tcgui.engine.model import CPModel
from tcgui.engine.sampling import gibbs
from tcgui.engine.starts import quick_start
from tcgui.progress import Progress, Task

_RANK = 10
_SKIPPED, _KEPT = 6, 8
_UNEVEN = 3.0
_SPAN_FOR_WARP: dict[Warp, float] = {"sqrt": 3.0, "log": 30.0}
_FEWEST_TO_SCALE = 10
_RELATIVE_WEIGHT = 0.3
_VAST = 1000.0
_SCALING_HANDICAP = 1.2
"""Kriging learns much of what scaling gives a quick fit, so scaling must win clearly."""


def choosing_transform(
    splits: Sequence[Split], settings: Settings, executor: Executor | None
) -> Task[TransformChoice]:
    """The candidate under which a quick fit does best on the tuning cells."""
    choices = candidates(splits[0].training, splits[0].units.mode, settings)
    if len(choices) == 1:
        return choices[0]
    ordered = splits[0].ordered
    jobs = [partial(_scoring, splits, choice, ordered, settings) for choice in choices]
    scores = np.array((yield from running_together(jobs, executor)))
    handicaps = {"none": 1.0, "sqrt": 1.02, "log": _log_handicap(splits[0])}
    scores *= [handicaps[choice.warp] * _SCALING_HANDICAP ** len(choice.scale_modes) for choice in choices]
    return choices[int(np.nan_to_num(scores, nan=np.inf).argmin())]


def _log_handicap(split: Split) -> float:
    """Logarithms magnify zeros. But where sizes differ vastly, held-out cells may miss the small ones."""
    values, unit = split.training.values, split.units.slice_of(split.training.indices)
    if values.min() <= 0:
        return 1.2
    ranges = [np.quantile(values[unit == own], [0.05, 0.99]) for own in np.flatnonzero(np.bincount(unit))]
    return 0.8 if any(high > _VAST * low for low, high in ranges) else 1.08


def candidates(
    observations: Observations, units_mode: int | None, settings: Settings
) -> list[TransformChoice]:
    """Those that could matter for these values and that the settings leave open, the plainest first."""
    if settings.scale_modes is None:
        scaled: tuple[int, ...] = () if units_mode is None else (units_mode,)
    else:
        scaled = tuple(map(observations.mode, settings.scale_modes))
    plain = TransformChoice("none", scaled, normalise=True).learn(observations)
    values = plain.forward(observations.values, observations.indices)
    warps: list[Warp] = [settings.transform or "none"]
    if settings.transform is None and values.min() >= 0 and values.max() > 0:
        low, high = np.quantile(values[values > 0], [0.05, 0.99])
        warps += [warp for warp, span in _SPAN_FOR_WARP.items() if high > span * low]
    choices = [TransformChoice(warp, scaled, True, bool(settings.nonnegative)) for warp in warps]
    uneven = _most_uneven_mode(observations, values) if settings.scale_modes is None else None
    if uneven is not None and uneven not in (*scaled, *map(observations.mode, settings.smooth)):
        choices.append(replace(choices[0], scale_modes=(*scaled, uneven)))
    return choices


def _most_uneven_mode(observations: Observations, values: Floats) -> int | None:
    spans = np.zeros(observations.ndim)
    for mode, counts in enumerate(observations.counts):
        sizes = np.bincount(observations.indices[:, mode], np.abs(values), len(counts)) / counts.clip(1)
        if np.median(counts[counts > 0]) >= _FEWEST_TO_SCALE and sizes.any():
            spans[mode] = sizes.max() / np.median(sizes[sizes > 0])
    return int(spans.argmax()) if spans.max() > _UNEVEN else None


def _scoring(
    splits: Sequence[Split], choice: TransformChoice, ordered: Sequence[int], settings: Settings
) -> Task[float]:
    yield Progress("Choosing the units to fit in", 0.0)
    folds = [split.under(choice) for split in splits]
    estimates = [_quick_estimates(fold, ordered, settings.seed) for fold in folds]
    errors = np.hstack([parts - fold.targets for parts, fold in zip(estimates, folds, strict=True)])
    holes = np.concatenate([split.holes for split in splits])
    kinds = np.concatenate([split.kinds for split in splits])
    blend = Blend.fit({str(number): part for number, part in enumerate(errors)}, kinds, holes)
    misses, measured = [], []
    for parts, fold in zip(estimates, folds, strict=True):
        split, tuning = fold.split, fold.split.tuning
        mixed = blend.mixed(dict(zip(blend.names, parts, strict=True)), split.kinds)
        spread = split.units.spread_at(tuning.cells)
        misses.append((fold.transform.inverse(mixed, tuning.cells) - tuning.values) / spread)
        measured.append(tuning.values / spread)
    return _score(np.concatenate(misses), np.abs(np.concatenate(measured)), kinds, settings.robust)


def _score(errors: Floats, sizes: Floats, kinds: Codes, robust: bool) -> float:
    """A geometric mean of the RMSE and of the relative error of the small values, which RMSE cannot see."""
    small = np.flatnonzero(sizes)
    small = small[np.argsort(sizes[small])[: len(small) // 10 + 10]]
    relative = np.median(np.abs(errors[small]) / sizes[small]) if len(small) else 1.0
    return float(balanced_error(errors, kinds, robust) ** (1 - _RELATIVE_WEIGHT) * relative**_RELATIVE_WEIGHT)


def _quick_estimates(fold: FittedSplit, ordered: Sequence[int], seed: int) -> Floats:
    """One row an estimate, one column a tuning cell."""
    problem, training, cells = fold.problem, fold.split.training, fold.split.tuning.cells
    start = quick_start(problem, _RANK, seed)
    draws = islice(gibbs(problem, start, seed, row_spread=0.3), _SKIPPED, _SKIPPED + _KEPT)
    average = np.mean([CPModel(draw.factors).at(cells) for draw in draws], axis=0)
    estimates = [average, slice_means(problem).at(cells)]
    for mode in ordered:
        lines = Neighbourhood.of(training).interpolated(fold.values, cells, mode)
        estimates.append(np.where(np.isnan(lines), average, lines))
    return np.array(estimates)
