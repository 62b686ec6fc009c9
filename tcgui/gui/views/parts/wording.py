"""Phrases that the views of a result share."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from tcgui.completion.status import STATUS_NAMES, Status
from tcgui.data.axis import index_text
from tcgui.data.observations import Observations
from tcgui.gui.maps.slicing import Slicing
from tcgui.wording import number_text, share_text

if TYPE_CHECKING:
    from tcgui.completion.result import Cells, Result


def model_text(result: Result) -> str:
    """Which CP model this is, and how much of the result it makes."""
    fitted = f" ({result.transform.description})" if result.transform.description else ""
    model = f"The CP model of rank {result.model.rank} with ridge {number_text(result.fit.ridge, 3)}{fitted}"
    if result.cp_share > 0.9995:
        return f"{model} makes all of the fills."
    share = share_text(round(result.cp_share, 3)) if result.cp_share >= 0.0005 else "none"
    return f"{model} has {share} of the weight in the fills."


def percent_text(share: float) -> str:
    return "–" if math.isnan(share) else share_text(share)


def fill_text(cells: Cells, number: int) -> str:
    """A cell's value, status and interval."""
    status = STATUS_NAMES[Status(cells.status[number])]
    value, lower, upper = (float(each[number]) for each in (cells.values, cells.lower, cells.upper))
    if math.isnan(value):
        return status
    if math.isnan(lower) or cells.status[number] == Status.OBSERVED:
        return f"{number_text(value)}, {status}"
    return f"{number_text(value)} ({number_text(lower)} to {number_text(upper)}), {status}"


def place_text(observations: Observations, slicing: Slicing, row: int, column: int) -> str:
    axes = observations.axes
    return f"{index_text(axes[slicing.rows], row)}\n{index_text(axes[slicing.columns], column)}"


def match_text(match: float) -> str:
    return "–" if math.isnan(match) else f"{match:.3f}"
