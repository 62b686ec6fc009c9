"""A map of the observations, with a bar for the coverage of each row and column."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from tcgui.data.axis import index_text
from tcgui.data.cells import Floats, Integers
from tcgui.data.observations import Observations
from tcgui.gui.maps.census import Census
from tcgui.gui.maps.heatmap import Heatmap
from tcgui.gui.maps.shading import Counted, Shading
from tcgui.gui.maps.slicing import Slicing, first_modes
from tcgui.gui.maps.survey import Survey
from tcgui.gui.maps.tiles import RING_RADIUS, Tiles, as_image, ring_centres, tile_at_pixels
from tcgui.gui.plots.colours import MISSING, NOT_APPLICABLE, OBSERVED, Pixels, pixel
from tcgui.gui.plots.frame import Range, faded
from tcgui.gui.worker import Background
from tcgui.wording import number_text, share_text

_HELP = (
    "Where the observations lie. Each bar beside the map is the observed share of that index's whole slice. "
    "Scroll to zoom, and double-click to see everything. Right-click to copy or save the figure."
)
_GAP = 5
_ROW_BARS = 52
_COLUMN_BARS = 30
_SOME_INDICES = "#86a9d4"


@dataclass(frozen=True, eq=False, kw_only=True)
class _WithBars(Counted):
    shading: Shading
    bars: tuple[Floats, Floats]
    """For the rows of tiles and then the columns: their least and greatest coverage."""


def _with_bars(shading: Shading, tiles: Tiles) -> _WithBars:
    picture, bars = shading.picture(tiles), []
    for mode, edges in zip((shading.slicing.rows, shading.slicing.columns), tiles.edges, strict=True):
        shares = shading.survey.coverage[mode][: edges[-1]]
        bars.append(np.array([end.reduceat(shares, edges[:-1]) for end in (np.fmin, np.fmax)]))
    counted = {field.name: getattr(picture, field.name) for field in fields(picture)}
    return _WithBars(**counted, shading=shading, bars=(bars[0], bars[1]))


class MaskMap(Heatmap):
    located = Signal(object)
    """The lone hole or observation whose ring the user clicked, as a cell of the tensor."""

    def __init__(self) -> None:
        super().__init__("", _HELP)
        self.setAccessibleName("Map of the observations")
        self.frame.reserved = QMarginsF(0, _COLUMN_BARS + _GAP, _ROW_BARS + _GAP, 0)
        self._surveying, self._locating = Background(self), Background(self)

    def show_observations(
        self, observations: Observations, rows: int | None = None, columns: int | None = None
    ) -> None:
        """Show two modes, with the others pooled."""
        modes = first_modes(observations.axes) if rows is None or columns is None else (rows, columns)
        slicing = Slicing(*modes, (None,) * observations.ndim)
        self._surveying.run(
            partial(Survey.of, Census(observations)),
            lambda survey: self.show_shading(Shading(survey, slicing)),
        )

    def show_shading(self, shading: Shading) -> None:
        survey, slicing = shading.survey, shading.slicing
        rulers = survey.ruler(slicing.rows), survey.ruler(slicing.columns)
        self.set_map(*rulers, partial(_with_bars, shading), self._describe_tile)

    def clear(self) -> None:
        self._surveying.cancel()
        self._locating.cancel()
        super().clear()

    def text_at(self, pixel: QPointF) -> str:
        if (picture := self._picture) is None:
            return ""
        survey, slicing = picture.shading.survey, picture.shading.slicing
        sides = (slicing.rows, slicing.columns), self.position_at(pixel), self._bar_areas
        for mode, position, area in zip(*sides, strict=True):
            if area.contains(pixel):
                share, index = survey.coverage[mode][position], survey.ruler(mode).index(position)
                count = survey.observations.counts[mode][index]
                text = "not applicable" if np.isnan(share) else f"{count:,} observed ({share_text(share)})"
                return f"{index_text(survey.observations.axes[mode], index)}\n{text}"
        return super().text_at(pixel)

    def click(self, pixel: QPointF) -> None:
        super().click(pixel)
        if self.drawn is None or (picture := self._picture) is None:
            return
        tiles = self.drawn[0]
        rings = ring_centres(tiles, picture, *self.ranges, self.frame.area)
        distances = {tile: QLineF(centre, pixel).length() for tile, centre in rings.items()}
        if distances and distances[nearest := min(distances, key=distances.__getitem__)] <= RING_RADIUS + 2:
            self._locating.run(
                partial(picture.shading.lone_cell, tiles, nearest, picture.lone_holes), self.located.emit
            )

    def paint_under(self, painter: QPainter) -> None:
        super().paint_under(painter)
        if self.drawn is None or (picture := self._picture) is None:
            return
        slicing, ratio = picture.shading.slicing, painter.device().devicePixelRatio()
        x_range, y_range = self.ranges
        (beside, above), survey = self._bar_areas, picture.shading.survey
        ends = [survey.bar_ends[mode] for mode in (slicing.rows, slicing.columns)]
        for side, (area, span) in enumerate(((beside, y_range), (above, x_range))):
            size = (area.size() * ratio).toSize()
            along, depth = (size.width(), size.height()) if side else (size.height(), size.width())
            bars = _bar_pixels(self.drawn[0].edges[side], picture.bars[side] / ends[side], span, along, depth)
            painter.drawImage(area, as_image(bars.T[::-1] if side else bars))
        painter.setFont(self.frame.small_font)
        painter.setPen(faded(0.65))
        align, line = Qt.AlignmentFlag, painter.fontMetrics().height()
        most = [survey.most_observed[mode] for mode in (slicing.rows, slicing.columns)]
        texts = ["100%" if end == 1 else f"{count:,}" for end, count in zip(ends, most, strict=True)]
        corner = QRectF(beside.left(), above.top() - line / 3, _ROW_BARS + 12, above.height() + line / 3 + 2)
        painter.drawText(corner, align.AlignLeft | align.AlignTop, texts[1])
        painter.drawText(corner, align.AlignLeft | align.AlignBottom, "observed")
        below = QRectF(beside.left() - 20, beside.bottom() + 5, _ROW_BARS + 24, line)
        painter.drawText(below, align.AlignRight, texts[0])

    @property
    def _picture(self) -> _WithBars | None:
        return self.drawn[1] if self.drawn is not None and isinstance(self.drawn[1], _WithBars) else None

    @property
    def _bar_areas(self) -> tuple[QRectF, QRectF]:
        area = self.frame.area
        return (
            QRectF(area.right() + _GAP, area.top(), _ROW_BARS, area.height()),
            QRectF(area.left(), area.top() - _GAP - _COLUMN_BARS, area.width(), _COLUMN_BARS),
        )

    def _describe_tile(self, row: int, column: int) -> str:
        if self.drawn is None or (picture := self._picture) is None:
            return ""
        places, tile = [], []
        for ruler, index, edges in zip(
            (self.frame.y, self.frame.x), (row, column), self.drawn[0].edges, strict=True
        ):
            assert ruler.axis is not None
            number = int(np.searchsorted(edges, ruler.position(index), side="right")) - 1
            if not 0 <= number < len(edges) - 1:
                return ""
            first, last = ruler.index(int(edges[number])), ruler.index(int(edges[number + 1]) - 1)
            count = int(edges[number + 1] - edges[number])
            rest = f" to {ruler.axis.label(last)}" if ruler.order is None else f" and {count - 1:,} more"
            places.append(index_text(ruler.axis, first) + rest * (count > 1))
            tile.append(number)
        at = tile[0], tile[1]
        observed, applicable = picture.observed[at], picture.applicable[at]
        value = np.nan if picture.means is None else picture.means[at]
        if applicable <= 1:
            facts = ["observed" if observed else "missing" if applicable else "not applicable"]
        else:
            facts = [
                f"{observed:,} of {number_text(applicable)} observed ({share_text(observed / applicable)})"
            ]
        if not np.isnan(value):
            facts.append(f"{'mean ' * (int(observed) > 1)}{number_text(value, 6)}")
        return f"{', '.join(places)}\n{', '.join(facts)}"


def _bar_pixels(edges: Integers, shares: Floats, span: Range, along: int, depth: int) -> Pixels:
    """Bars that grow along the second axis. Where indices share a bar, it is dark as far as all reach."""
    # Any observation shows, and so does any hole.
    lengths = np.where(
        (shares > 0) & (shares < 1), (shares * depth).round().clip(1, depth - 1), shares * depth
    )
    reach = np.arange(depth) < lengths[..., None]
    bars = np.where(reach[0], pixel(OBSERVED), np.where(reach[1], pixel(_SOME_INDICES), pixel(MISSING)))
    bars[np.isnan(shares[0])] = pixel(NOT_APPLICABLE)
    tiles = tile_at_pixels(edges, *span, along)
    paper = faded(0).rgb()
    pixels = np.pad(bars, ((1, 1), (0, 0)), constant_values=paper)[tiles]
    if along >= 6 * len(bars):
        pixels[np.flatnonzero(np.diff(tiles))] = paper
    return np.asarray(pixels, np.uint32)
