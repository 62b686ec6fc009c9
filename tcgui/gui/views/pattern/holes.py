"""The holes by kind, and the lengths of the gaps."""

from __future__ import annotations

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QGridLayout, QWidget

from tcgui.data.axis import Axis
from tcgui.data.observations import Observations
from tcgui.diagnostics.pattern.holes import Gaps, Holes
from tcgui.gui.plots.colours import SERIES
from tcgui.gui.plots.plot import Plot
from tcgui.gui.plots.ruler import Ruler
from tcgui.gui.widgets import column, label, row
from tcgui.wording import number_text, share_text

_KINDS = {
    "Scattered": "Single cells, and runs that chance explains. These are the easiest to fill.",
    "Gaps": "Runs of holes along one mode. The deeper in a gap, the less certain the fill.",
    "Fibres": "Whole series, or pairs of indices, never observed. Only the model can speak for them.",
    "Slices": "Indices with no observation at all. The data cannot determine them.",
}
_MOST_BARS = 60


class HolesPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        names = Axis("", len(_KINDS), np.array(list(_KINDS)))
        self.kinds = Plot(
            "Holes by kind", " ".join(map(": ".join, _KINDS.items())), "% of holes", Ruler(axis=names)
        )
        self.kinds.box.invertY()
        self.kinds.box.setMouseEnabled(False, False)
        self.gaps = Plot("Lengths of the gaps", "How many runs of holes there are of each length.")
        self.gaps.box.setMouseEnabled(True, False)
        self.counts = {name: (label(wrap=False), label(wrap=False)) for name in _KINDS}
        table = QGridLayout()
        table.setHorizontalSpacing(16)
        table.setColumnStretch(3, 1)
        for line, (name, sentence) in enumerate(_KINDS.items()):
            cells = label(name, "heading", wrap=False), *self.counts[name], label(sentence, "muted")
            for place, cell in enumerate(cells):
                table.addWidget(cell, line, place)
        layout = column(row(self.kinds, self.gaps), table)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def show_holes(self, observations: Observations, holes: Holes | None) -> None:
        self.kinds.clear()
        self.gaps.clear()
        if holes is None:
            for plot in (self.kinds, self.gaps):
                plot.set_message("Sorting the holes…")
            for cell in sum(self.counts.values(), ()):
                cell.clear()
            return
        counts = holes.scattered, holes.in_gaps, holes.in_fibres, holes.in_slices
        shares = np.array([count / max(holes.total, 1) for count in counts])
        for (cells, percent), count, share in zip(self.counts.values(), counts, shares, strict=True):
            cells.setText(f"{number_text(count, 3 if count >= 1e10 else 4)} cell{'s' * (count != 1)}")
            percent.setText(share_text(share))
        bars = pg.BarGraphItem(
            x0=0, y=range(len(counts)), width=100 * shares, height=0.6, pen=pg.mkPen(None), brush=SERIES[0]
        )
        self.kinds.add(bars)
        self.kinds.set_home((0, 100), (-0.5, len(counts) - 0.5))
        self.kinds.set_message("" if holes.total else "No holes")
        self._show_gaps(observations, holes.gaps)

    def _show_gaps(self, observations: Observations, gaps: Gaps | None) -> None:
        along = "" if gaps is None else f" along {observations.axes[gaps.mode].name}"
        self.gaps.set_rulers(Ruler(f"length{along}", whole=True), Ruler("gaps", whole=True))
        if gaps is None:
            self.gaps.set_message("No gaps were found")
            self.gaps.set_home((0, 10), (0, 1))
            return
        longest = int(gaps.lengths[-1])
        width = -(-longest // _MOST_BARS)
        heights = np.bincount((gaps.lengths - 1) // width, gaps.counts)
        bins = np.flatnonzero(heights)
        middles = bins * width + (width + 1) / 2
        # The outline keeps a single gap visible beside thousands.
        self.gaps.add(
            pg.BarGraphItem(
                x=middles,
                height=heights[bins],
                width=0.8 * width,
                pen=pg.mkPen(SERIES[0], width=2),
                brush=SERIES[0],
            )
        )
        self.gaps.set_home((0, middles[-1] + width), (0, 1.05 * heights.max()))
