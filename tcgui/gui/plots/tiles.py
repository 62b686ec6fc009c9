"""The part of a map that is on screen, cut into tiles no smaller than can be seen."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from tcgui.data.cells import Flags, Integers
from tcgui.gui.plots.colours import Pixels
from tcgui.gui.plots.frame import Range, faded

_TILE_PIXELS = 2
_HATCH_PIXELS = 4


@dataclass(frozen=True, eq=False)
class Tiles:
    """Tile (i, j) holds the rows from `row_edges[i]` up to `row_edges[i + 1]`, and columns likewise."""

    row_edges: Integers
    column_edges: Integers

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.row_edges) - 1, len(self.column_edges) - 1

    @property
    def rows(self) -> Integers:
        """The middle row of each tile: every visible row, unless there are more than pixels."""
        return (self.row_edges[:-1] + self.row_edges[1:]) // 2

    @property
    def columns(self) -> Integers:
        return (self.column_edges[:-1] + self.column_edges[1:]) // 2


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Pixels
    """One colour a tile."""
    message: str = ""
    ringed: Flags | None = None
    """A few tiles that are too small to notice without a ring round them."""
    hatched: Flags | None = None
    """Tiles to set apart without changing their colour, such as filled cells."""


def tile_edges(low: float, high: float, size: int, pixels: float) -> Integers:
    """The edges along one direction, where cell i reaches from i - 0.5 to i + 0.5."""
    first = min(max(0, math.floor(low + 0.5 + 1e-6)), size - 1)
    count = max(1, min(size, math.ceil(high + 0.5 - 1e-6)) - first)
    tiles = min(count, max(1, int(pixels // _TILE_PIXELS)))
    return first + np.arange(tiles + 1) * count // tiles


def rasterise(tiles: Tiles, picture: Picture, x: Range, y: Range, size: QSize, ratio: int) -> QImage:
    """Gives each device pixel its tile's colour. Qt's own scaling would drop or blur thin tiles."""
    rows = _tile_at_pixels(tiles.row_edges, *y, size.height())
    columns = _tile_at_pixels(tiles.column_edges, *x, size.width())
    pixels = np.pad(picture.pixels, 1, constant_values=faded(0).rgb()).take(columns, 1).take(rows, 0)
    if picture.hatched is not None:
        hatched = np.pad(picture.hatched, 1).take(columns, 1).take(rows, 0)
        down, across = (np.arange(len(each)) // ratio % _HATCH_PIXELS for each in (rows, columns))
        hatched &= down[:, None] == _HATCH_PIXELS - 1 - across
        # Half way to black on light colours, judged by their green, and to white on dark ones.
        under = pixels[hatched]
        pixels[hatched] = (under >> 1 & 0x7F7F7F) | np.where(under & 0xFF00 > 0xA000, 0xFF000000, 0xFF808080)
    return QImage(pixels.data, size.width(), size.height(), QImage.Format.Format_RGB32).copy()


def _tile_at_pixels(edges: Integers, low: float, high: float, pixels: int) -> Integers:
    """For each pixel from `low` to `high`, one more than the number of its tile; 0 before the first."""
    positions = low + 0.5 + (np.arange(pixels) + 0.5) * (high - low) / pixels
    return np.searchsorted(edges, positions, side="right")
