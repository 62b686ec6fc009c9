"""The part of a map that is on screen, cut into tiles no smaller than can be seen."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from tcgui.data.cells import Flags, Integers
from tcgui.gui.plots.colours import RING, Pixels, Scale
from tcgui.gui.plots.frame import Range, faded
from tcgui.gui.plots.key import Swatch

_TILE_PIXELS = 1.5
"""The least width of a tile of several cells. A single cell needs one pixel."""
RING_RADIUS = 7
_HATCH_PIXELS = 4
_MOST_RINGS = 12
_FEWEST_TILES_TO_RING = 100


@dataclass(frozen=True, eq=False)
class Tiles:
    """Tile (i, j) holds the rows from `row_edges[i]` up to `row_edges[i + 1]`, and columns likewise."""

    row_edges: Integers
    column_edges: Integers

    @classmethod
    def covering(cls, shape: tuple[int, int], height: float, width: float) -> Tiles:
        return cls(
            tile_edges(-0.5, shape[0] - 0.5, shape[0], height),
            tile_edges(-0.5, shape[1] - 0.5, shape[1], width),
        )

    @property
    def edges(self) -> tuple[Integers, Integers]:
        return self.row_edges, self.column_edges

    @property
    def steps(self) -> tuple[int, int]:
        """The rows and columns in a tile. Only the last tiles of a mode can have more."""
        return int(self.row_edges[1] - self.row_edges[0]), int(self.column_edges[1] - self.column_edges[0])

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

    def lone(self, flags: Flags) -> Flags | None:
        """The flags, if they mark a few tiles that are too small to notice."""
        small = max(self.shape) >= _FEWEST_TILES_TO_RING or max(self.steps) > 1
        few = 0 < np.count_nonzero(flags) <= min(_MOST_RINGS, flags.size // 20)
        return flags if small and few else None


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Pixels
    """One colour a tile."""
    message: str = ""
    ringed: Flags | None = None
    """A few tiles that are too small to notice without a ring round them."""
    hatched: Flags | None = None
    """Tiles to set apart without changing their colour, such as filled cells."""
    key: tuple[Swatch | Scale, ...] | None = None
    """Replaces the plot's key, if that is known only with the picture."""


def tile_edges(low: float, high: float, size: int, pixels: float) -> Integers:
    """The edges along one direction, where cell i reaches from i - 0.5 to i + 0.5.

    They lie at multiples of a power of two, so that the picture keeps still while the user pans.
    """
    first = min(max(0, math.floor(low + 0.5 + 1e-6)), size - 1)
    end = max(first + 1, min(size, math.ceil(high + 0.5 - 1e-6)))
    crowding = (end - first) / max(pixels, 1)
    step = 1 if crowding <= 1 else 1 << math.ceil(math.log2(crowding * _TILE_PIXELS))
    # Cells left over at the end join the last tile, since one of their own could be too thin to see.
    whole = max(1, size // step)
    edges = step * np.arange(min(first // step, whole - 1), min(-(-end // step), whole) + 1)
    if edges[-1] == whole * step:
        edges[-1] = size
    return edges


def rasterise(tiles: Tiles, picture: Picture, x: Range, y: Range, size: QSize, ratio: int) -> QImage:
    """Gives each device pixel its tile's colour. Qt's own scaling would drop or blur thin tiles."""
    rows = tile_at_pixels(tiles.row_edges, *y, size.height())
    columns = tile_at_pixels(tiles.column_edges, *x, size.width())
    pixels = np.pad(picture.pixels, 1, constant_values=faded(0).rgb()).take(columns, 1).take(rows, 0)
    if picture.hatched is not None:
        hatched = np.pad(picture.hatched, 1).take(columns, 1).take(rows, 0)
        down, across = (np.arange(len(each)) // ratio % _HATCH_PIXELS for each in (rows, columns))
        hatched &= down[:, None] == _HATCH_PIXELS - 1 - across
        # Half way to black on light colours, judged by their green, and to white on dark ones.
        under = pixels[hatched]
        pixels[hatched] = (under >> 1 & 0x7F7F7F) | np.where(under & 0xFF00 > 0xA000, 0xFF000000, 0xFF808080)
    return as_image(pixels)


def as_image(pixels: Pixels) -> QImage:
    height, width = pixels.shape
    return QImage(np.ascontiguousarray(pixels).data, width, height, QImage.Format.Format_RGB32).copy()


def ring_centres(
    tiles: Tiles, picture: Picture, x: Range, y: Range, area: QRectF
) -> dict[tuple[int, int], QPointF]:
    """The pixel at the middle of each ringed tile."""
    ringed = [] if picture.ringed is None else np.argwhere(picture.ringed).tolist()
    rows, columns = ((edges[:-1] + edges[1:] - 1) / 2 for edges in tiles.edges)
    return {(row, column): pixel_in(area, x, y, rows[row], columns[column]) for row, column in ringed}


def paint_rings(painter: QPainter, tiles: Tiles, picture: Picture, x: Range, y: Range, area: QRectF) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for centre in filter(
        area.adjusted(-2, -2, 2, 2).contains, ring_centres(tiles, picture, x, y, area).values()
    ):
        for colour, width in (("white", 3.5), (RING, 2)):
            painter.setPen(QPen(QColor(colour), width))
            painter.drawEllipse(centre, RING_RADIUS, RING_RADIUS)


def pixel_in(area: QRectF, x: Range, y: Range, row: float, column: float) -> QPointF:
    """Where a position lies in an area whose left and right are at `x`, and its top and bottom at `y`."""
    across, down = (column - x[0]) / (x[1] - x[0]), (row - y[0]) / (y[1] - y[0])
    return area.topLeft() + QPointF(across * area.width(), down * area.height())


def tile_at_pixels(edges: Integers, low: float, high: float, pixels: int) -> Integers:
    """For each pixel from `low` to `high`, one more than the number of its tile; 0 before the first."""
    positions = low + 0.5 + (np.arange(pixels) + 0.5) * (high - low) / pixels
    return np.searchsorted(edges, positions, side="right")
