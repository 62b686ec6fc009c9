"""Values that look like codes for a missing measurement."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from tcgui.data.cells import Flags, Floats, Integers, cell_keys
from tcgui.data.observations import Observations
from tcgui.diagnostics.findings.finding import Finding, Severity, View, map_modes, place_of
from tcgui.diagnostics.pattern.applicable import other_modes
from tcgui.progress import check_cancelled
from tcgui.wording import counted, rough_share_text

_NINES = [
    10.0**digits - last for digits in range(2, 11) for last in (1, 0.1, 0.01) if digits > 2 or last == 1
]
_HUGE = [1e10, 1e20, 1e30, 1e32, 1e33, 1e34, 1e35, 1e36, 1e38, 9.969209968386869e36, 3.4028234663852886e38]
_LIMITS = [-128, 255, -32768, -32767, 32767, 65535, -(2**31), 1 - 2**31, 2**31 - 1, 2**32 - 1]
_CODES = np.array(
    [0, -1, -9, -99.9, -99.99, -999.25, -8888, *_LIMITS, *np.outer([1, -1], _NINES + _HUGE).flat]
)
_CUSTOMARY = np.union1d(_CODES, _CODES.astype(np.float32))

_SHORTEST_FIBRE = 4


def missing_code_findings(observations: Observations) -> Iterator[Finding]:
    distinct, counts = np.unique(observations.values, return_counts=True)
    check_cancelled()
    spikes = _spikes(distinct, counts)
    for position in np.flatnonzero(spikes):
        code, rest = float(distinct[position]) + 0.0, distinct[~spikes]
        often = "once" if counts[position] == 1 else f"{counts[position]:,} times"
        message = (
            f"{code:.10g} occurs {often} and stands apart from the rest "
            f"({rest[0]:.4g} to {rest[-1]:.4g}): it may be a code for missing."
        )
        cell = observations.indices[(observations.values == code).argmax()]
        yield _finding(observations, code, message, map_modes(observations.shape, 0), cell)
    zero = distinct == 0
    if zero.any() and not spikes[zero].any() and _is_zero_a_spike(distinct[~spikes], counts[~spikes]):
        yield from _zero_fibres(observations)


def _spikes(distinct: Floats, counts: Integers) -> Flags:
    """Which of the sorted distinct values stand apart."""
    customary = np.zeros(len(distinct), np.bool_)
    places = np.searchsorted(distinct, _CUSTOMARY).clip(max=len(distinct) - 1)
    customary[places[distinct[places] == _CUSTOMARY]] = True
    suspects = customary.copy()
    suspects[[0, -1]] |= counts[[0, -1]] >= 5
    core = np.flatnonzero(~suspects)
    if len(core) < 3:
        return _codes_among_few_levels(distinct, customary)
    spikes = np.zeros(len(distinct), np.bool_)
    low, high = float(distinct[core[0]]), float(distinct[core[-1]])
    spacing = (high - low) / (len(core) - 1)
    for position in np.flatnonzero(suspects).tolist():
        value, count = float(distinct[position]), int(counts[position])
        beyond = max(low - value, value - high)
        if not customary[position]:
            apart = beyond > max(3 * (high - low), 20 * spacing) or (value <= -99 and distinct[1] >= 0)
            spikes[position] = apart and count < 0.9 * counts.sum()
            continue
        neighbours = np.delete(counts[max(position - 3, 0) : position + 4], min(position, 3))
        towering = count >= 5 * neighbours.max()
        far = beyond > max((0.5 if count > 1 else 2) * (high - low), 8 * spacing)
        lone_negative = value < 0 <= low and (
            value <= -99 or towering or (count > 1 and beyond > 8 * spacing)
        )
        spikes[position] = far or lone_negative or (abs(value) >= 999 and towering)
    return spikes


def _codes_among_few_levels(distinct: Floats, customary: Flags) -> Flags:
    """Flags and short scales have no spacing to judge by, so only a large customary code counts."""
    large = customary & (np.abs(distinct) >= 99)
    if large.all():
        return np.zeros(len(distinct), np.bool_)
    reach = np.abs(distinct[~large]).max()
    # Beside nothing but zeros, 255 is the white of a mask.
    return np.asarray(large & (np.abs(distinct) > 10 * reach) & ((distinct < 0) | (reach > 0)))


def _is_zero_a_spike(distinct: Floats, counts: Integers) -> bool:
    """Honest zeros, as in counts or a fading signal, come with many values that are nearly zero."""
    sizes, zeros = np.abs(distinct), counts[distinct == 0].sum()
    if len(distinct) < 3:
        return False
    typical = np.average(sizes / sizes.max(), weights=counts * (sizes > 0)) * sizes.max()
    small = (sizes > 0) & (sizes <= max(0.05 * typical, sizes[sizes > 0].min()))
    return bool(zeros > 2 * counts[small].sum() or counts[small].sum() < 0.05 * counts.sum())


def _zero_fibres(observations: Observations) -> Iterator[Finding]:
    is_zero = observations.values == 0
    zeros, total = observations.indices.compress(is_zero, axis=0), int(np.count_nonzero(is_zero))
    found = []
    for mode in range(observations.ndim):
        check_cancelled()
        others = other_modes(observations.ndim, [mode])
        lengths = tuple(observations.shape[other] for other in others)
        fibres, first, counts = np.unique(
            cell_keys(zeros[:, others], lengths), return_index=True, return_counts=True
        )
        whole = counts >= max(_SHORTEST_FIBRE, observations.shape[mode] // 10)
        if 2 * counts[whole].sum() < total:
            continue
        rest = cell_keys(observations.indices[:, others], lengths)[~is_zero]
        whole[whole] = ~np.isin(fibres[whole], rest)
        found.append((int(counts[whole].sum()), mode, int(np.count_nonzero(whole)), first[whole.argmax()]))
    inside, mode, fibre_count, example = max(found, default=(0, 0, 0, 0))
    # Where zeros are common in the other fibres too, as on dry days, the all-zero ones are no surprise.
    if 2 * inside >= total and total - inside < 0.05 * (len(observations) - inside):
        share = "All" if inside == total else f"{rough_share_text(inside / total)} of the"
        message = (
            f"{share} {total:,} zeros lie in {counted(fibre_count, 'all-zero fibre')} along "
            f"{observations.axes[mode].name}: 0 may be a code for missing."
        )
        yield _finding(observations, 0.0, message, map_modes(observations.shape, mode), zeros[example])


def _finding(
    observations: Observations, code: float, message: str, modes: tuple[int, ...], cell: Integers
) -> Finding:
    place = place_of(View.PATTERN, observations.ndim, modes, dict(enumerate(cell.tolist())))
    return Finding("missing-code", Severity.WARNING, message, place, code)
