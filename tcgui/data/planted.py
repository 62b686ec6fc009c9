"""Tensors of known rank with holes of a chosen kind, and the truth to compare a completion with."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import msgspec
import numpy as np

from tcgui.data.cells import Floats, Indices, Integers, Shape, cell_keys, shape_text
from tcgui.data.observations import Observations, checked_shape
from tcgui.errors import InputError
from tcgui.limits import MAX_RANK, require_memory
from tcgui.progress import checked_spans

Holes: TypeAlias = Literal["cells", "gaps", "fibres", "slices"]

_CELLS_AT_ONCE = 1 << 16
_GAPS_IN_A_FIBRE = 6
_HIGHEST_LEVERAGE = 0.999


class PlantedSpec(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    shape: tuple[int, ...] = (30, 40, 50)
    rank: int = 3
    noise: float = 0.05
    """The standard deviation of the noise. The true cells have a root mean square of 1."""
    holes: Holes = "cells"
    """Gaps and fibres run along the last mode. Lost slices are indices of the first."""
    missing: float = 0.5
    """The share of the cells that are hidden."""
    coherence: float = 1.0
    """One row of each factor is enlarged until the factor's coherence is at least this, or near its most."""
    seed: int = 0

    def __post_init__(self) -> None:
        checked_shape(self.shape)
        if not 1 <= self.rank <= MAX_RANK:
            raise InputError(f"The rank must be from 1 to {MAX_RANK}, not {self.rank}.")
        if not 0 <= self.noise < math.inf:
            raise InputError(f"The noise must be a finite number, 0 or more, not {self.noise}.")
        if self.holes not in get_args(Holes):
            raise InputError(f"The holes must be one of {', '.join(get_args(Holes))}, not {self.holes!r}.")
        if not 0 <= self.missing < 1:
            raise InputError(f"The share of missing cells must be from 0 to below 1, not {self.missing}.")
        if not self.coherence >= 1:
            raise InputError(f"The coherence must be 1 or more, not {self.coherence}.")
        if self.seed < 0:
            raise InputError(f"The seed must be 0 or more, not {self.seed}.")


@dataclass(frozen=True, eq=False)
class Planted:
    observations: Observations
    truth: tuple[Floats, ...]
    """The factor matrices of the tensor without its noise."""


def plant(spec: PlantedSpec) -> Planted:
    shape = checked_shape(spec.shape)
    entries = math.prod(shape) * (1 - spec.missing)
    size = entries * (32 + 16 * len(shape)) + 16 * spec.rank * sum(shape)
    require_memory(size, f"Planting {entries:,.0f} observations in {shape_text(shape)}")
    random = np.random.default_rng(spec.seed)
    factors = [_concentrated(random.standard_normal((n, spec.rank)), spec.coherence) for n in shape]
    mean_square = np.prod([factor.T @ factor / len(factor) for factor in factors], axis=0).sum()
    truth = tuple(factor / mean_square ** (0.5 / len(shape)) for factor in factors)

    indices = _observed_cells(spec.holes, shape, 1 - spec.missing, random)
    values = spec.noise * random.standard_normal(len(indices))
    for span in checked_spans(len(indices), _CELLS_AT_ONCE):
        rows = zip(truth, indices[span].T, strict=True)
        values[span] += np.prod([factor[at] for factor, at in rows], axis=0).sum(axis=1)
    return Planted(Observations(indices, values, shape), truth)


def _concentrated(factor: Floats, coherence: float) -> Floats:
    rows, rank = factor.shape
    if rows <= rank or coherence == 1:
        return factor
    wanted = min(coherence * rank / rows, _HIGHEST_LEVERAGE)
    largest = int(np.linalg.norm(factor, axis=1).argmax())
    others = np.delete(factor, largest, axis=0)
    # A row's leverage h has the odds h / (1 - h) = aᵀ(BᵀB)⁻¹a, where B holds the other rows.
    odds = factor[largest] @ np.linalg.solve(others.T @ others, factor[largest])
    factor[largest] *= max(1.0, math.sqrt(wanted / (1 - wanted) / odds))
    return factor


def _observed_cells(holes: Holes, shape: Shape, share: float, random: np.random.Generator) -> Indices:
    """Cut the tensor into pieces of the kind that gets lost, and keep a share of them."""
    if holes == "cells":
        return _sample(shape, share, random)
    if holes == "gaps":
        length = min(shape[-1], max(2, shape[-1] // _GAPS_IN_A_FIBRE))
        pieces = _sample((*shape[:-1], -(-shape[-1] // length)), share, random)
        cells = pieces.repeat(length, axis=0)
        cells[:, -1] = cells[:, -1] * length + np.tile(np.arange(length), len(pieces))
        return cells[cells[:, -1] < shape[-1]]
    kept = len(shape) - 1 if holes == "fibres" else 1
    pieces, inside = (
        _sample(shape[:kept], share, random),
        _unravel(np.arange(math.prod(shape[kept:])), shape[kept:]),
    )
    return np.hstack([pieces.repeat(len(inside), axis=0), np.tile(inside, (len(pieces), 1))])


def _sample(shape: Shape, share: float, random: np.random.Generator) -> Indices:
    size = math.prod(shape)
    count = max(1, round(size * share))
    if size < 2**63:
        return _unravel(np.sort(random.choice(size, count, replace=False, shuffle=False)), shape)
    cells = random.integers(shape, size=(count, len(shape)))
    return cells[np.unique(cell_keys(cells, shape), return_index=True)[1]]


def _unravel(positions: Integers, shape: Shape) -> Indices:
    return np.stack(np.unravel_index(positions, shape), axis=1, dtype=np.int32)
