"""Findings about a fitted model. What a ridge holds in check is a note; what nothing holds is a warning."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from tcgui.data.cells import Floats, Indices
from tcgui.data.naming import named
from tcgui.data.observations import Observations
from tcgui.diagnostics.conditioning import SINGULAR
from tcgui.diagnostics.findings.components import component_findings
from tcgui.diagnostics.findings.finding import Finding, Place, Severity, View, place_of
from tcgui.diagnostics.findings.scaled_fit import SAMPLED_CELLS, ScaledFit, root_mean_square
from tcgui.diagnostics.pattern.applicable import drawn_holes
from tcgui.diagnostics.pattern.support import parameter_count
from tcgui.engine.model import CPModel, StopReason
from tcgui.engine.parallel import one_blas_thread
from tcgui.wording import counted, rough_share_text

_ILL_CONDITIONED = 1e8
_AMPLE_A_PARAMETER = 3.0
_FEW_A_PARAMETER = 1.5
_LAST_SWEEPS = 10
_STILL_FALLING = 0.02
_NEARLY_EXACT = 1e-4
_DISAGREEMENT = 3.0
_NOTICEABLE = 0.1
_SERIOUS = 0.25


def model_findings(
    observations: Observations,
    model: CPModel,
    ridge: float,
    conditions: Sequence[Floats],
    *,
    stop_reason: StopReason | None = None,
    objectives: Floats | None = None,
    rivals: Sequence[CPModel] = (),
) -> tuple[Finding, ...]:
    """`conditions` are the rows' condition numbers, `objectives` has J after each sweep, and `rivals` are
    other starts that ended as low."""
    fit = ScaledFit(observations, model, ridge)
    with one_blas_thread():
        return (
            *([_not_converged(fit, objectives)] if stop_reason is StopReason.MAX_SWEEPS else []),
            *_observations_per_parameter(fit),
            *component_findings(fit),
            *_ill_conditioned(fit, conditions),
            *_disagreement(fit, rivals),
        )


def _not_converged(fit: ScaledFit, objectives: Floats | None) -> Finding:
    message, is_settled = "The fit stopped at its sweep limit, before it converged.", False
    if objectives is not None and len(last := objectives[-_LAST_SWEEPS - 1 :]) > 1 and 0 < last[0] < np.inf:
        fall = max(float(1 - last[-1] / last[0]), 0.0)
        message += (
            f" The objective fell by {rough_share_text(fall)} in the last {counted(len(last) - 1, 'sweep')}."
        )
        is_settled = fall < _STILL_FALLING
    if is_settled or fit.error < _NEARLY_EXACT * fit.typical_value:
        return Finding("not-converged", Severity.NOTE, message, Place(View.FIT))
    return Finding("not-converged", Severity.WARNING, f"{message} Continue it.", Place(View.FIT))


def _observations_per_parameter(fit: ScaledFit) -> Iterator[Finding]:
    count, parameters = len(fit.observations), max(parameter_count(fit.observations, fit.rank), 1)
    if count < _AMPLE_A_PARAMETER * parameters and count < fit.cell_count:
        risk = "the fills lean on the ridge" if fit.ridge else "with no ridge, it can fit the noise"
        message = (
            f"At rank {fit.rank} the model has {count / parameters:.2f} observations per parameter "
            f"({count:,} for {parameters:,}): {risk}."
        )
        is_loose = count < (1 if fit.ridge else _FEW_A_PARAMETER) * parameters
        severity = Severity.WARNING if is_loose else Severity.NOTE
        yield Finding("observations-per-parameter", severity, message, Place(View.VALIDATION))


def _ill_conditioned(fit: ScaledFit, conditions: Sequence[Floats]) -> Iterator[Finding]:
    observations = fit.observations
    # With a ridge, a component that it has removed leaves every row's system flat in that one direction.
    if fit.rank < fit.model.rank and max(of_mode.max() for of_mode in conditions) < SINGULAR:
        return
    worst_first = {}
    for mode, (numbers, occupied) in enumerate(zip(conditions, fit.occupied, strict=True)):
        if len(rows := occupied[numbers[occupied] > _ILL_CONDITIONED]):
            worst_first[mode] = rows[np.argsort(-numbers[rows], kind="stable")]
    if worst_first:
        mode = max(worst_first, key=lambda mode: conditions[mode][worst_first[mode][0]])
        row = int(worst_first[mode][0])
        worst = conditions[mode][row]
        where = "; ".join(named(observations.axes[mode], rows) for mode, rows in worst_first.items())
        how = "singular at worst" if np.isinf(worst) else f"condition numbers up to {worst:.0e}"
        message = (
            f"Ill-conditioned factor rows ({how}) for {where}: small errors can move the fills there far."
        )
        place = place_of(View.FACTORS, observations.ndim, (mode,), {mode: row})
        severity = Severity.WARNING if worst >= SINGULAR else Severity.NOTE
        yield Finding("ill-conditioned-rows", severity, message, place)


def _disagreement(fit: ScaledFit, rivals: Sequence[CPModel]) -> Iterator[Finding]:
    if not rivals or len(missing := _some_missing_cells(fit)) == 0:
        return
    observed, values = fit.sample
    cells = np.concatenate([missing, observed])
    own, spread = fit.model.at(cells), float(values.std()) or fit.typical_value or 1.0
    for rival in rivals:
        in_holes, elsewhere = np.split(np.abs(rival.at(cells) - own) / fit.unit, [len(missing)])
        apart = root_mean_square(in_holes)
        if apart > max(_DISAGREEMENT * max(root_mean_square(elsewhere), fit.error), _NOTICEABLE * spread):
            cell, observations = missing[in_holes.argmax()], fit.observations
            message = (
                "Two starts fit the observations equally well, yet their fills differ by "
                f"{apart / spread:.0%} of the data's standard deviation. For an example, see "
                f"{observations.describe(cell)}."
            )
            place = Place(View.RESULT, cell=tuple(cell.tolist()))
            severity = Severity.WARNING if apart > _SERIOUS * spread else Severity.NOTE
            yield Finding("starts-disagree", severity, message, place)
            return


def _some_missing_cells(fit: ScaledFit) -> Indices:
    observations = fit.observations
    # Enough are drawn to meet some holes, also where there are few.
    draws = min(SAMPLED_CELLS * fit.cell_count // max(fit.cell_count - len(observations), 1), 1 << 18)
    return drawn_holes(observations, draws, np.random.default_rng(0))
