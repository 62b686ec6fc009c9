"""Dates that a table spreads over columns for the year, the month and the day."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tcgui.data.observations import Observations
from tcgui.data.region import IndexSet, Region
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.time_words import month_number

_LEAP_YEAR = 2000


def without_impossible_days(observations: Observations, decisions: Decisions) -> Observations:
    """30 February is no hole, unless the data keep a calendar that has such days."""
    parts = {}
    for mode, axis in enumerate(observations.axes):
        name, labels = axis.name.lower(), np.asarray(axis.labels)
        if name not in ("year", "month", "day") or axis.size > 10_000:
            continue
        texts = [str(month_number(text) or text) for text in labels.astype(str).tolist()]
        if all(text.isdecimal() and len(text) <= 4 for text in texts):
            parts[name] = mode, np.array([int(text) for text in texts])
    if not {"month", "day"} <= parts.keys() or parts["month"][1].max() > 12 or parts["day"][1].max() > 31:
        return observations
    grid = dict(zip(parts, np.meshgrid(*(n for _, n in parts.values()), indexing="ij"), strict=True))
    firsts = (12 * (grid.get("year", _LEAP_YEAR) - 1970) + grid["month"] - 1).astype("M8[M]")
    lengths = ((firsts + 1).astype("M8[D]") - firsts.astype("M8[D]")).astype(int)
    days = IndexSet(
        tuple(mode for mode, _ in parts.values()), np.argwhere(grid["day"] > lengths).astype(np.int32)
    )
    if not len(days.members) or days.contains(observations.indices, observations.shape).any():
        return observations
    decisions.note(
        f"Days that no calendar has, such as 30 February, are not applicable: {len(days.members):,}."
    )
    return replace(observations, excluded=(*observations.excluded, Region((days,))))
