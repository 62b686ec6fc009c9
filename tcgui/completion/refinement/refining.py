"""Automatic's last step: from the result of its CP model to that of a blend."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace

from tcgui.completion.fills import Fills
from tcgui.completion.refinement.from_entries import refined_from_entries
from tcgui.completion.refinement.on_canvas import refining_on_canvas
from tcgui.completion.result import Result
from tcgui.completion.trust.assessment import Attempt, assess
from tcgui.completion.trust.judging import validation_findings
from tcgui.data.cells import shape_text
from tcgui.data.observations import Observations
from tcgui.diagnostics.findings.finding import Finding, Place, Severity, View, warnings_first
from tcgui.engine.problem import Problem
from tcgui.limits import free_memory
from tcgui.progress import Task

_NOTHING_TO_REFINE = 1e-4
_MINOR_SHARE = 0.5
_ABOUT_THE_CP_FILLS = {"starts-disagree", "concentrated-factors", "empty-model"}
_MOST_CELLS = 20_000_000
_ALWAYS_CELLS = 200_000
_LEAST_DENSITY = 0.005
_BYTES_A_CELL = 220


def refining(result: Result, attempts: Sequence[Attempt], executor: Executor | None) -> Task[Result]:
    """`attempts` are the CP model's fits to each fold."""
    observations, settings, search = result.observations, result.settings, result.search
    assert search is not None and search.chosen is not None
    if search.points[search.chosen].held_out_error < _NOTHING_TO_REFINE:
        return result
    problem = Problem.of(result.fitted_observations())
    superseded = set(validation_findings(result.validation))
    findings = [finding for finding in result.findings if finding not in superseded]
    if _suits_a_canvas(observations):
        refined = yield from refining_on_canvas(
            attempts, observations, problem, result.model, settings, executor
        )
    else:
        refined = refined_from_entries(attempts, problem, result.model, settings.robust)
        findings.append(_parts_left_out(observations))
    assessed = assess(refined.attempts, settings)
    assert assessed is not None
    fills = Fills(
        refined.parts,
        result.fills.surroundings,
        assessed.calibration,
        assessed.validation,
        refined.refinement,
    )
    findings += validation_findings(fills.validation)
    result = replace(result, fills=fills, plain_fills=result.fills)
    if result.cp_share < _MINOR_SHARE:
        findings = [
            replace(finding, severity=Severity.NOTE) if finding.name in _ABOUT_THE_CP_FILLS else finding
            for finding in findings
        ]
    return replace(result, findings=warnings_first(findings))


def _suits_a_canvas(observations: Observations) -> bool:
    """Whole tensors must fit in memory, and cost no more than the observations are worth."""
    most = min(_MOST_CELLS, max(_ALWAYS_CELLS, len(observations) / _LEAST_DENSITY))
    return observations.size <= most and _BYTES_A_CELL * observations.size <= free_memory()


def _parts_left_out(observations: Observations) -> Finding:
    message = (
        f"A shape of {shape_text(observations.shape)} is too large for the Bayesian average, interpolation "
        "and kriging, so the fills blend only the CP model and the slice means."
    )
    return Finding("parts-left-out", Severity.NOTE, message, Place(View.VALIDATION))
