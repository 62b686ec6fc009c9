"""Which indices of a mode are weakly supported."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from tcgui.completion.status import STATUS_NAMES, Reason, Status
from tcgui.data.axis import index_text
from tcgui.data.cells import Floats, Integers
from tcgui.gui.document import Document
from tcgui.gui.plots.chart import Chart
from tcgui.gui.plots.colours import STATUS_COLOURS, tint
from tcgui.gui.plots.key import Swatch
from tcgui.gui.plots.ruler import Ruler
from tcgui.gui.views.parts.agreement import row_of
from tcgui.gui.views.parts.choices import ModeChoice
from tcgui.gui.views.parts.columns import MOST_ROWS, Column, label_column
from tcgui.gui.views.parts.page import Page
from tcgui.gui.views.parts.table import Table
from tcgui.gui.views.parts.wording import percent_text
from tcgui.gui.widgets import column, label
from tcgui.wording import number_text
from tcgui.workflow.thinning import some_holes

if TYPE_CHECKING:
    from tcgui.completion.result import Result

_STACKED = (Status.UNDETERMINED, Status.WEAK, Status.SUPPORTED, Status.OBSERVED, Status.EXCLUDED)
_WIDTH_HELP = "The mean width of its fills' 90% intervals, in standard deviations of the data."


@dataclass(frozen=True, eq=False)
class Support:
    """The indices of a mode, the least supported first."""

    result: Result
    mode: int
    indices: Integers
    shares: Floats
    """A row an index, a column a status."""
    widths: Floats
    reasons: Integers
    """The commonest reason for doubt, or -1."""
    doubted: int
    """How many indices have weak or undetermined cells."""
    judged: int
    """How many indices anything is known about."""
    exact: bool


def support_of(result: Result, mode: int) -> Support:
    observations = result.observations
    size, holes = observations.shape[mode], some_holes(observations)
    answer, along = result.at(holes), holes[:, mode].astype(np.intp)
    observed = observations.counts[mode] / float(observations.size // size)
    counts = np.bincount(along * len(Status) + answer.status, None, size * len(Status)).reshape(size, -1)
    sampled = counts.sum(axis=1)
    shares = counts * ((1 - observed) / sampled.clip(1))[:, None]
    shares[:, Status.OBSERVED] = observed
    # Rounded, so that equal shares tie and the index with fewer observations comes first.
    doubt = (shares[:, Status.WEAK] + shares[:, Status.UNDETERMINED]).round(12)
    # An index none of whose holes was drawn is left out, since nothing is known about them.
    known = np.flatnonzero((sampled > 0) | (observed == 1))
    indices = known[np.lexsort((observed[known], -doubt[known]))[:MOST_ROWS]]

    widths = (answer.upper - answer.lower) / result.units.spread_at(holes)
    bounded = np.isfinite(widths)
    totals, fills = (np.bincount(along[bounded], each, size)[indices] for each in (widths[bounded], None))
    rows = np.full(size, len(indices))
    rows[indices] = np.arange(len(indices))
    doubtful = np.isin(answer.status, (Status.WEAK, Status.UNDETERMINED))
    reasons = np.zeros((len(indices) + 1, len(Reason)), int)
    np.add.at(reasons, (rows[along[doubtful]], answer.reason[doubtful]), 1)
    return Support(
        result,
        mode,
        indices,
        shares[indices],
        totals / np.where(fills > 0, fills, np.nan),
        np.where(reasons.any(axis=1), reasons.argmax(axis=1), -1)[:-1],
        int(np.count_nonzero(doubt)),
        len(known),
        exact=len(holes) == observations.size - len(observations),
    )


class SupportPage(Page[Support]):
    def __init__(self, document: Document, mode: ModeChoice) -> None:
        super().__init__(document, mode.currentIndexChanged)
        self.mode, self.caption = mode, label(role="heading")
        self.chart = Chart(
            "Cells by status", "One bar an index, the least supported first. Click a bar to select its index."
        )
        self.table = Table("Support of each index", "The least supported first. Choose one to select it.")
        layout = column(self.chart, self.caption, self.table)
        layout.setStretch(0, 1)
        layout.setStretch(2, 1)
        self.body.setLayout(layout)
        self.chart.clicked.connect(self._click)
        self.table.picked.connect(self._pick)

    def question(self) -> partial[Support]:
        return partial(support_of, self.result, self.mode.follow(self.result.observations))

    def draw(self, answer: Support) -> None:
        axis, chart, shares = answer.result.observations.axes[answer.mode], self.chart, answer.shares
        count = len(answer.indices)
        chart.begin(Ruler(f"{axis.name}, least supported first", axis=axis.take(answer.indices)), "cells (%)")
        places, floor = np.arange(count, dtype=float), np.zeros(count)
        present = [status for status in _STACKED if shares[:, status].any()]
        for status in present:
            top, colour = floor + 100 * shares[:, status], tint(STATUS_COLOURS[status], 1)
            chart.spans(places, floor, top, colour, 0.85 if count <= 80 else 1)
            floor = top
        chart.set_key(*(Swatch(STATUS_NAMES[status], STATUS_COLOURS[status]) for status in present))
        doubt = 100 * (shares[:, Status.WEAK] + shares[:, Status.UNDETERMINED])
        chart.offer(places, doubt, lambda number: index_text(axis, answer.indices[number]))

        self.caption.setText(_caption(answer))
        columns = [label_column(axis, answer.indices)]
        for status in (Status.OBSERVED, Status.WEAK, Status.UNDETERMINED):
            name = STATUS_NAMES[status]
            sentence = f"The share of its cells that are {name}."
            columns.append(Column(name.capitalize(), sentence, shares[:, status], percent_text))
        columns.append(Column("Interval", _WIDTH_HELP, answer.widths, partial(number_text, digits=3)))
        columns.append(Column("Why", "The commonest reason for doubt.", answer.reasons, _reason, words=True))
        self.table.show_columns(columns)

    def mark(self, answer: Support) -> None:
        cell = self.selection(answer.result.observations)
        number = row_of(answer.indices[:, None], cell and (cell[answer.mode],))
        self.chart.mark(number)
        self.table.mark(number)

    def _click(self, place: float) -> None:
        if self.answer is not None and 0 <= round(place) < len(self.answer.indices):
            self._pick(round(place))

    def _pick(self, number: int) -> None:
        if (answer := self.answer) is not None:
            self.select_index(answer.result.observations, answer.mode, int(answer.indices[number]))


def _caption(support: Support) -> str:
    axis = support.result.observations.axes[support.mode]
    count = f"{support.doubted:,} of {support.judged:,}" if support.doubted else f"None of {support.judged:,}"
    sampled = "" if support.exact else ", going by a random sample of the holes"
    listed = f" {len(support.indices):,} are listed." if len(support.indices) < axis.size else ""
    return f"{count} indices of {axis.name} have weak or undetermined cells{sampled}.{listed}"


def _reason(code: int) -> str:
    return "" if code < 0 else Reason(code).explanation
