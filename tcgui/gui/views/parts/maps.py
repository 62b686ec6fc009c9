"""Maps of one slice side by side, which zoom together and share the selection."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from PySide6.QtWidgets import QWidget

from tcgui.data.cells import Indices
from tcgui.data.observations import Observations
from tcgui.gui.document import Document
from tcgui.gui.plots.census import Section
from tcgui.gui.plots.heatmap import Heatmap
from tcgui.gui.plots.ruler import Ruler
from tcgui.gui.plots.slicing import Slicing
from tcgui.gui.plots.tiles import Tiles
from tcgui.gui.widgets import row
from tcgui.progress import check_cancelled

_CELLS_SEARCHED_AN_ENTRY = 8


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


class LinkedMaps(QWidget):
    def __init__(self, document: Document, maps: Sequence[Heatmap]) -> None:
        super().__init__()
        self._document, self._maps = document, maps
        self._shown: tuple[Observations, Slicing] | None = None
        self.setLayout(row(*maps))
        for first, second in combinations(maps, 2):
            first.link(second)
        for each in maps:
            each.picked.connect(self._pick)

    def rulers(self, observations: Observations, slicing: Slicing) -> tuple[Ruler, Ruler]:
        """Begin to show a slice. These are its rows and columns."""
        self._shown = observations, slicing
        return Ruler.of(observations.axes[slicing.rows]), Ruler.of(observations.axes[slicing.columns])

    def follow_selection(self) -> None:
        if self._shown is not None:
            observations, slicing = self._shown
            for each in self._maps:
                each.mark(slicing.place(self._document.selection_in(observations)))

    def _pick(self, row: int, column: int) -> None:
        if self._shown is not None:
            observations, slicing = self._shown
            self._document.select(slicing.cell(row, column), observations)
