"""The sentences that the command line and the report both use."""

from __future__ import annotations

from tcgui.completion.result import Result
from tcgui.completion.status import STATUS_NAMES, Status
from tcgui.data.axis import Axis
from tcgui.data.naming import listing
from tcgui.data.observations import Observations
from tcgui.diagnostics.pattern.report import PatternReport
from tcgui.wording import rough_share_text
from tcgui.workflow.tally import Tally


def labels_text(axis: Axis) -> str:
    if axis.labels is None:
        return "no labels"
    if axis.ordered and axis.size > 3:
        return f"{axis.label(0)} to {axis.label(axis.size - 1)}"
    return listing(axis.texts)


def observed_text(pattern: PatternReport) -> str:
    text = f"{pattern.observed:,} of {pattern.observed + pattern.missing:,} cells"
    excluded = f"; {pattern.excluded:,} more are not applicable" if pattern.excluded else ""
    return f"{text} ({rough_share_text(pattern.share_observed)}){excluded}"


def holes_text(observations: Observations, pattern: PatternReport) -> str:
    holes = pattern.holes
    kinds = {
        "in empty slices": holes.in_slices,
        "in lost fibres": holes.in_fibres,
        "scattered": holes.scattered,
    }
    if holes.gaps is not None:
        lengths = " to ".join(f"{length:,}" for length in sorted({*holes.gaps.lengths[[0, -1]].tolist()}))
        kinds[f"in gaps of {lengths} along {observations.axes[holes.gaps.mode].name}"] = holes.in_gaps
    return "; ".join(f"{count:,} {kind}" for kind, count in kinds.items() if count) or "none"


def count_text(count: int, status: Status, counts: Tally) -> str:
    if counts.exact or status == Status.OBSERVED:
        return f"{count:,}"
    return f"about {round(count, 2 - len(str(count))):,}"


def statuses_text(counts: Tally) -> str:
    return "; ".join(
        f"{count_text(count, status, counts)} {STATUS_NAMES[status]}"
        for status, count in counts.statuses.items()
    )


def validation_text(result: Result) -> str:
    validation = result.validation
    if validation is None:
        return "No cells could be held out, so there is no estimate of error."
    error = f"{validation.relative_error:.3g} standard deviations"
    if result.units.mode is None:
        error = f"{validation.error:.4g} ({error})"
    return (
        f"RMSE {error} on {len(validation.measured):,} held-out cells, "
        f"of which {validation.coverage:.0%} lay inside their 90% interval."
    )
