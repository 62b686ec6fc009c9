"""A random vector of the Jacobian's null space, by conjugate gradients."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import count

import numpy as np

from tcgui.data.cells import Flags, Floats
from tcgui.diagnostics.determinacy.fixedness import STILL, Motion, derivative
from tcgui.diagnostics.determinacy.jacobian import Jacobian, cell_moves
from tcgui.diagnostics.determinacy.reduction import Reduced
from tcgui.engine.kernels.lanes import aligned_zeros, padded
from tcgui.engine.parallel import one_blas_thread

_CONVERGED = 1e-13
_NEARLY_STILL = 1e-6
_ENTRIES_A_PARAMETER = 5
_STEPS_A_PARAMETER = 20
_STEPS_BETWEEN_FORECASTS = 10
_STEPS_AT_ANY_SIZE = 100
_WORK = 6e8
"""The numbers that the steps may read before they have to show that they will converge."""
_PRECONDITIONER_BYTES = 1 << 30
_PROBES = 2
_SHORT_MODE = 24
_PUSHES = 20


def free_motion(pattern: Reduced, rank: int, random: np.random.Generator, patience: float) -> Motion | None:
    """Take a random change of random factors, and remove the part that moves observed cells.

    None if that does not converge within the bound on the work, which `patience` multiplies.
    """
    if 4 * sum(pattern.shape) * rank**2 > _PRECONDITIONER_BYTES:
        return None
    factors, change = (aligned_zeros(sum(pattern.shape), padded(rank)) for _ in range(2))
    of_modes, changes = (tuple(np.split(s[:, :rank], pattern.offsets[1:-1])) for s in (factors, change))
    for factor, its_change in zip(of_modes, changes, strict=True):
        factor[:] = _generic_factor(len(factor), rank, random)
        its_change[:] = random.standard_normal(factor.shape) / math.sqrt(rank)

    def hold(entries: Flags) -> Motion | None:
        indices = pattern.indices.compress(entries, axis=0)
        cost = (len(indices) * len(pattern.shape) + len(factors) * (rank / 2 + 4)) * factors.shape[1]
        steps = min(patience * _WORK / cost, _STEPS_A_PARAMETER * len(factors) * rank + _STEPS_AT_ANY_SIZE)
        if patience * _WORK / cost < _STEPS_AT_ANY_SIZE and _is_near_the_threshold(pattern, rank):
            return None
        worth_a_look = _NEARLY_STILL / 10
        for size in _descent(Jacobian(indices, pattern.offsets, factors, rank), change, steps):
            if size < max(worth_a_look, _CONVERGED):
                # No step touches the free part of the change. If every cell is nearly still, there is none.
                still = STILL / 100 if size < _CONVERGED else _NEARLY_STILL
                motion = Motion(of_modes, changes, _loose_slices(of_modes, changes, random, still))
                if size < _CONVERGED or motion.is_still:
                    return motion
                worth_a_look = size / 3
        return None

    with one_blas_thread():
        # A sample often holds everything that all the observations hold. Those that still move are added.
        entries = _sample(pattern, rank, random)
        motion = hold(entries)
        if entries.all() or (motion is not None and motion.is_still):
            return motion
        moving = np.abs(cell_moves(pattern.indices, pattern.offsets, factors, change)) > STILL / 100
        return hold(entries | moving) if motion is None or moving.any() else motion


def _is_near_the_threshold(pattern: Reduced, rank: int) -> bool:
    """Whether what the longest mode leaves of the entries about matches the other parameters.

    The Jacobian is then nearly square, and hundreds of steps are needed.
    """
    longest = max(pattern.shape)
    spare, parameters = len(pattern.indices) - rank * longest, rank * (sum(pattern.shape) - longest)
    return parameters / 2 < spare < 2 * parameters


def _generic_factor(length: int, rank: int, random: np.random.Generator) -> Floats:
    """Any generic factors give the same answer, so these are chosen to need few steps."""
    factor = random.standard_normal((length, rank))
    if 1 < length < _SHORT_MODE and rank > 1:
        # Columns that are nearly parallel can nearly trade places, so they are pushed apart.
        for _ in range(_PUSHES):
            factor /= np.linalg.norm(factor, axis=0)
            cosines = factor.T @ factor - np.eye(rank)
            squares = cosines * cosines
            push = factor @ (cosines * squares * squares * squares)
            push -= factor * np.vecdot(push.T, factor.T)
            factor -= 0.1 * push / max(np.linalg.norm(push, axis=0).max(), 1e-3)
    # Rows of one length keep every cell's gradient near one size. At rank one they are ±1.
    return np.asarray(factor * (math.sqrt(rank) / np.linalg.norm(factor, axis=1, keepdims=True)))


def _sample(pattern: Reduced, rank: int, random: np.random.Generator) -> Flags:
    chance = np.zeros(len(pattern.indices), np.float32)
    for along, counts in zip(pattern.indices.T, pattern.counts, strict=True):
        chance += (_ENTRIES_A_PARAMETER * (rank + 2) / counts).astype(np.float32)[along]
    # Leaving out only a few entries would not repay a second pass.
    if np.minimum(chance, 1).mean() > 0.5:
        return np.ones(len(chance), np.bool_)
    return random.random(len(chance), np.float32) < chance


def _descent(jacobian: Jacobian, change: Floats, steps: float) -> Iterator[float]:
    """Minimise ‖J change‖ in place, yielding how far a typical observed cell still moves.

    Past `steps`, it goes on only while the rate promises an early end.
    """
    moves = jacobian.moves(change)
    direction, last_slope, earlier = aligned_zeros(*change.shape), 1.0, math.inf
    for step in count():
        size = math.sqrt(moves @ moves / len(moves))
        yield size
        if step % _STEPS_BETWEEN_FORECASTS == 0:
            rounds_left = (_STEPS_AT_ANY_SIZE - step) / _STEPS_BETWEEN_FORECASTS
            if step > steps and (rounds_left <= 0 or size * (size / earlier) ** rounds_left > _CONVERGED):
                return
            earlier = size
        gradient = jacobian.pull(moves)
        descent = jacobian.precondition(gradient)
        slope = float(np.vdot(gradient, descent))
        direction *= slope / last_slope
        direction -= descent
        along = jacobian.moves(direction)
        curvature = float(along @ along)
        if not (slope > 0 and curvature > 0):
            return
        change += slope / curvature * direction
        moves += slope / curvature * along
        last_slope = slope


def _loose_slices(
    factors: tuple[Floats, ...], changes: tuple[Floats, ...], random: np.random.Generator, still: float
) -> tuple[Flags, ...]:
    """A random sum over a slice moves if any of its cells does, and costs no more than one cell."""
    loose = [np.zeros(len(factor), np.bool_) for factor in factors]
    for _ in range(_PROBES):
        weights = [random.standard_normal(len(factor)) / math.sqrt(len(factor)) for factor in factors]
        summed = [list(map(np.matmul, weights, stack)) for stack in (factors, changes)]
        for mode, flags in enumerate(loose):
            others = [[*rows[:mode], *rows[mode + 1 :]] for rows in summed]
            flags |= np.abs(derivative([*others[0], factors[mode]], [*others[1], changes[mode]])) > still
    return tuple(loose)
