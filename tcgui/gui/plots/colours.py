"""What each colour means. The meanings are the same in every view and in both themes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from tcgui.data.cells import Flags, Floats, Integers
from tcgui.workflow.palette import MISSING as MISSING
from tcgui.workflow.palette import NOT_APPLICABLE as NOT_APPLICABLE
from tcgui.workflow.palette import OBSERVED as OBSERVED
from tcgui.workflow.palette import SERIES as SERIES
from tcgui.workflow.palette import STATUS_COLOURS as STATUS_COLOURS

Pixels: TypeAlias = NDArray[np.uint32]
"""Opaque colours as 0xAARRGGBB."""

HIGHLIGHT = "#e6218c"
"""The selection and dragged regions."""
RING = "#e8590c"
"""Round a tile that is too small to notice."""

_STOPS = {
    # ColorBrewer's red to blue, whose centre is far lighter than the grey of missing cells.
    "diverging": [
        "#2166ac",
        "#4393c3",
        "#92c5de",
        "#d1e5f0",
        "#fbfbfb",
        "#fddbc7",
        "#f4a582",
        "#d6604d",
        "#b2182b",
    ],
    # Partly observed tiles. None can be taken for a missing tile or a full one, also without red or green.
    "share": ["#e0f0ff", "#9ccbf7", "#4f9fe8"],
    # The same where nearly everything is missing, so that dark dots show on the grey.
    "sparse": ["#4a9fd8", "#2b69b3", "#24398c", "#161657", "#08081f"],
}
_STEPS = 256
_SAMPLE = 50_000
_DECADES_FOR_LOGARITHMS = 2.0


def series_colour(number: int) -> str:
    return SERIES[number % len(SERIES)]


def tint(colour: str | QColor, opacity: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


def pixel(colour: str) -> np.uint32:
    return np.uint32(QColor(colour).rgb())


@cache
def ramp(name: str) -> Pixels:
    """A colour map, low to high: `sequential`, or one of `_STOPS`."""
    colours = pg.ColorMap(None, _STOPS[name]) if name in _STOPS else pg.colormap.get("viridis")
    channels = colours.map(np.linspace(0, 1, _STEPS))
    red, green, blue = channels[:, :3].astype(np.uint32).T
    return np.asarray(0xFF000000 | red << 16 | green << 8 | blue, np.uint32)


@dataclass(frozen=True)
class Scale:
    """Numbers to colours. Those beyond the ends take the end's colour, and NaN is missing."""

    low: float
    high: float
    title: str = ""
    ramp: str = "sequential"
    log: bool = False
    """Colours follow the logarithm. `low` must be positive."""

    @classmethod
    def spanning(cls, values: Floats, title: str = "") -> Scale:
        """Covers all but the most extreme values, so that one spike does not flatten the picture."""
        finite = _finite_sample(values)
        log = spans_decades(finite)
        return cls(*_usual_range(finite), f"{title} (log)".strip() if log else title, log=log)

    @classmethod
    def centred(cls, values: Floats, title: str = "") -> Scale:
        """A diverging scale with zero in its middle."""
        reach = max(abs(end) for end in _usual_range(_finite_sample(values)))
        return cls(-reach, reach, title, "diverging")

    def pixels(self, values: Floats, excluded: Flags | None = None) -> Pixels:
        missing = np.isnan(values)
        inside = np.fmin(np.fmax(values, self.low), self.high)
        if self.log:
            shares = np.log(inside / self.low) / np.log(self.high / self.low)
        else:
            shares = (inside - self.low) / (self.high - self.low)
        pixels: Pixels = ramp(self.ramp).take((shares * (_STEPS - 1) + 0.5).astype(np.intp))
        pixels[missing] = pixel(MISSING)
        if excluded is not None:
            pixels[excluded] = pixel(NOT_APPLICABLE)
        return pixels


def spans_decades(values: Floats) -> bool:
    """Whether a linear scale would press most of these values into one end."""
    if len(values) == 0 or not (values > 0).all():
        return False
    low, middle, high = np.log10(np.quantile(values, (0.01, 0.5, 0.99)))
    return bool(high - low > _DECADES_FOR_LOGARITHMS and high - middle > 1)


def _finite_sample(values: Floats) -> Floats:
    flat = np.ravel(values)
    if len(flat) > _SAMPLE:
        flat = flat[np.random.default_rng(0).integers(len(flat), size=_SAMPLE)]
    return flat[np.isfinite(flat)]


def _usual_range(flat: Floats) -> tuple[float, float]:
    if len(flat) == 0:
        return 0.0, 1.0
    for low, high in (np.quantile(flat, (0.005, 0.995), method="nearest"), (flat.min(), flat.max())):
        if low < high:
            return float(low), float(high)
    margin = abs(float(flat[0])) / 2 or 1.0
    return float(flat[0]) - margin, float(flat[0]) + margin


def category_pixels(codes: Integers, colours: Sequence[str]) -> Pixels:
    """The colour of each code, which is a position in `colours`."""
    return np.array([pixel(colour) for colour in colours], np.uint32)[codes]
