"""Estimates of measured cells that the fit did not see: how close they came, and how often inside."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tcgui.data.cells import Floats, Indices
from tcgui.gui.glossary import COVERAGE_HELP
from tcgui.gui.plots.bars import Bar, Bars
from tcgui.gui.plots.colours import series_colour
from tcgui.gui.plots.key import Swatch
from tcgui.gui.views.parts.agreement import MOST_DOTS, Pairs, standardised
from tcgui.wording import share_text
from tcgui.workflow.thinning import sample_of

if TYPE_CHECKING:
    from tcgui.completion.result import Result

_PROMISED = 0.9
_THIRDS = ("low fills", "middle fills", "high fills")
_FEWEST_TO_SPLIT = 60
_TOLERATED = 0.05
_ENOUGH, _SHORT = series_colour(2), series_colour(3)


@dataclass(frozen=True, eq=False)
class Holding:
    pairs: Pairs
    coverage: list[tuple[str, float, int]]
    """The name of a group of the cells, the share of it that lay inside, and its size."""


def holding_of(
    result: Result, cells: Indices, measured: Floats, estimated: Floats, lower: Floats, upper: Floats
) -> Holding:
    bounded, outside = np.flatnonzero(~np.isnan(lower)), (measured < lower) | (measured > upper)
    groups = [("all cells", bounded)] if len(bounded) else []
    if len(bounded) >= _FEWEST_TO_SPLIT:
        by_size = bounded[np.argsort(standardised(result, cells, estimated)[bounded])]
        groups += zip(_THIRDS, np.array_split(by_size, len(_THIRDS)), strict=True)
    filled = np.flatnonzero(~np.isnan(estimated))
    drawn = filled[sample_of(len(filled), MOST_DOTS)]
    missed = np.flatnonzero(outside[drawn]) if len(bounded) else None
    return Holding(
        Pairs(result, cells[drawn], measured[drawn], estimated[drawn], len(filled), missed),
        [(name, 1 - float(outside[group].mean()), len(group)) for name, group in groups],
    )


class CoverageBars(Bars):
    def __init__(self) -> None:
        super().__init__("Inside the 90% interval", COVERAGE_HELP)

    def show_coverage(self, holding: Holding) -> None:
        bars = []
        for name, share, count in holding.coverage:
            # A small group strays from 90% by chance.
            allowed = max(_TOLERATED, 2 * np.sqrt(_PROMISED * (1 - _PROMISED) / count))
            colour = _SHORT if share < _PROMISED - allowed else _ENOUGH
            bars.append(Bar(f"{name} ({count:,})", 100 * share, share_text(share), colour))
        self.show_bars(bars, "share of cells (%)", 100, 100 * _PROMISED)
        if bars:
            short = [Swatch("too few inside", _SHORT)] if any(bar.colour == _SHORT for bar in bars) else []
            self.set_key(Swatch("90% promised", self.ink.name(), "dash"), *short)
        else:
            self.set_message("There are no intervals")
