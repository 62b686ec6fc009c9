"""Every run of the dataset in one table, with its error against its rank."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
from msgspec import structs

from tcgui.completion.analysis.comparing import result_match, stability
from tcgui.completion.result import Result
from tcgui.completion.settings import Settings
from tcgui.data.cells import Flags, Floats
from tcgui.gui.document import Document
from tcgui.gui.glossary import COVERAGE_HELP, RELATIVE_ERROR_HELP
from tcgui.gui.plots.chart import Chart
from tcgui.gui.plots.key import Swatch
from tcgui.gui.plots.ruler import Ruler
from tcgui.gui.views.parts.columns import Column
from tcgui.gui.views.parts.page import Page
from tcgui.gui.views.parts.search import HELD_OUT, TRAINING
from tcgui.gui.views.parts.table import Table
from tcgui.gui.views.parts.wording import match_text, percent_text
from tcgui.gui.widgets import column, row
from tcgui.progress import check_cancelled
from tcgui.wording import number_text
from tcgui.workflow.dataset import Run
from tcgui.workflow.thinning import sample_of

_MATCH_HELP = "How alike its components are to the current run's, from 0 to 1, on the indices that both have."
_STABILITY_HELP = (
    "The mean factor match between the start that was kept and the others. Near 1, every start found the "
    "same components; a fall suggests a rank that is too high."
)
_TRAINING_HELP = (
    "The error of its CP model on the observed cells, or a large sample of them, in standard deviations."
)
_MOST_ENTRIES = 100_000


@dataclass(frozen=True, eq=False)
class Scores:
    """One value a run, NaN where it has none."""

    runs: tuple[Run, ...]
    matches: Floats
    stabilities: Floats
    training: Floats


def scores_of(runs: tuple[Run, ...], current: Run) -> Scores:
    matches, stabilities = [], []
    for run in runs:
        check_cancelled()
        matches.append(result_match(current.result, run.result))
        others = [start.match for start in stability(run.result.fit)[1:]]
        stabilities.append(np.mean(others) if others else None)
    training = [_training_error(run.result) for run in runs]
    return Scores(runs, np.array(matches, float), np.array(stabilities, float), np.array(training))


def _training_error(result: Result) -> float:
    observations, units = result.observations, result.units
    entries = sample_of(len(observations), _MOST_ENTRIES)
    cells = observations.indices[entries]
    misses = (result.fitted(cells) - observations.values[entries]) / units.spread_at(cells)
    return float(np.sqrt(np.mean(misses**2)))


def _families(runs: tuple[Run, ...], stale: Flags) -> list[list[int]]:
    """The fresh runs that differ only in rank, in order of rank."""
    families: dict[Settings, dict[int, int]] = {}
    for number in np.flatnonzero(~stale).tolist():
        settings, rank = runs[number].recipe.settings, runs[number].result.model.rank
        kind = settings if settings.automatic else structs.replace(settings, rank=1)
        families.setdefault(kind, {})[rank] = number
    return [[family[rank] for rank in sorted(family)] for family in families.values()]


def _against_rank(
    chart: Chart, measure: str, ranks: Floats, stale: Flags, lines: list[list[int]], series: dict[str, Floats]
) -> None:
    chart.begin(Ruler("rank", whole=True), measure)
    chart.include((ranks.min() - 0.6, ranks.max() + 0.6), 0)
    fresh, key = ~stale, []
    for (name, values), colour in zip(series.items(), (HELD_OUT, TRAINING), strict=False):
        for line in lines:
            chart.line(ranks[line], values[line], colour, 1.2)
        chart.dots(ranks[fresh], values[fresh], colour, 8)
        chart.dots(ranks[stale], values[stale], colour, 8, ring=True)
        key.append(Swatch(name, colour, "dot"))
    chart.set_key(*key, *[Swatch("stale", HELD_OUT, "ring")] * bool(stale.any()))


class RunsPage(Page[Scores]):
    def __init__(self, document: Document) -> None:
        super().__init__(document, document.runs_changed)
        self.table = Table("Runs side by side", "Choose a run to make it the current one.", snug=True)
        self.errors = Chart("Error against rank", f"{RELATIVE_ERROR_HELP} Click a run to choose it.")
        self.stabilities = Chart("Stability across starts", _STABILITY_HELP)
        layout = column(self.table, row(self.errors, self.stabilities))
        layout.setStretch(1, 1)
        self.body.setLayout(layout)
        for source in (self.table, self.errors, self.stabilities):
            source.picked.connect(self._choose)

    def empty_text(self) -> str:
        return "" if self.document.run is not None else "There are no runs yet."

    def question(self) -> partial[Scores]:
        assert self.document.run is not None
        return partial(scores_of, self.document.runs, self.document.run)

    def draw(self, answer: Scores) -> None:
        results = [run.result for run in answer.runs]
        stale = np.array([self.document.is_stale(run) for run in answer.runs])
        names = [
            f"{run.name} (stale)" if old else run.name for run, old in zip(answer.runs, stale, strict=True)
        ]
        ranks, ridges = np.array([(result.model.rank, result.fit.ridge) for result in results]).T
        held_out = [result.validation for result in results]
        errors, coverages = np.array(
            [(held.relative_error, held.coverage) if held else (np.nan, np.nan) for held in held_out]
        ).T
        short = partial(number_text, digits=3)
        self.table.show_columns(
            [
                Column("Run", "A stale run was made before your latest edits.", np.array(names), str, True),
                Column("Rank", "The number of components of its CP model.", ranks),
                Column("Ridge", "The weight of the penalty, in the units that were fitted.", ridges, short),
                Column("Training", _TRAINING_HELP, answer.training, short),
                Column("Held out", RELATIVE_ERROR_HELP, errors, short),
                Column("Coverage", COVERAGE_HELP, coverages, percent_text),
                Column("Factor match", _MATCH_HELP, answer.matches, match_text),
                Column("Stability", _STABILITY_HELP, answer.stabilities, match_text),
            ]
        )
        placed = ranks, stale, _families(answer.runs, stale)
        _against_rank(
            self.errors, "relative error", *placed, {"held out": errors, "training": answer.training}
        )
        _against_rank(self.stabilities, "factor match", *placed, {"between starts": answer.stabilities})
        self.errors.offer(ranks, errors, names.__getitem__)
        self.stabilities.offer(ranks, answer.stabilities, names.__getitem__)
        self.stabilities.include(np.nan, 1)
        self.stabilities.set_message(
            "No run had several starts" if np.isnan(answer.stabilities).all() else ""
        )

    def mark(self, answer: Scores) -> None:
        number = answer.runs.index(self.document.run) if self.document.run in answer.runs else None
        for each in (self.table, self.errors, self.stabilities):
            each.mark(number)

    def _choose(self, number: int) -> None:
        if number < len(self.document.runs):
            self.document.choose_run(self.document.runs[number])
