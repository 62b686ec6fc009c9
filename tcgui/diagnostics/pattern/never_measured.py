"""A contiguous region never measured at any time or in any sample, such as the sea in a land grid."""

from __future__ import annotations

import math
import re
from itertools import combinations

import numpy as np

from tcgui.data.axis import Axis
from tcgui.data.cells import Flags
from tcgui.data.observations import Observations
from tcgui.data.region import IndexSet, Region
from tcgui.diagnostics.pattern.applicable import mask_fits, other_modes
from tcgui.diagnostics.pattern.holes import scatter_rate
from tcgui.progress import check_cancelled

_TIME_OR_COUNTER = re.compile(
    r"(^|[^a-z])(t|time\w*|date\w*|(year|month|week|weekday|day|hour|minute|second)s?|since|id|sample|station)"
    r"([^a-z]|$)"
)
_CHANCE_OF_A_REGION = 0.01
_SCATTER_THAT_CLINGS = 0.2
_LAKES_TO_SEA = 0.01


def never_measured_region(observations: Observations) -> Region | None:
    """The region spans two or three modes with real coordinates, and takes the other modes whole.

    Time never spans it, so a lost run of days is an ordinary hole. So are a station without one
    pollutant, a lost line of the grid, and lost fibres that touch only by chance.
    """
    if len(observations) in (0, observations.size):
        return None
    spatial = [mode for mode, axis in enumerate(observations.axes) if _has_real_coordinates(axis)]
    regions = []
    for modes in (*combinations(spatial, 2), *combinations(spatial, 3)):
        check_cancelled()
        lengths = tuple(observations.shape[mode] for mode in modes)
        if len(modes) < observations.ndim and mask_fits(observations, lengths):
            measured = np.zeros(lengths, np.bool_)
            measured[tuple(observations.indices[:, mode] for mode in modes)] = True
            if not measured.all() and (sea := _sea(measured)).any():
                regions.append(Region((IndexSet(modes, np.argwhere(sea).astype(np.int32)),)))
    return max(regions, key=lambda region: region.cell_count(observations.shape), default=None)


def _has_real_coordinates(axis: Axis) -> bool:
    if axis.labels is None or axis.labels.dtype.kind not in "iuf" or not axis.ordered or axis.size < 3:
        return False
    hints = " ".join(str(axis.attributes.get(name, "")) for name in ("units", "axis", "standard_name"))
    is_count = axis.labels[0] in (0, 1) and bool((np.diff(axis.labels) == 1).all())
    return not _TIME_OR_COUNTER.search(f"{axis.name} {hints}".lower()) and (
        not is_count or bool(hints.strip())
    )


def _sea(measured: Flags) -> Flags:
    from scipy import ndimage

    never = ~measured
    plane = np.argsort(never.shape, kind="stable")[-2:].tolist()
    rate = float(np.mean([scatter_rate(measured, never, mode) for mode in plane]))
    # The smallest square that scattered lost fibres are unlikely to fill anywhere on the grid.
    side = max(2, math.ceil(math.sqrt(math.log(_CHANCE_OF_A_REGION / never.size) / math.log(rate))))
    square = [side if mode in plane else 1 for mode in range(never.ndim)]
    centres = ndimage.minimum_filter(never, square, mode="constant")
    shift = [length % 2 - 1 for length in square]
    open_water = ndimage.maximum_filter(centres, square, mode="constant", origin=shift)
    # Whole empty slices are named as such; they are sea only where a coast shows it.
    coastal = open_water.copy()
    for mode in range(never.ndim):
        coastal &= measured.any(axis=other_modes(never.ndim, [mode]), keepdims=True)
    waters = open_water if rate > _SCATTER_THAT_CLINGS else never
    labels, _ = ndimage.label(waters, np.ones((3,) * never.ndim))
    sea = np.isin(labels, np.unique(labels[coastal]))
    # Beside a sea, a very few further points are its lakes and sounds.
    return never if np.count_nonzero(never & ~sea) <= _LAKES_TO_SEA * np.count_nonzero(sea) else sea
