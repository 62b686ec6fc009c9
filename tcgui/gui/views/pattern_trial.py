"""How the fills did on a region that was hidden for Test me."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame

from tcgui.gui.plots.colours import RING, SERIES
from tcgui.gui.plots.key import Swatch
from tcgui.gui.plots.plot import Plot
from tcgui.gui.widgets import STRETCH, button, column, explain, label, row

if TYPE_CHECKING:
    from tcgui.workflow.trial import Trial

_MOST_POINTS = 2000


class TrialPanel(QFrame):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__(accessibleName="Result of Test me")
        self.verdict = label()
        self.plot = Plot(
            "Refilled against measured",
            "Each dot is a hidden cell. Perfect fills would lie on the diagonal.",
            "measured",
            "refilled",
        )
        self.dismiss = explain(button("Close", self.closed.emit, "link"), "Close", "Put this test away.")
        self.setLayout(
            column(row(label("Test me", "heading"), STRETCH, self.dismiss), self.verdict, self.plot)
        )
        self.setFixedWidth(16 * self.fontMetrics().height())

    def show_trial(self, trial: Trial) -> None:
        self.verdict.setText(trial.description)
        filled = np.flatnonzero(~np.isnan(trial.refilled.values))
        some = filled[:: -(-len(filled) // _MOST_POINTS) or 1]
        measured, refilled = trial.measured[some], trial.refilled.values[some]
        outside = (measured < trial.refilled.lower[some]) | (measured > trial.refilled.upper[some])
        self.plot.clear()
        self.plot.set_message("" if len(some) else "Nothing could be refilled")
        diagonal = pg.InfiniteLine(angle=45, pen=pg.mkPen(self.plot.ink, style=Qt.PenStyle.DashLine))
        self.plot.add(diagonal, in_range=False)
        for which, colour in ((~outside, SERIES[0]), (outside, RING)):
            self.plot.add(
                pg.ScatterPlotItem(measured[which], refilled[which], size=4, pen=None, brush=colour)
            )
        if trial.coverage is not None:
            self.plot.set_key(Swatch("inside its interval", SERIES[0], "dot"), Swatch("outside", RING, "dot"))
        self.plot.show_all()
