"""A map of cells of any size, which asks only for what is on screen."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QImage, QPainter

from tcgui.gui.maps.grid import Grid
from tcgui.gui.maps.tiles import Picture, Tiles, paint_rings, rasterise, tile_edges
from tcgui.gui.plots.frame import faded
from tcgui.gui.plots.key import Key
from tcgui.gui.plots.ruler import Ruler
from tcgui.gui.worker import Background


class Heatmap(Grid):
    """Tiles are in positions; all else is in the modes' indices."""

    def __init__(self, title: str, help_text: str) -> None:
        self.drawn: tuple[Tiles, Picture] | None = None
        self._source: Callable[[Tiles], Picture] | None = None
        self._asked: object = None
        self._raster: tuple[object, QImage] | None = None
        super().__init__(title, help_text)
        self._background = Background(self)

    def set_map(
        self,
        rows: Ruler,
        columns: Ruler,
        source: Callable[[Tiles], Picture],
        describe: Callable[[int, int], str],
    ) -> None:
        """Show what `source` gives. It runs off the GUI thread, so it must touch no widget.

        `describe` words the cell under the pointer. The zoom stays if the modes are the same.
        """
        assert rows.axis is not None and columns.axis is not None
        shape = rows.axis.size, columns.axis.size
        same = (shape, rows.title, columns.title) == (self.shape, self.frame.y.title, self.frame.x.title)
        self._source, self.shape = None, shape
        self.box.invertY(not rows.runs_up)
        self.set_rulers(columns, rows)
        if not same:
            self._background.cancel()
            self.drawn = self.marked = None
            self.box.setLimits(xMin=-0.5, xMax=shape[1] - 0.5, yMin=-0.5, yMax=shape[0] - 0.5)
            self.show_all()
        self._source, self._describe, self._asked = source, describe, None
        self.readout.hide()
        self.arrange()

    def clear(self) -> None:
        self._background.cancel()
        self._source = self._describe = self.drawn = self.marked = self._raster = None
        super().clear()

    def arrange(self) -> None:
        super().arrange()
        # A picture under way is let finish, or none would arrive for as long as the user drags.
        if self._source is None or self._arranging or self._background.busy:
            return
        (left, right), (top, bottom) = self.box.viewRange()
        area = self.frame.area
        edges = (
            tile_edges(top, bottom, self.shape[0], area.height()),
            tile_edges(left, right, self.shape[1], area.width()),
        )
        asked = [(each[0], each[-1], len(each)) for each in edges]
        if asked != self._asked:
            self._asked, tiles = asked, Tiles(*edges)
            self._background.run(partial(self._source, tiles), partial(self._deliver, tiles))

    def paint_under(self, painter: QPainter) -> None:
        if self.drawn is None:
            return
        ratio = painter.device().devicePixelRatio()
        wanted = *self.drawn, *self.ranges, (self.frame.area.size() * ratio).toSize(), round(ratio)
        # The read-out follows the pointer, and each of its moves repaints the map.
        if self._raster is None or self._raster[0] != (wanted, faded(0)):
            self._raster = (wanted, faded(0)), rasterise(*wanted)
        painter.drawImage(self.frame.area, self._raster[1])

    def paint_over(self, painter: QPainter) -> None:
        if self.drawn is not None:
            paint_rings(painter, *self.drawn, *self.ranges, self.frame.area)
        super().paint_over(painter)

    def _deliver(self, tiles: Tiles, picture: Picture) -> None:
        self.drawn = tiles, picture
        self.set_message(picture.message)
        if picture.key is not None:
            self.frame.key = Key(picture.key)
        self.arrange()
