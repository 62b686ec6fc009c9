"""Turn a fit into a result: the verdict on its cells, and the findings about it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, product

import numpy as np

from tcgui.completion.fills import Fills
from tcgui.completion.fitting.fitter import Fitter
from tcgui.completion.fitting.rehearsal import Rehearsal
from tcgui.completion.records import Fit, Validation
from tcgui.completion.result import Result
from tcgui.completion.settings import Settings
from tcgui.completion.trust.verdict import TestedDepth, Verdict
from tcgui.completion.units import Units
from tcgui.data.cells import Floats, cell_keys
from tcgui.data.observations import Observations
from tcgui.data.region import IndexSet
from tcgui.diagnostics.conditioning import SINGULAR, condition_numbers
from tcgui.diagnostics.determinacy.free_cells import determinacy
from tcgui.diagnostics.findings.finding import Finding, Place, Severity, View, warnings_first
from tcgui.diagnostics.findings.model import model_findings
from tcgui.diagnostics.findings.scaled_fit import effective_rank
from tcgui.diagnostics.pattern.report import pattern_findings, thin_slices
from tcgui.engine.model import CPModel

_FEWEST_SERIES = 8
_EQUALLY_GOOD = 1.1
_NO_BETTER = 0.99


def judge(
    observations: Observations, settings: Settings, rehearsal: Rehearsal, fit: Fit, fills: Fills
) -> Result:
    transform, assessment = rehearsal.transform, rehearsal.assessment
    fitted = transform.applied(observations)
    conditions = condition_numbers(fitted, fit.model, fit.ridge)
    verdict = _verdict(
        observations, settings, fit, conditions, None if assessment is None else assessment.tested_depth
    )
    # Automatic stops its fit early on purpose: the model that was validated stopped earlier still.
    stop_reason = None if settings.automatic else fit.stop_reason
    objectives = fit.traces[fit.best].objective
    findings = warnings_first(
        [
            *pattern_findings(observations),
            *model_findings(
                fitted,
                fit.model,
                fit.ridge,
                conditions,
                stop_reason=stop_reason,
                rivals=verdict.rivals,
                objectives=objectives,
            ),
            *validation_findings(fills.validation),
        ]
    )
    units = Units.of(observations)
    return Result(
        observations,
        settings,
        fit,
        transform,
        units,
        rehearsal.search,
        conditions,
        verdict,
        fills,
        None,
        findings,
    )


def _verdict(
    observations: Observations,
    settings: Settings,
    fit: Fit,
    conditions: Sequence[Floats],
    tested_depth: TestedDepth | None,
) -> Verdict:
    fitter = Fitter.of(settings, observations)
    can_flip = len(fitter.nonnegative) < observations.ndim - 1
    at_one = determinacy(observations, 1, signs=can_flip)
    rank = fit.model.rank if fit.ridge == 0 else effective_rank(fit.model)
    at_rank = at_one if rank == 1 else determinacy(observations, rank, signs=False, decisive=fit.ridge == 0)
    smooth = tuple(fitter.smooth) if fitter.smoothness > 0 else ()
    return Verdict(
        necessary=at_rank if fit.ridge == 0 else at_one,
        signs=at_one if can_flip else None,
        at_rank=at_rank,
        bridged=determinacy(_pooled(observations, smooth), 1, signs=False) if smooth else None,
        smooth_modes=smooth,
        untested_series=tuple(_untested_series(observations)) if settings.automatic else (),
        singular_rows=tuple(~(numbers < SINGULAR) for numbers in conditions),
        thin_slices=thin_slices(observations),
        rivals=_rivals(fit),
        tested_depth=tested_depth,
    )


def _pooled(observations: Observations, modes: Sequence[int]) -> Observations:
    indices = observations.indices.copy()
    indices[:, modes] = 0
    _, first = np.unique(cell_keys(indices, observations.shape), return_index=True)
    shape = tuple(1 if mode in modes else length for mode, length in enumerate(observations.shape))
    return Observations(indices[first], np.ones(len(first)), shape)


def _untested_series(observations: Observations) -> Iterator[IndexSet]:
    """Combinations of indices never measured, where too few others were to hold one out."""
    occupied = [np.flatnonzero(counts) for counts in observations.counts]
    short = [mode for mode, indices in enumerate(occupied) if 1 < len(indices) < _FEWEST_SERIES]
    longer_than_one = sum(len(indices) > 1 for indices in occupied)
    for count in range(2, min(longer_than_one, 4)):
        for modes in combinations(short, count):
            lengths = tuple(observations.shape[mode] for mode in modes)
            measured = np.unique(cell_keys(observations.indices[:, modes], lengths))
            if len(measured) < _FEWEST_SERIES:
                every = np.array(list(product(*(occupied[mode] for mode in modes))))
                if len(never := every[~np.isin(cell_keys(every, lengths), measured)]):
                    yield IndexSet(modes, never)


def _rivals(fit: Fit) -> tuple[CPModel, ...]:
    ends = [float(trace.objective[-1]) for trace in fit.traces]
    best = ends.pop(fit.best)
    # Exact fits end at objectives that differ by any factor and are all nothing.
    nothing = 1e-10 * max(float(trace.objective[0]) for trace in fit.traces)
    return tuple(
        model
        for model, end in zip(fit.other_models, ends, strict=True)
        if end <= _EQUALLY_GOOD * best + nothing
    )


def validation_findings(validation: Validation | None) -> Iterator[Finding]:
    place = Place(View.VALIDATION)
    if validation is None:
        message = "There are too few observations to hold any out, so the fills have no estimate of error."
        yield Finding("no-validation", Severity.WARNING, message, place)
        return
    error, mean = validation.relative_error, validation.baselines[0].relative_error or 0.0
    if (rival := validation.beaten_by) is not None:
        message = (
            f"A simple baseline does better on held-out cells: {rival.name[0].lower()}{rival.name[1:]} has "
            f"an error of {rival.relative_error:.3g}, and these fills {error:.3g}."
        )
        yield Finding("baseline-better", Severity.WARNING, message, place)
    elif error > _NO_BETTER * mean > 1e-6:
        message = f"These fills do no better than the mean on held-out cells: {error:.3g} against {mean:.3g}."
        yield Finding("baseline-better", Severity.WARNING, message, place)
    if validation.too_narrow:
        message = (
            f"The intervals covered only {validation.coverage:.0%} of the held-out cells. They have been "
            "widened to cover 90% of them, and no cells are left to test that on."
        )
        yield Finding("intervals-widened", Severity.WARNING, message, place)
