"""The errors of the models that the search has tried, against their rank or their ridge."""

from __future__ import annotations

from itertools import groupby

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from tcgui.completion.records import PathPoint, Search
from tcgui.gui.plots.chart import Chart
from tcgui.gui.plots.colours import series_colour, tint
from tcgui.gui.plots.key import Swatch
from tcgui.gui.plots.ruler import Ruler
from tcgui.wording import number_text

HELD_OUT, TRAINING, CHOSEN = series_colour(0), series_colour(1), series_colour(2)
_HELP = (
    "Each dot is a model that was tried, with its error in standard deviations of the fitted values. "
    "Training error always falls as a model gains freedom; held-out error shows whether that helps."
)


def point_text(point: PathPoint) -> str:
    return (
        f"Rank {point.rank}, ridge {number_text(point.ridge, 3)}\nheld-out error "
        f"{number_text(point.held_out_error, 3)}, training error {number_text(point.training_error, 3)}"
    )


class SearchChart(Chart):
    """`picked` gives the number of a point. The arrow keys only move the ring, and Enter picks."""

    def __init__(self, against: str) -> None:
        super().__init__(f"Error against {against}", _HELP)
        self._by_rank = against == "rank"
        self._reached: int | None = None

    def show_search(self, search: Search) -> None:
        points = search.points
        table = np.array([(p.rank, p.ridge, p.training_error, p.held_out_error) for p in points])
        ranks, ridges, training, held_out = table.reshape(-1, 4).T
        x = ranks if self._by_rank else ridges
        ruler = Ruler("rank", whole=True) if self._by_rank else Ruler("ridge", log=bool((ridges > 0).all()))
        self.begin(ruler, Ruler("relative error", log=bool((table[..., 2:] > 0).all())))
        self._reached = None
        if not points:
            return
        paths = [list(path) for _, path in groupby(range(len(points)), lambda number: points[number].rank)]
        if self._by_rank:
            main = [min(path, key=held_out.__getitem__) for path in paths]
        else:
            lead = int(held_out.argmin()) if search.chosen is None else search.chosen
            main = next(path for path in paths if lead in path)
            for path in paths:
                self.line(x[path], held_out[path], tint(HELD_OUT, 0.3), 1)
        self.dots(x, held_out, tint(HELD_OUT, 0.4), 6)
        for errors, colour in ((training, TRAINING), (held_out, HELD_OUT)):
            self.line(x[main], errors[main], colour)
            self.dots(x[main], errors[main], colour, 7)
        at = "" if self._by_rank else f" at rank {points[main[0]].rank}"
        key = [Swatch(f"held out{at}", HELD_OUT, "line"), Swatch("training", TRAINING, "line")]
        if search.chosen is not None:
            self.dots(x[search.chosen], held_out[search.chosen], CHOSEN, 15, ring=True)
            key.append(Swatch("chosen", CHOSEN, "ring"))
        self.set_key(*key)
        self.offer(x, held_out, lambda number: point_text(points[number]))

    def step_to(self, key: int) -> None:
        self._reached = key
        self.mark(key)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._reached is not None:
            self.picked.emit(self._reached)
        else:
            super().keyPressEvent(event)
