"""Findings about a model's components: too many, cancelling, diverging, or resting on one index."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from tcgui.diagnostics.concentration import leverage
from tcgui.diagnostics.finding import Finding, Place, Severity, View
from tcgui.diagnostics.scaled_fit import ScaledFit, effective_rank
from tcgui.diagnostics.support import parameter_count
from tcgui.diagnostics.wording import counted, named, place_of

_ALIKE = 0.85
_IDENTICAL = 0.999
_CANCELLING = 3.0
_DIVERGING = 3.0
_NOISE_MARGIN = 1.3
_NEGLIGIBLE = 1e-5
_LEADING_SHARE = 0.05
_HIGH_LEVERAGE = 0.5
_HIGH_COHERENCE = 8.0
_OBSERVATIONS_A_ROW = 3


def component_findings(fit: ScaledFit) -> Iterator[Finding]:
    if fit.norm == 0:
        return
    yield from _diverging(fit)
    yield from _cancelling(fit)
    yield from _surplus(fit)
    for mode in range(fit.observations.ndim):
        yield from _concentrated(fit, mode)


def _diverging(fit: ScaledFit) -> Iterator[Finding]:
    growth = fit.norm / math.sqrt(fit.cell_count) / (fit.typical_value or 1.0)
    if growth > _DIVERGING:
        message = (
            f"The model is {growth:,.0f} times as large over all cells as the observations are: it "
            "diverges where nothing was measured. Try a lower rank or a larger ridge."
        )
        yield Finding("diverging-components", Severity.WARNING, message, Place(View.RESULT))


def _cancelling(fit: ScaledFit) -> Iterator[Finding]:
    # The columns of a matrix's factors can be mixed at will, so their angles mean nothing.
    if sum(len(indices) > 1 for indices in fit.occupied) < 3:
        return
    excess = float(np.linalg.norm(fit.weights)) / fit.norm
    smaller = np.minimum.outer(fit.weights, fit.weights)
    opposed = (fit.congruences < -_ALIKE) & (smaller > fit.norm / 2)
    if opposed.any() or excess > _CANCELLING:
        lost = np.outer(fit.weights, fit.weights) * fit.congruences
        first, second = sorted(np.unravel_index(lost.argmin(), lost.shape))
        advice = "The ridge keeps them finite" if fit.ridge else "They can grow without end; try a ridge"
        message = (
            f"Components {first + 1} and {second + 1} largely cancel each other (congruence "
            f"{fit.congruences[first, second]:.2f}), so neither means anything alone. {advice}."
        )
        severity = Severity.NOTE if fit.ridge else Severity.WARNING
        yield Finding("cancelling-components", severity, message, Place(View.FACTORS))


def _surplus(fit: ScaledFit) -> Iterator[Finding]:
    rank, needed = fit.model.rank, effective_rank(fit.model)
    if fit.ridge:
        if needed < rank:
            message = f"The ridge has shrunk {rank - needed} of the {rank} components to nothing."
            yield Finding("surplus-components", Severity.NOTE, message, Place(View.FACTORS))
        return
    needed = max(min(needed, _distinct_from_noise(fit), _enough_for_its_subspaces(fit)), 1)
    if needed < rank:
        message = (
            f"Rank {rank} is more than the data hold: at least {counted(rank - needed, 'component')} can go, "
            "as repeating others or being no larger than noise. Try a lower rank."
        )
        yield Finding("surplus-components", Severity.WARNING, message, Place(View.FACTORS))


def _distinct_from_noise(fit: ScaledFit) -> int:
    """How many components stand above what a fit to pure noise would find, and repeat no other."""
    count, lengths = len(fit.observations), [len(indices) for indices in fit.occupied]
    spare = max(1 - parameter_count(fit.observations, fit.rank) / count, 0.1)
    noise = fit.error * sum(map(math.sqrt, lengths)) * math.sqrt(fit.cell_count / count / spare)
    large = fit.weights > _NOISE_MARGIN * noise
    overlaps = np.linalg.eigvalsh(fit.congruences[np.ix_(large, large)])
    return int(np.count_nonzero(overlaps > 1 - _IDENTICAL))


def _enough_for_its_subspaces(fit: ScaledFit) -> int:
    """Components can add up to fewer without being alike. The ranks of the model's unfoldings show that."""
    grams, ranks = [factor.T @ factor for factor in fit.directions], []
    for mode, gram in enumerate(grams):
        others = np.prod(grams[:mode] + grams[mode + 1 :], axis=0) * np.outer(fit.weights, fit.weights)
        squares = np.linalg.eigvals(gram @ others).real
        ranks.append(int(np.count_nonzero(squares > _NEGLIGIBLE**2 * squares.max())))
    return math.prod(sorted(ranks)[:-1])


def _concentrated(fit: ScaledFit, mode: int) -> Iterator[Finding]:
    # Small components often serve one odd index, and do no harm there.
    leading = fit.weights >= _LEADING_SHARE * fit.weights.max()
    rows = fit.occupied[mode]
    if len(rows) <= _HIGH_COHERENCE:
        return
    leverages = leverage(fit.directions[mode][:, leading])[rows]
    high = np.flatnonzero(leverages > max(_HIGH_LEVERAGE, _HIGH_COHERENCE * leverages.mean()))
    if len(high) == 0:
        return
    observations, high = fit.observations, high[np.argsort(-leverages[high])]
    axis, top = observations.axes[mode], int(rows[high[0]])
    # What only one slice shows has to be learnt, for every index of the other modes, from that slice alone.
    other_rows = sum(map(len, fit.occupied)) - len(rows)
    is_thin = observations.counts[mode][top] < min(
        _OBSERVATIONS_A_ROW * other_rows, fit.cell_count / len(rows)
    )
    message = (
        f"The factors are concentrated on {named(axis, rows[high])} (leverage up to "
        f"{leverages.max():.2f} of a possible 1, coherence {leverages.max() / leverages.mean():.0f}): "
        "the other indices say little about the holes there."
    )
    place = place_of(View.FACTORS, observations.ndim, (mode,), {mode: top})
    yield Finding("concentrated-factors", Severity.WARNING if is_thin else Severity.NOTE, message, place)
