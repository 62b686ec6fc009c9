"""The observations as maps draw them: in which order, and coloured by what."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from tcgui.data.cells import Floats, Integers
from tcgui.data.observations import Observations
from tcgui.diagnostics.pattern.connectivity import Blocks
from tcgui.diagnostics.pattern.report import coverage
from tcgui.gui.maps.census import Census, Section
from tcgui.gui.maps.slicing import Slicing
from tcgui.gui.plots.colours import Scale
from tcgui.gui.plots.ruler import Ruler
from tcgui.wording import with_units

_LEAST_FULL_BAR = 0.1


class Order(StrEnum):
    STORED = "As stored"
    COVERAGE = "By coverage"
    BLOCK = "By block"


@dataclass(frozen=True, eq=False)
class Survey:
    census: Census
    order: Order
    coverage: tuple[Floats, ...]
    """For each mode, the observed share of the slice at each position."""
    orders: tuple[Integers | None, ...]
    """For each mode, the index at each position; None if they are as stored."""

    @classmethod
    def of(cls, census: Census, order: Order = Order.STORED, blocks: Blocks | None = None) -> Survey:
        """Reads every entry, so it belongs off the GUI thread."""
        shares = coverage(census.observations)
        if order is Order.COVERAGE:
            keys: list[Floats | Integers] = list(shares)
        elif order is Order.BLOCK and blocks is not None:
            keys = [np.where(numbers < 0, len(blocks), numbers) for numbers in blocks.numbers]
        else:
            return cls(census, Order.STORED, shares, (None,) * len(shares))
        orders = tuple(np.argsort(key, kind="stable") for key in keys)
        return cls(census, order, tuple(each[by] for each, by in zip(shares, orders, strict=True)), orders)

    @property
    def observations(self) -> Observations:
        return self.census.observations

    @cached_property
    def positions(self) -> tuple[Integers | None, ...]:
        return tuple(None if order is None else _inverse(order) for order in self.orders)

    @cached_property
    def bar_ends(self) -> tuple[float, ...]:
        """For each mode, the share at which its bars end. In sparse data 100% would leave them empty."""
        best = (float(np.fmax.reduce(shares, initial=0)) for shares in self.coverage)
        return tuple(share if 0 < share < _LEAST_FULL_BAR else 1.0 for share in best)

    @cached_property
    def most_observed(self) -> tuple[int, ...]:
        return tuple(int(counts.max()) for counts in self.observations.counts)

    @cached_property
    def scale(self) -> Scale:
        """One for all slices, so that they can be compared."""
        return Scale.spanning(self.observations.values, self.value_title)

    @property
    def value_title(self) -> str:
        return with_units(self.observations.name, self.observations.attributes)

    def ruler(self, mode: int) -> Ruler:
        return self._rulers[mode]

    @cached_property
    def _rulers(self) -> list[Ruler]:
        rulers = map(Ruler.of, self.observations.axes, self.orders)
        suffix = "" if self.order is Order.STORED else f", {self.order.lower()}"
        return [replace(ruler, title=ruler.title + suffix) for ruler in rulers]

    def section(self, slicing: Slicing) -> Section:
        return Section(self.census, slicing, self.positions)


def _inverse(order: Integers) -> Integers:
    positions = np.empty(len(order), np.int32)
    positions[order] = np.arange(len(order))
    return positions
