"""The objective and the residual of a fit, sweep by sweep."""

from __future__ import annotations

import numpy as np
from PySide6.QtGui import QColor

from tcgui.completion.records import Fit
from tcgui.data.cells import Floats
from tcgui.gui.plots.chart import Chart
from tcgui.gui.plots.colours import series_colour
from tcgui.gui.plots.frame import faded
from tcgui.gui.plots.key import Swatch
from tcgui.gui.plots.ruler import Ruler

OBJECTIVE, DATA, PENALTY = series_colour(0), series_colour(1), series_colour(2)
_MOST_POINTS = 200
_MOST_OTHER_STARTS = 8
_SWEEPS = Ruler("sweep", whole=True)


class ObjectiveChart(Chart):
    def __init__(self) -> None:
        sentence = "What the fit lowers: the misfit to the observed cells (data) plus the ridge's penalty."
        super().__init__("Objective by sweep", sentence)

    def show_fit(self, fit: Fit) -> None:
        trace = fit.traces[fit.best]
        self.begin(_SWEEPS, Ruler("objective", log=True))
        terms = [("total", trace.objective, OBJECTIVE, 4.0), ("data", trace.data_term, DATA, 2.0)]
        if trace.penalty_term.any():
            terms.append(("penalty", trace.penalty_term, PENALTY, 2.0))
        for _, values, colour, width in terms:
            _curve(self, values, colour, width)
        self.set_key(*(Swatch(name, colour, "line") for name, _, colour, _ in terms))
        _say_if_exact(self, trace.objective)


class ResidualChart(Chart):
    def __init__(self) -> None:
        sentence = (
            "The root-mean-square error on the observed cells, in the units that were fitted. "
            "Starts that end at different levels have found different solutions."
        )
        super().__init__("Residual by sweep", sentence)

    def show_fit(self, fit: Fit) -> None:
        self.begin(_SWEEPS, Ruler("RMSE as fitted", log=True))
        others = [trace for number, trace in enumerate(fit.traces) if number != fit.best]
        for trace in others[-_MOST_OTHER_STARTS:]:
            _curve(self, trace.rmse, faded(0.4), 1.2)
        _curve(self, fit.traces[fit.best].rmse, OBJECTIVE, 2.2)
        key = [Swatch("best start", OBJECTIVE, "line"), Swatch("other starts", faded(0.4).name(), "line")]
        self.set_key(*key[: 1 + bool(others)])
        _say_if_exact(self, fit.traces[fit.best].rmse)


def _curve(chart: Chart, values: Floats, colour: str | QColor, width: float) -> None:
    # Most happens in the first sweeps, so a long descent keeps more of those.
    sweeps = np.unique(np.geomspace(1, len(values), _MOST_POINTS).round().astype(int))
    chart.line(sweeps, values[sweeps - 1], colour, width)
    if len(values) == 1:
        chart.dots(1, values, colour, 7)


def _say_if_exact(chart: Chart, values: Floats) -> None:
    if not values.any():
        chart.set_message("Zero from the first sweep.")
