"""A random vector of the Jacobian's null space, by conjugate gradients."""

from __future__ import annotations

import math

import numpy as np

from tcgui.data.cells import Flags, Floats
from tcgui.diagnostics.fixedness import STILL, Motion, derivative
from tcgui.diagnostics.jacobian import Jacobian, cell_moves
from tcgui.diagnostics.reduction import Reduced
from tcgui.engine.kernels.lanes import aligned_zeros, padded
from tcgui.engine.parallel import one_blas_thread

_CONVERGED = 1e-13
_ENTRIES_A_PARAMETER = 5
_STEPS_A_PARAMETER = 20
_STEPS_BETWEEN_FORECASTS = 10
_STEPS_AT_ANY_SIZE = 100
_WORK = 6e8
"""The numbers that the steps may read before they have to show that they will converge."""
_PRECONDITIONER_BYTES = 1 << 30
_PROBES = 2


def free_motion(pattern: Reduced, rank: int, random: np.random.Generator, patience: float) -> Motion | None:
    """Take a random change of random factors, and remove the part that moves observed cells.

    None if that does not converge within the bound on the work, which `patience` multiplies.
    """
    if 4 * sum(pattern.shape) * rank**2 > _PRECONDITIONER_BYTES:
        return None
    factors, change = (aligned_zeros(sum(pattern.shape), padded(rank)) for _ in range(2))
    # Rows of one length keep every cell's gradient near one size. At rank one they are ±1.
    factors[:, :rank] = random.standard_normal((len(factors), rank))
    factors *= math.sqrt(rank) / np.linalg.norm(factors, axis=1, keepdims=True)
    change[:, :rank] = random.standard_normal((len(factors), rank)) / math.sqrt(rank)

    def hold(entries: Flags) -> bool:
        indices = pattern.indices.compress(entries, axis=0)
        cost = (len(indices) * len(pattern.shape) + len(factors) * (rank / 2 + 4)) * factors.shape[1]
        steps = min(patience * _WORK / cost, _STEPS_A_PARAMETER * len(factors) * rank + _STEPS_AT_ANY_SIZE)
        return _project(Jacobian(indices, pattern.offsets, factors, rank), change, steps)

    with one_blas_thread():
        # A sample often holds everything that all the observations hold. Those that still move are added.
        entries = _sample(pattern, rank, random)
        converged = hold(entries)
        if not entries.all():
            moving = np.abs(cell_moves(pattern.indices, pattern.offsets, factors, change)) > STILL / 100
            if not converged or moving.any():
                converged = hold(entries | moving)
        if not converged:
            return None
        of_modes = [tuple(np.split(stack[:, :rank], pattern.offsets[1:-1])) for stack in (factors, change)]
        return Motion(of_modes[0], of_modes[1], _loose_slices(of_modes[0], of_modes[1], random))


def _sample(pattern: Reduced, rank: int, random: np.random.Generator) -> Flags:
    chance = np.zeros(len(pattern.indices), np.float32)
    for along in pattern.indices.T:
        chance += (_ENTRIES_A_PARAMETER * (rank + 2) / np.bincount(along)).astype(np.float32)[along]
    # Leaving out only a few entries would not repay a second pass.
    if np.minimum(chance, 1).mean() > 0.5:
        return np.ones(len(chance), np.bool_)
    return random.random(len(chance), np.float32) < chance


def _project(jacobian: Jacobian, change: Floats, steps: float) -> bool:
    """Minimise ‖J change‖ in place. Past `steps`, go on only while the rate promises an early end."""
    moves = jacobian.moves(change)
    goal = len(moves) * _CONVERGED**2
    direction, last_slope, earlier = aligned_zeros(*change.shape), 1.0, float(moves @ moves)
    step = 0
    while (squares := float(moves @ moves)) > goal:
        step += 1
        if step % _STEPS_BETWEEN_FORECASTS == 0:
            rounds_left = (_STEPS_AT_ANY_SIZE - step) / _STEPS_BETWEEN_FORECASTS
            if step > steps and (rounds_left <= 0 or squares * (squares / earlier) ** rounds_left > goal):
                return False
            earlier = squares
        gradient = jacobian.pull(moves)
        descent = jacobian.precondition(gradient)
        slope = float(np.vdot(gradient, descent))
        direction *= slope / last_slope
        direction -= descent
        along = jacobian.moves(direction)
        curvature = float(along @ along)
        if not (slope > 0 and curvature > 0):
            return False
        change += slope / curvature * direction
        moves += slope / curvature * along
        last_slope = slope
    return True


def _loose_slices(
    factors: tuple[Floats, ...], changes: tuple[Floats, ...], random: np.random.Generator
) -> tuple[Flags, ...]:
    """A random sum over a slice moves if any of its cells does, and costs no more than one cell."""
    loose = [np.zeros(len(factor), np.bool_) for factor in factors]
    for _ in range(_PROBES):
        weights = [random.standard_normal(len(factor)) / math.sqrt(len(factor)) for factor in factors]
        summed = [list(map(np.matmul, weights, stack)) for stack in (factors, changes)]
        for mode, flags in enumerate(loose):
            others = [[*rows[:mode], *rows[mode + 1 :]] for rows in summed]
            flags |= (
                np.abs(derivative([*others[0], factors[mode]], [*others[1], changes[mode]])) > STILL / 100
            )
    return tuple(loose)
