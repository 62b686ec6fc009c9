"""What a completion reports about itself, while it runs and afterwards."""

from __future__ import annotations

from dataclasses import dataclass

from tcgui.data.cells import Floats, Indices
from tcgui.engine.model import CPModel, StopReason


@dataclass(frozen=True, eq=False)
class Trace:
    """One start's descent, one value a sweep, in the units that were fitted."""

    data_term: Floats
    penalty_term: Floats
    rmse: Floats

    @property
    def objective(self) -> Floats:
        return self.data_term + self.penalty_term


@dataclass(frozen=True, eq=False)
class Fit:
    """A CP fit. As the detail of a progress record it is the fit so far, which can be resumed."""

    model: CPModel
    ridge: float
    traces: tuple[Trace, ...]
    """One for each start."""
    best: int
    """The start that gave `model`."""
    stop_reason: StopReason | None
    """None while it runs."""
    other_models: tuple[CPModel, ...] = ()
    """Where the other starts ended, in the order of their traces."""


@dataclass(frozen=True)
class PathPoint:
    """One model of the search. Errors are RMSE as a share of the spread of the fitted values."""

    rank: int
    ridge: float
    training_error: float
    held_out_error: float


@dataclass(frozen=True)
class Search:
    """The path so far. It is the detail of progress records while rank and ridge are chosen."""

    points: tuple[PathPoint, ...]
    chosen: int | None = None


@dataclass(frozen=True)
class Part:
    """One estimate of the missing cells, alone: a part of the fills, or a baseline of weight 0."""

    name: str
    weight: float
    relative_error: float | None


@dataclass(frozen=True, eq=False)
class Validation:
    """How the fills did on held-out cells that chose nothing, in the original units."""

    indices: Indices
    measured: Floats
    predicted: Floats
    lower: Floats
    upper: Floats
    error: float
    """RMSE."""
    relative_error: float
    """RMSE in standard deviations of the data, slice by slice where these are in different units."""
    coverage: float
    """The share of the cells that lay inside their 90% interval."""
    baselines: tuple[Part, ...]
    """The mean comes first."""
    beaten_by: Part | None
    """A baseline that does better by more than chance."""

    @property
    def too_narrow(self) -> bool:
        """The intervals covered far fewer of these cells than they should."""
        return self.coverage < 0.7 and len(self.measured) >= 20
