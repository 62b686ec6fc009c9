"""What a manual or an automatic fit hands over to be judged."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tcgui.completion.assessment import Attempt, assess
from tcgui.completion.fills import CP_PART, Fills
from tcgui.completion.intervals import Surroundings
from tcgui.completion.records import Fit, Part, Search
from tcgui.completion.settings import Settings
from tcgui.completion.transform import Transform
from tcgui.diagnostics.finding import Finding


@dataclass(frozen=True, eq=False)
class Outcome:
    transform: Transform
    fit: Fit
    search: Search | None
    fills: Fills
    plain_fills: Fills | None = None
    notes: tuple[Finding, ...] = ()


def plain_fills(attempts: Sequence[Attempt], surroundings: Surroundings, settings: Settings) -> Fills:
    if not attempts:
        return Fills((Part(CP_PART, 1.0, None),), surroundings, None, None)
    calibration, validation = assess(attempts, settings)
    return Fills((Part(CP_PART, 1.0, validation.relative_error),), surroundings, calibration, validation)
