"""The error and coverage of the fills, beside those of their parts and of simple baselines."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from tcgui.gui.document import Document
from tcgui.gui.glossary import RELATIVE_ERROR_HELP
from tcgui.gui.plots.bars import Bar, Bars
from tcgui.gui.plots.colours import series_colour
from tcgui.gui.plots.frame import faded
from tcgui.gui.plots.key import Swatch
from tcgui.gui.views.parts.agreement import AgreementChart
from tcgui.gui.views.parts.page import Page
from tcgui.gui.views.validation.holding import CoverageBars, Holding, holding_of
from tcgui.gui.widgets import column, row
from tcgui.wording import number_text, share_text
from tcgui.workflow.summary import validation_text

if TYPE_CHECKING:
    from tcgui.completion.result import Result

_FILLS, _PART = series_colour(2), series_colour(0)
_ROWS_OF_FRAME = 5


def _held_out(result: Result) -> Holding:
    held = result.validation
    assert held is not None
    return holding_of(result, held.indices, held.measured, held.predicted, held.lower, held.upper)


class AccuracyPage(Page[Holding]):
    gain = "the error on held-out cells"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        sentence = "Measured cells that were hidden from the fit and chose nothing."
        self.agreement = AgreementChart(document, "Predicted against held out", sentence, "predicted")
        self.errors = Bars("Held-out error", f"{RELATIVE_ERROR_HELP} The fills should beat the baselines.")
        self.coverage = CoverageBars()
        self.weights = Bars("Weight of each part", "The fills are a weighted mean of these estimates.")
        left = column(self.agreement, self.coverage)
        left.setStretch(0, 5)
        left.setStretch(1, 3)
        self._right = column(self.errors, self.weights)
        self.body.setLayout(row(left, self._right))

    def empty_text(self) -> str:
        return super().empty_text() or ("" if self.result.validation else validation_text(self.result))

    def question(self) -> partial[Holding]:
        return partial(_held_out, self.result)

    def draw(self, answer: Holding) -> None:
        result, grey = answer.pairs.result, faded(0.5).name()
        assert result.validation is not None
        self.agreement.show_pairs(answer.pairs)
        self.coverage.show_coverage(answer)
        parts = sorted(result.parts, key=lambda part: -part.weight)
        self.weights.show_bars(
            [Bar(part.name, 100 * part.weight, share_text(round(part.weight, 3)), _PART) for part in parts],
            "weight (%)",
            100,
        )
        errors = [("The fills", result.validation.relative_error, _FILLS)]
        key = [Swatch("fills", _FILLS), Swatch("a part alone", _PART), Swatch("baseline", grey)]
        for group, colour in ((parts if len(parts) > 1 else (), _PART), (result.validation.baselines, grey)):
            errors += [(p.name, p.relative_error, colour) for p in group if p.relative_error is not None]
        self.errors.show_bars(
            [Bar(name, error, number_text(error, 3), colour) for name, error, colour in errors],
            "relative error",
        )
        for place, plot in enumerate((self.errors, self.weights)):
            self._right.setStretch(place, len(plot.bars) + _ROWS_OF_FRAME)
        self.errors.set_key(*(swatch for swatch in key if any(swatch.colour == each[2] for each in errors)))

    def mark(self, answer: Holding) -> None:
        self.agreement.follow_selection()
