"""Findings about a model's components: none, too many, cancelling, diverging, or resting on one index."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from tcgui.data.naming import named
from tcgui.diagnostics.concentration import leverage
from tcgui.diagnostics.findings.finding import Finding, Place, Severity, View, place_of
from tcgui.diagnostics.findings.scaled_fit import ScaledFit
from tcgui.diagnostics.pattern.support import parameter_count
from tcgui.wording import counted

_EMPTY = 0.01
_ALIKE = 0.85
_CANCELLING = 3.0
_DIVERGING = 3.0
_NOISE_MARGIN = 1.5
_NEGLIGIBLE = 1e-5
_LEADING_SHARE = 0.05
_HIGH_LEVERAGE = 0.5
_HIGH_COHERENCE = 8.0
_OBSERVATIONS_A_ROW = 3


def component_findings(fit: ScaledFit) -> Iterator[Finding]:
    if _is_empty(fit):
        message = (
            "The CP model is nearly zero everywhere, and explains nothing: the ridge is too strong, "
            "non-negative factors were asked of negative values, or the data are only noise."
        )
        yield Finding("empty-model", Severity.WARNING, message, Place(View.FIT))
        return
    if fit.norm == 0:
        return
    yield from _diverging(fit)
    yield from _cancelling(fit)
    yield from _surplus(fit)
    for mode in range(fit.observations.ndim):
        yield from _concentrated(fit, mode)


def _is_empty(fit: ScaledFit) -> bool:
    """Against the median size, since a robust fit is rightly small beside its outliers."""
    cells, values = fit.sample
    sizes = np.abs(values[values != 0])
    return len(sizes) > 0 and bool(np.abs(fit.model.at(cells)).max() / fit.unit < _EMPTY * np.median(sizes))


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
    rank = fit.model.rank
    if fit.ridge:
        if fit.rank < rank:
            message = f"The ridge has shrunk {rank - fit.rank} of the {rank} components to nothing."
            yield Finding("surplus-components", Severity.NOTE, message, Place(View.FACTORS))
        return
    patterns = _patterns_above_noise(fit)
    # Once the longest mode is exhausted, further components can still combine its patterns in new ways.
    if patterns < min(rank, max(map(len, fit.occupied))):
        message = (
            f"Rank {rank} looks like more than the data hold: no mode has more than "
            f"{counted(patterns, 'pattern')} that the model tells from noise. Try a lower rank."
        )
        yield Finding("surplus-components", Severity.WARNING, message, Place(View.FACTORS))


def _patterns_above_noise(fit: ScaledFit) -> int:
    """The most singular values, in any unfolding of the model, above what a fit to pure noise would give."""
    count = len(fit.observations)
    spare = max(1 - parameter_count(fit.observations, fit.rank) / count, 0.1)
    reach = sum(math.sqrt(len(indices)) for indices in fit.occupied) * math.sqrt(
        fit.cell_count / count / spare
    )
    noise = max(_NOISE_MARGIN * fit.error * reach, _NEGLIGIBLE * fit.norm)
    grams, most = [factor.T @ factor for factor in fit.directions], 1
    for mode, gram in enumerate(grams):
        others = np.prod(grams[:mode] + grams[mode + 1 :], axis=0) * np.outer(fit.weights, fit.weights)
        most = max(most, int(np.count_nonzero(np.linalg.eigvals(gram @ others).real > noise**2)))
    return most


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
