"""How far two fits agree: in their components, from start to start, and in their fills."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from tcgui.completion.records import Fit
from tcgui.data.axis import Axis
from tcgui.data.cells import Floats, Indices, Integers
from tcgui.data.observations import Observations
from tcgui.engine.model import CPModel
from tcgui.progress import check_cancelled

if TYPE_CHECKING:
    from tcgui.completion.result import Result


@dataclass(frozen=True, eq=False)
class Alignment:
    """Where the indices of one tensor lie in another with the same modes, going by their labels."""

    modes: tuple[int, ...]
    """For each mode of the first, that mode's number in the second."""
    positions: tuple[Integers, ...]
    """For each mode of the first, each index's position in the second, or -1."""

    def carry(self, cells: Indices) -> Indices:
        """Cells of the first as cells of the second, with -1 for an index that it lacks."""
        carried = np.empty_like(cells)
        for column, mode, positions in zip(cells.T, self.modes, self.positions, strict=True):
            carried[:, mode] = positions[column]
        return carried


def align(first: Observations, second: Observations) -> Alignment | None:
    """None if the tensors do not have the same modes, or share no index of one of them."""
    names = [axis.name for axis in second.axes]
    if {axis.name for axis in first.axes} == set(names):
        modes = tuple(names.index(axis.name) for axis in first.axes)
    elif first.shape == second.shape:
        modes = tuple(range(first.ndim))
    else:
        return None
    positions = tuple(_positions(axis, second.axes[m]) for axis, m in zip(first.axes, modes, strict=True))
    return Alignment(modes, positions) if all((found >= 0).any() for found in positions) else None


def _positions(axis: Axis, other: Axis) -> Integers:
    if axis.size == other.size and (axis.labels is other.labels or np.array_equal(axis.texts, other.texts)):
        return np.arange(axis.size)
    order = np.argsort(other.texts, kind="stable")
    found = order[np.searchsorted(other.texts, axis.texts, sorter=order).clip(max=other.size - 1)]
    return np.where(other.texts[found] == axis.texts, found, -1)


def in_order(model: CPModel) -> CPModel:
    """The same model as people see it: the largest component first, and its columns turned upwards.

    Signs change only in pairs. One that is left over stays with the column that leans least either way,
    so a non-negative column never gets it.
    """
    order = np.argsort(-model.weights, kind="stable")
    factors = [factor[:, order] for factor in model.factors]
    sizes = np.array([np.abs(factor).sum(axis=0) for factor in factors])
    leaning = np.array([factor.sum(axis=0) for factor in factors]) / np.where(sizes > 0, sizes, 1)
    signs = np.where(leaning < 0, -1.0, 1.0)
    least = (np.abs(leaning) + 1e-9 * signs).argmin(axis=0)
    signs[least, np.arange(model.rank)] *= signs.prod(axis=0)
    return CPModel(tuple(factor * sign for factor, sign in zip(factors, signs, strict=True)))


def component_match(first: CPModel, second: CPModel) -> Floats:
    """For each component of `first`, its likeness from 0 to 1 to its partner in `second`.

    Likeness is the product over the modes of the cosines, so it ignores order, scale and signs that
    cancel. Partners are chosen one to one; a component left without one gets NaN.
    """
    from scipy.optimize import linear_sum_assignment

    cosines = [_unit(a).T @ _unit(b) for a, b in zip(first.factors, second.factors, strict=True)]
    likeness = np.prod(cosines, axis=0).clip(0, 1)
    own, partners = linear_sum_assignment(likeness, maximize=True)
    match = np.full(first.rank, np.nan)
    match[own] = likeness[own, partners]
    return match


def factor_match(first: CPModel, second: CPModel) -> float:
    """The mean likeness of paired components: 1 if the smaller model's all reappear in the larger.

    Components that the ridge has shrunk to nothing have no direction, and are left out.
    """
    return float(np.nanmean(component_match(_alive(first), _alive(second))))


def result_match(first: Result, second: Result) -> float | None:
    """The factor match on the indices that two runs share, or None if they cannot be aligned."""
    alignment = align(first.observations, second.observations)
    if alignment is None:
        return None
    own, others = [], []
    for factor, mode, positions in zip(
        first.model.factors, alignment.modes, alignment.positions, strict=True
    ):
        own.append(factor[positions >= 0])
        others.append(second.model.factors[mode][positions[positions >= 0]])
    return factor_match(CPModel(tuple(own)), CPModel(tuple(others)))


def _unit(factor: Floats) -> Floats:
    norms = np.linalg.norm(factor, axis=0)
    return np.asarray(factor / np.where(norms > 0, norms, 1))


def _alive(model: CPModel) -> CPModel:
    weights = model.weights
    alive = weights >= 1e-6 * weights.max()
    return replace(model, factors=tuple(factor[:, alive] for factor in model.factors))


@dataclass(frozen=True)
class Start:
    """Where one start ended, beside the start that was kept."""

    number: int
    sweeps: int
    excess: float
    """How far its objective lies above the kept start's, as a share of that."""
    match: float


def stability(fit: Fit) -> tuple[Start, ...]:
    """Every start whose model the fit still has, the kept one first."""
    others = (number for number in range(len(fit.traces)) if number != fit.best)
    least = max(float(fit.traces[fit.best].objective[-1]), np.finfo(np.float64).tiny)
    starts = []
    for number, model in ((fit.best, fit.model), *zip(others, fit.other_models, strict=False)):
        check_cancelled()
        objective = fit.traces[number].objective
        excess = max(float(objective[-1]) - least, 0.0) / least
        starts.append(Start(number, len(objective), excess, factor_match(fit.model, model)))
    return tuple(starts)


def fill_difference(first: Result, second: Result, alignment: Alignment, cells: Indices) -> Floats:
    """The first's fill less the second's at cells of the first; NaN unless both runs filled the cell."""
    carried = alignment.carry(cells)
    both = np.flatnonzero((carried >= 0).all(axis=1) & (first.observations.find(cells) < 0))
    both = both[second.observations.find(carried[both]) < 0]
    difference = np.full(len(cells), np.nan)
    difference[both] = first.at(cells[both]).values - second.at(carried[both]).values
    return difference
