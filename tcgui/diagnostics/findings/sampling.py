"""Findings about where the observations lie."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from tcgui.data.cells import Flags, Floats, Integers
from tcgui.data.naming import named
from tcgui.data.observations import Observations
from tcgui.diagnostics.findings.finding import Finding, Place, Severity, View, map_modes, place_of
from tcgui.diagnostics.pattern.applicable import applicable_count, other_modes
from tcgui.diagnostics.pattern.connectivity import Blocks
from tcgui.diagnostics.pattern.holes import Holes
from tcgui.diagnostics.pattern.lost import Lost
from tcgui.diagnostics.pattern.support import parameter_count, supported_rank
from tcgui.wording import counted, rough_share_text

_THIN_SHARE_OF_TYPICAL = 0.25
_FEW_OBSERVATIONS = 10
_LARGE_SHARE_OF_CELLS = 0.02
_AMPLE_RANK = 10


def sampling_findings(
    observations: Observations, coverage: Sequence[Floats], holes: Holes, blocks: Blocks
) -> Iterator[Finding]:
    if len(observations) == 0:
        yield Finding("no-observations", Severity.WARNING, "No cell is observed.", Place(View.PATTERN))
        return
    for mode, shares in enumerate(coverage):
        yield from _empty_slices(observations, mode, shares)
    if holes.total == holes.in_slices:
        return
    if len(blocks) > 1:
        yield _disconnected(observations, blocks)
    yield from _supported_rank(observations)
    for mode, shares in enumerate(coverage):
        yield from _thin_slices(observations, mode, shares)
    yield from (_never_observed(observations, lost) for lost in holes.lost)


def _empty_slices(observations: Observations, mode: int, coverage: Floats) -> Iterator[Finding]:
    empty = np.flatnonzero(coverage == 0)
    if len(empty):
        box = [coverage == 0 if m == mode else np.ones(n, np.bool_) for m, n in enumerate(observations.shape)]
        cells = counted(applicable_count(observations, box), "cell")
        message = (
            f"No observations for {named(observations.axes[mode], empty)}: the data cannot determine {cells}."
        )
        yield Finding("empty-slices", Severity.WARNING, message, _slice_place(observations, mode, empty))


def is_thin(counts: Integers, coverage: Floats) -> Flags:
    """Which slices of one mode have observations, but few."""
    seen = counts > 0
    typical = float(np.median(coverage[seen]))
    return seen & ((coverage < _THIN_SHARE_OF_TYPICAL * typical) | ((counts <= 2) & (coverage < 0.25)))


def _thin_slices(observations: Observations, mode: int, coverage: Floats) -> Iterator[Finding]:
    counts = observations.counts[mode]
    seen = counts > 0
    thin = np.flatnonzero(is_thin(counts, coverage))
    if len(thin):
        thin = thin[np.argsort(counts[thin], kind="stable")]
        fewest, most = int(counts[thin[0]]), int(counts[thin[-1]])
        span = counted(most, "observation") if fewest == most else f"{fewest:,} to {most:,} observations"
        usual = float(np.median(counts[seen]))
        against = f", against a typical {usual:,.0f}" if usual > most else ""
        message = (
            f"Only {span}{' each' * (len(thin) > 1)} for {named(observations.axes[mode], thin)}{against}: "
            "the fills there rest on little."
        )
        severity = Severity.WARNING if fewest < _FEW_OBSERVATIONS else Severity.NOTE
        yield Finding("thin-slices", severity, message, _slice_place(observations, mode, thin))


def _never_observed(observations: Observations, lost: Lost) -> Finding:
    axes, first = observations.axes, dict(zip(lost.modes, lost.first, strict=True))
    example = ", ".join(named(axes[mode], [index]) for mode, index in first.items())
    along = [mode for mode in other_modes(observations.ndim, lost.modes) if axes[mode].size > 1]
    if len(along) == 1:
        name, what = "unobserved-fibres", f"{counted(lost.count, 'fibre')} along {axes[along[0]].name}"
    else:
        pair = " and ".join(axes[mode].name for mode in lost.modes)
        name, what = "unobserved-pairs", f"{counted(lost.count, 'pair')} of {pair}"
    where = (
        f"was never observed ({example})" if lost.count == 1 else f"were never observed (such as {example})"
    )
    message = f"{what} {where}: no measurement can confirm a fill of those {lost.cells:,} cells."
    is_large = lost.cells / lost.count > _LARGE_SHARE_OF_CELLS * observations.size
    modes = tuple(sorted(sorted(lost.modes, key=observations.shape.__getitem__)[-2:]))
    place = place_of(View.PATTERN, observations.ndim, modes, first)
    return Finding(name, Severity.WARNING if is_large else Severity.NOTE, message, place)


def _disconnected(observations: Observations, blocks: Blocks) -> Finding:
    second = {mode: np.flatnonzero(numbers == 1) for mode, numbers in enumerate(blocks.numbers)}
    mode, other, *_ = (mode for mode, indices in second.items() if len(indices))
    largest = rough_share_text(blocks.sizes[0] / len(observations))
    message = (
        f"The observations form {len(blocks):,} disconnected blocks (one has "
        f"{named(observations.axes[mode], second[mode])}; the largest holds "
        f"{largest}): cells between blocks cannot be determined."
    )
    cell = {mode: int(second[mode][0]), other: int(second[other][0])}
    place = place_of(View.PATTERN, observations.ndim, (mode, other), cell)
    return Finding("disconnected-blocks", Severity.WARNING, message, place)


def _supported_rank(observations: Observations) -> Iterator[Finding]:
    rank = supported_rank(observations)
    if rank < _AMPLE_RANK:
        each = len(observations) / max(parameter_count(observations, 1), 1)
        limit = f"supports rank {rank} at most" if rank else "is too sparse even for rank one"
        message = f"The pattern {limit}: a single component has {each:.1f} observations per parameter."
        yield Finding(
            "supported-rank", Severity.WARNING if each < 1.5 else Severity.NOTE, message, Place(View.PATTERN)
        )


def _slice_place(observations: Observations, mode: int, indices: Integers) -> Place:
    return place_of(
        View.PATTERN, observations.ndim, map_modes(observations.shape, mode), {mode: int(indices[0])}
    )
