"""What can be said of the observations before any fit."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tcgui.data.cells import Flags, Floats
from tcgui.data.observations import Observations
from tcgui.diagnostics.findings.finding import Finding, warnings_first
from tcgui.diagnostics.findings.missing_codes import missing_code_findings
from tcgui.diagnostics.findings.outliers import outlier_findings
from tcgui.diagnostics.findings.sampling import is_thin, sampling_findings
from tcgui.diagnostics.pattern.applicable import applicable_count, applicable_shares
from tcgui.diagnostics.pattern.connectivity import Blocks, blocks_of
from tcgui.diagnostics.pattern.holes import Holes, holes_of
from tcgui.diagnostics.pattern.support import supported_rank
from tcgui.progress import Progress, Task, finish


@dataclass(frozen=True, eq=False)
class PatternReport:
    observed: int
    excluded: int
    holes: Holes
    coverage: tuple[Floats, ...]
    """For each mode, the observed share of each slice's applicable cells; NaN where it has none."""
    blocks: Blocks
    supported_rank: int
    """The highest rank with no more parameters than there are observations."""
    findings: tuple[Finding, ...]

    @property
    def missing(self) -> int:
        return self.holes.total

    @property
    def share_observed(self) -> float:
        """Of the applicable cells."""
        return self.observed / max(self.observed + self.missing, 1)


def inspecting(observations: Observations) -> Task[PatternReport]:
    yield Progress("Counting the observations", 0.0)
    shares = coverage(observations)
    yield Progress("Sorting the holes", 0.15)
    holes = holes_of(observations)
    yield Progress("Looking for disconnected blocks", 0.5)
    blocks = blocks_of(observations)
    yield Progress("Looking for missing-data codes", 0.8)
    of_values = value_findings(observations)
    return PatternReport(
        observed=len(observations),
        excluded=observations.size - applicable_count(observations),
        holes=holes,
        coverage=shares,
        blocks=blocks,
        supported_rank=supported_rank(observations),
        findings=warnings_first((*of_values, *sampling_findings(observations, shares, holes, blocks))),
    )


def pattern_findings(observations: Observations) -> tuple[Finding, ...]:
    return finish(inspecting(observations)).findings


def value_findings(observations: Observations) -> tuple[Finding, ...]:
    """Suspected codes for missing, and outlying values."""
    codes = tuple(missing_code_findings(observations)) if len(observations) else ()
    return (*codes, *outlier_findings(observations, [finding.missing_code for finding in codes]))


def thin_slices(observations: Observations) -> tuple[Flags, ...]:
    """For each mode, the slices that the finding `thin-slices` names."""
    return tuple(map(is_thin, observations.counts, coverage(observations)))


def coverage(observations: Observations) -> tuple[Floats, ...]:
    """For each mode, the observed share of each slice's applicable cells; NaN where it has none."""
    shares = []
    for counts, applicable in zip(observations.counts, applicable_shares(observations), strict=True):
        cells = (applicable * float(observations.size // len(counts))).round()
        shares.append(np.divide(counts, cells, out=np.full(len(counts), np.nan), where=cells > 0).clip(max=1))
    return tuple(shares)
