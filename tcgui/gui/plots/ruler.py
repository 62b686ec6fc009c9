"""A plot's axis: which ticks it has and what they say."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from PySide6.QtGui import QFontMetrics, QFontMetricsF

from tcgui.data.axis import Axis
from tcgui.data.cells import Integers
from tcgui.wording import number_text, with_units

Tick: TypeAlias = tuple[float, str]
_SAMPLED_LABELS = 200
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class Ruler:
    """Numbers, or with `axis` a mode's labels, index i lying at i."""

    title: str = ""
    log: bool = False
    """Positions are base-10 logarithms."""
    whole: bool = False
    """Only whole numbers get ticks."""
    axis: Axis | None = None
    order: Integers | None = None
    """The index shown at each position, if they are not in their own order."""

    @classmethod
    def of(cls, axis: Axis, order: Integers | None = None) -> Ruler:
        return cls(with_units(axis.name, axis.attributes), axis=axis, order=order)

    @property
    def has_names(self) -> bool:
        """Whether its labels are text, which unlike a number or a date can be shortened and still be read."""
        return self.axis is not None and has_names(self.axis)

    @property
    def runs_up(self) -> bool:
        """Whether a map's rows should start at the bottom, which keeps north at the top."""
        axis = self.axis
        if (
            axis is None
            or axis.labels is None
            or axis.labels.dtype.kind not in "if"
            or self.order is not None
        ):
            return False
        return axis.attributes.get("units") == "degrees_north" and bool(axis.labels[0] < axis.labels[-1])

    def index(self, position: int) -> int:
        return position if self.order is None else int(self.order[position])

    def position(self, index: int) -> int:
        return index if self.order is None else int(np.argmax(self.order == index))

    def ticks(self, low: float, high: float, length: float, room: Callable[[str], float]) -> list[Tick]:
        """As many round ticks as fit in `length` pixels, when a text needs `room(text)` of them."""
        if not (high > low and length > 0 and math.isfinite(high - low)):
            return []
        for ticks in self._candidates(low, high, length):
            gaps = (
                (after - before) * length / (high - low) - (room(first) + room(second)) / 2
                for (before, first), (after, second) in itertools.pairwise(ticks)
            )
            if all(gap >= 0 for gap in gaps):
                return ticks
        return []

    def _candidates(self, low: float, high: float, length: float) -> Iterator[list[Tick]]:
        """Sets of ticks from dense to sparse."""
        span = high - low
        if self.axis is not None:
            low, high = max(low, 0), min(high, self.axis.size - 1)
            for step in _round_steps(max(1, span * 12 / length)):
                yield [(at, self.axis.label(self.index(round(at)))) for at in _multiples(step, low, high)]
        elif self.log and span >= 1:
            low, high = max(low, -300), min(high, 300)
            if span < 3:
                powers = itertools.product(range(math.floor(low), math.ceil(high)), (1, 2, 5))
                places = (power + math.log10(lead) for power, lead in powers)
                yield [(at, number_text(10**at)) for at in places if low <= at <= high]
            for step in _round_steps(max(1, span * 28 / length)):
                yield [(at, _power_text(round(at))) for at in _multiples(step, low, high)]
        else:
            if self.log:
                low, high = 10 ** min(low, 300), 10 ** min(high, 301)
            for step in _round_steps(max((high - low) * min(34 / length, 0.2), self.whole, 1e-305)):
                values = _multiples(step, low, high)
                yield [(math.log10(at) if self.log else at, _step_text(at, step)) for at in values]


def has_names(axis: Axis) -> bool:
    return axis.labels is not None and axis.labels.dtype.kind == "U"


def widest_label(axis: Axis, metrics: QFontMetrics | QFontMetricsF) -> int:
    """In pixels, judged from a sample that is quick to measure in a mode of any length."""
    indices = np.linspace(0, axis.size - 1, min(axis.size, _SAMPLED_LABELS)).astype(int).tolist()
    longest = sorted(map(axis.label, indices), key=len)[-5:]
    return math.ceil(max(map(metrics.horizontalAdvance, longest)))


def _round_steps(least: float) -> Iterator[float]:
    first = math.floor(math.log10(least))
    for power, lead in itertools.product(range(first, min(first + 5, 308)), (1, 2, 5)):
        if (step := lead * 10.0**power) >= least:
            yield step


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [step * count for count in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def _power_text(power: int) -> str:
    return f"{10.0**power:g}" if abs(power) <= 3 else "10" + str(power).translate(_SUPERSCRIPTS)


def _step_text(value: float, step: float) -> str:
    if value == 0:
        return "0"
    power = math.floor(math.log10(step) + 1e-9)
    if -5 <= power <= 5:
        return f"{value:{',' if abs(value) >= 10_000 else ''}.{max(0, -power)}f}"
    digits = max(0, math.floor(math.log10(abs(value)) + 1e-9) - power)
    lead, exponent = f"{value:.{digits}e}".split("e")
    return f"{lead}e{int(exponent)}"
