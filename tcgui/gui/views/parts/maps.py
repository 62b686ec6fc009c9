"""Maps of one slice side by side, which zoom together and share the selection."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QWidget

from tcgui.data.axis import Axis
from tcgui.data.cells import Indices
from tcgui.data.observations import Observations
from tcgui.gui.document import Document
from tcgui.gui.maps.census import Section
from tcgui.gui.maps.heatmap import Heatmap
from tcgui.gui.maps.slicing import Slicing
from tcgui.gui.maps.tiles import Picture, Tiles
from tcgui.gui.plots.ruler import Ruler, widest_label
from tcgui.gui.widgets import row
from tcgui.progress import check_cancelled

_CELLS_SEARCHED_AN_ENTRY = 8
_LABELS_SHARE = 0.2


def shown_cells(section: Section, tiles: Tiles) -> Indices:
    """One cell for each tile, row by row: a hole if it has one, so that zooming out hides no fill."""
    slicing = section.slicing
    cells = slicing.cells(tiles.rows, tiles.columns)
    (top, bottom), (left, right) = (edges[[0, -1]].tolist() for edges in tiles.edges)
    area = (bottom - top) * (right - left)
    # In a sparse slice nearly every middle cell is a hole already.
    if area == len(cells) or area > _CELLS_SEARCHED_AN_ENTRY * len(section.observed.rows):
        return cells
    rows, columns = section.observed.rows, section.observed.columns
    inside = (rows >= top) & (rows < bottom) & (columns >= left) & (columns < right)
    unobserved = np.ones((bottom - top, right - left), np.bool_)
    unobserved[rows[inside] - top, columns[inside] - left] = False
    across = np.repeat(np.arange(tiles.shape[1]), np.diff(tiles.column_edges))
    for number, (first, end) in enumerate(zip(tiles.row_edges[:-1], tiles.row_edges[1:], strict=True)):
        check_cancelled()
        band = unobserved[first - top : end - top]
        holed = np.flatnonzero(band.any(axis=0))
        places = number * tiles.shape[1] + across[holed]
        cells[places, slicing.rows] = first + band.argmax(axis=0)[holed]
        cells[places, slicing.columns] = left + holed
    return cells


class _Unlabelled(Axis):
    """It keeps its labels, which decide whether a map runs up or down, but shows none."""

    def label(self, index: int) -> str:
        return ""


class LinkedMaps(QWidget):
    def __init__(self, document: Document, maps: Sequence[Heatmap]) -> None:
        super().__init__()
        self._document, self._maps = document, maps
        self._shown: tuple[Observations, Slicing] | None = None
        self._layout = row(*maps)
        self.setLayout(self._layout)
        for first, second in combinations(maps, 2):
            first.link(second)
        for each in maps:
            each.picked.connect(self._pick)

    def show_slice(
        self,
        observations: Observations,
        slicing: Slicing,
        sources: Sequence[Callable[[Tiles], Picture]],
        describe: Callable[[int, int], str],
    ) -> None:
        """There is a source for each map. Where room is short, only the first has long row labels."""
        self._shown = observations, slicing
        axis = observations.axes[slicing.rows]
        rows, columns = Ruler.of(axis), Ruler.of(observations.axes[slicing.columns])
        labels = min(round(widest_label(axis, QFontMetricsF(self._maps[0].frame.small_font))), 110)
        crowded = labels > _LABELS_SHARE * self.width() / len(self._maps)
        width = (self.width() - labels) // len(self._maps)
        for number, (each, source) in enumerate(zip(self._maps, sources, strict=True)):
            bare = crowded and number > 0
            each.set_map(
                Ruler(axis=_Unlabelled(axis.name, axis.size, axis.labels, attributes=axis.attributes))
                if bare
                else rows,
                columns,
                source,
                describe,
            )
            each.frame.shared_y = rows if bare else None
            self._layout.setStretch(number, width + (0 if bare else labels))

    def follow_selection(self) -> None:
        if self._shown is not None:
            observations, slicing = self._shown
            for each in self._maps:
                each.mark(slicing.place(self._document.selection_in(observations)))

    def _pick(self, row: int, column: int) -> None:
        if self._shown is not None:
            observations, slicing = self._shown
            self._document.select(slicing.cell(row, column), observations)
