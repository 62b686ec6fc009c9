"""A finished completion. It holds all that it needs to answer for any cell, as plain arrays."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tcgui.completion.fills import CP_PART, Estimates, Fills, is_far_out
from tcgui.completion.nearby.neighbourhood import Neighbourhood
from tcgui.completion.records import Fit, Part, Search, Validation
from tcgui.completion.settings import Settings
from tcgui.completion.status import STATUS_OF_REASON, Reason, Status
from tcgui.completion.transform import Transform
from tcgui.completion.trust.verdict import Verdict
from tcgui.completion.units import Units
from tcgui.data.cells import (
    Codes,
    Flags,
    Floats,
    Indices,
    Selection,
    block_cells,
    checked_indices,
    shape_text,
)
from tcgui.data.observations import Observations
from tcgui.diagnostics.findings.finding import Finding
from tcgui.engine.model import CPModel
from tcgui.limits import require_memory
from tcgui.progress import checked_spans

_CELLS_AT_ONCE = 1 << 15
# Without intervals, starts disagree where they differ by this share of the data's spread.
_DISAGREEMENT_WITHOUT_INTERVAL = 0.1


@dataclass(frozen=True, eq=False)
class Cells:
    """The answer for some cells, as arrays of one shape. It unpacks into the first four."""

    values: Floats
    lower: Floats
    upper: Floats
    status: Codes
    reason: Codes

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return iter((self.values, self.lower, self.upper, self.status))


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    observations: Observations
    settings: Settings
    fit: Fit
    transform: Transform
    units: Units
    search: Search | None
    conditions: tuple[Floats, ...]
    """For each mode, the condition number of each row's system."""
    verdict: Verdict
    fills: Fills
    plain_fills: Fills | None
    """Those of the CP model alone, where `fills` refines them."""
    findings: tuple[Finding, ...]

    def __repr__(self) -> str:
        return f"<Result for {shape_text(self.observations.shape)}: {self.method}>"

    @property
    def model(self) -> CPModel:
        return self.fit.model

    @property
    def parts(self) -> tuple[Part, ...]:
        return self.fills.parts

    @property
    def validation(self) -> Validation | None:
        """None where there were too few observations for an estimate of error."""
        return self.fills.validation

    @property
    def cp_share(self) -> float:
        return sum(part.weight for part in self.parts if part.name == CP_PART)

    @property
    def method(self) -> str:
        """One sentence on what made the fills."""
        model = f"CP model of rank {self.model.rank} with ridge {self.fit.ridge:.3g}"
        units = f" ({self.transform.description})" if self.transform.description else ""
        if self.fills.refinement is None:
            return f"A {model}{units}."
        blend = ", ".join(f"{part.name} {part.weight:.0%}" for part in self.parts if part.weight >= 0.005)
        return f"A {model}{units}, refined into a blend of: {blend}."

    @property
    def values(self) -> Floats:
        return self._whole.values

    @property
    def lower(self) -> Floats:
        return self._whole.lower

    @property
    def upper(self) -> Floats:
        return self._whole.upper

    @property
    def status(self) -> Codes:
        return self._whole.status

    @property
    def reason(self) -> Codes:
        return self._whole.reason

    @cached_property
    def _whole(self) -> Cells:
        purpose = f"The whole result of {shape_text(self.observations.shape)}"
        require_memory(64 * self.observations.size, purpose, "Ask for chosen cells.")
        return self.block([slice(None)] * self.observations.ndim)

    def block(self, selection: Selection) -> Cells:
        cells, shape = block_cells(selection, self.observations.shape)
        answer = self.at(cells)
        return Cells(*(getattr(answer, field.name).reshape(shape) for field in fields(Cells)))

    def at(self, indices: ArrayLike) -> Cells:
        cells = checked_indices(indices, self.observations.shape)
        values = self.observations.at(cells)
        lower, upper = values.copy(), values.copy()
        reason = np.where(np.isnan(values), Reason.NOT_APPLICABLE, Reason.MEASURED).astype(np.uint8)
        missing = np.flatnonzero(np.isnan(values) & ~self.observations.is_excluded(cells))
        for span in checked_spans(len(missing), _CELLS_AT_ONCE):
            some = missing[span]
            values[some], lower[some], upper[some], reason[some] = self._fill(cells[some])
        status = STATUS_OF_REASON[reason]
        for numbers in (values, lower, upper):
            numbers[status == Status.UNDETERMINED] = np.nan
        return Cells(values, lower, upper, status, reason)

    def fitted(self, indices: Indices) -> Floats:
        """The CP model in the original units, at observed cells too."""
        return self.transform.inverse(self.model.at(indices), indices)

    def fitted_observations(self) -> Observations:
        """The observations in the units of the factors."""
        return self.transform.applied(self.observations)

    def plain(self) -> Result:
        """The same run with the CP model's own fills."""
        return self if self.plain_fills is None else self._plain

    @cached_property
    def _plain(self) -> Result:
        return replace(self, fills=self.plain_fills or self.fills, plain_fills=None)

    def _fill(self, cells: Indices) -> tuple[Floats, Floats, Floats, Codes]:
        fills, depth = self.fills, Neighbourhood.of(self.observations).depth(cells)
        estimates = Estimates.of(
            cells, depth, self.observations, self.model, fills.surroundings, fills.refinement
        )
        values, lower, upper = estimates.restored(
            self.transform, fills.calibration, self.settings, self.units
        )
        own = self.units.slice_of(cells)
        least, most, usual = (
            part[own] for part in (self.units.least, self.units.most, self.units.usual_range)
        )
        doubts = {
            Reason.STARTS_DISAGREE: self._disputed(cells, upper - lower),
            Reason.WIDE_INTERVAL: (upper - lower > usual) & (usual > 0),
            Reason.FAR_OUT: is_far_out(values, least, most),
        }
        if fills.refinement is not None and fills.refinement.far_out is not None:
            doubts[Reason.FAR_OUT] |= fills.refinement.far_out[*cells.T]
        return values, lower, upper, self.verdict.reasons(cells, self.observations, depth, doubts)

    def _disputed(self, cells: Indices, width: Floats) -> Flags:
        if not self.verdict.rivals:
            return np.zeros(len(cells), np.bool_)
        spread = self.units.spread_at(cells)
        # Fits of exact data have intervals of no width, and still differ by their tolerance.
        allowed = np.where(np.isnan(width), _DISAGREEMENT_WITHOUT_INTERVAL * spread, width + 1e-3 * spread)
        answers = [
            self.transform.inverse(model.at(cells), cells) for model in (self.model, *self.verdict.rivals)
        ]
        return np.asarray(self.cp_share * np.ptp(answers, axis=0) > allowed)
