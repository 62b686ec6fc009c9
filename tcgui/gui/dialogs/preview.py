"""A small map of a tensor's holes, which shows what an edit or a reading option would give."""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from tcgui.data.cells import shape_text
from tcgui.data.observations import Observations
from tcgui.diagnostics.applicable import applicable_count
from tcgui.gui.plots.colours import Scale
from tcgui.gui.plots.heatmap import Heatmap
from tcgui.gui.plots.key import MISSING_SWATCH
from tcgui.gui.plots.ruler import Ruler
from tcgui.gui.plots.slicing import index_text
from tcgui.gui.plots.tiles import Picture, Tiles
from tcgui.gui.widgets import column, label, share_text

_SHARES = Scale(0, 1, "share observed", "share")


class TensorPreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.summary = label(role="heading")
        self.map = Heatmap("", "Where the observations lie, with the other modes pooled.")
        self.map.setAccessibleName("Preview")
        self.map.setMinimumHeight(190)
        self.setLayout(column(self.summary, self.map))

    def wait(self, text: str) -> None:
        self.summary.setText(text)

    def empty(self, text: str) -> None:
        self.summary.setText(text)
        self.map.clear()

    def show_tensor(
        self, observations: Observations, lead: str, modes: tuple[int, int] | None = None
    ) -> None:
        share = share_text(len(observations) / max(1, applicable_count(observations)))
        self.summary.setText(f"{lead}: {shape_text(observations.shape)}, {share} observed")
        rows, columns = modes or _longest_modes(observations)
        axes = observations.axes
        self.map.set_key(_SHARES, MISSING_SWATCH)
        self.map.set_map(
            Ruler.of(axes[rows]),
            Ruler.of(axes[columns]),
            partial(_picture, observations, rows, columns),
            lambda row, column: f"{index_text(axes[rows], row)}, {index_text(axes[columns], column)}",
        )


def _longest_modes(observations: Observations) -> tuple[int, int]:
    rows, columns = sorted(np.argsort(np.negative(observations.shape), kind="stable")[:2].tolist())
    return rows, columns


def _picture(observations: Observations, rows: int, columns: int, tiles: Tiles) -> Picture:
    edges = tiles.row_edges, tiles.column_edges
    counts = np.histogram2d(*observations.indices[:, (rows, columns)].T, [each - 0.5 for each in edges])[0]
    pooled = observations.size // (observations.shape[rows] * observations.shape[columns])
    shares = counts / (np.outer(*map(np.diff, edges)) * float(pooled))
    return Picture(_SHARES.pixels(np.where(counts > 0, shares, np.nan)))
