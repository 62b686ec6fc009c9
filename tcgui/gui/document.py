"""What is open, and what is being looked at. Views observe it and ask it for changes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from msgspec import structs
from PySide6.QtCore import QObject, Signal

from tcgui.completion.settings import Settings
from tcgui.data.edits import Edit
from tcgui.data.observations import Observations
from tcgui.data.region import Region
from tcgui.diagnostics.findings.finding import Place
from tcgui.gui.opened import Edits, Live, OpenDataset

if TYPE_CHECKING:
    from tcgui.completion.result import Result
    from tcgui.diagnostics.pattern.report import PatternReport
    from tcgui.workflow.dataset import Dataset, Run
    from tcgui.workflow.trial import Trial

Cell: TypeAlias = tuple[int, ...]


class Document(QObject):
    datasets_changed = Signal()
    """The list of datasets, or which one is current."""
    observations_changed = Signal()
    """Another dataset, or an edit. The report, runs, result, live and selection signals follow it."""
    report_changed = Signal()
    runs_changed = Signal()
    result_changed = Signal()
    """Another run, a provisional result, the plain toggle, or the run going stale."""
    live_changed = Signal()
    selection_changed = Signal()
    modified_changed = Signal()
    trial_finished = Signal(object)
    """The `Trial` of a region of the data that are on screen."""

    place_requested = Signal(object)
    edit_requested = Signal(object)
    fit_requested = Signal(object)
    trial_requested = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.opened: list[OpenDataset] = []
        self.current: OpenDataset | None = None
        self.plain = False
        self._selected: tuple[Observations, Cell] | None = None

    # What views read

    @property
    def dataset(self) -> Dataset | None:
        return None if self.current is None else self.current.dataset

    @property
    def observations(self) -> Observations | None:
        return None if self.current is None else self.current.observations

    @property
    def report(self) -> PatternReport | None:
        """None until the pattern has been inspected."""
        return None if self.current is None else self.current.report

    @property
    def runs(self) -> tuple[Run, ...]:
        return () if self.current is None else self.current.dataset.runs

    @property
    def run(self) -> Run | None:
        return None if self.current is None else self.current.run

    @property
    def live(self) -> Live | None:
        """None unless the current dataset is being fitted."""
        return None if self.current is None else self.current.live

    @property
    def trial(self) -> Trial | None:
        return None if self.current is None else self.current.trial

    @property
    def result(self) -> Result | None:
        """The provisional result, else the current run's; with the plain CP fills if they are asked for.

        A stale run's result has its own observations, which may differ in shape from the document's.
        """
        provisional = None if self.live is None else self.live.result
        if provisional is not None or self.run is None:
            return provisional
        return self.run.result.plain() if self.plain else self.run.result

    def is_stale(self, run: Run) -> bool:
        return self.dataset is not None and self.dataset.is_stale(run)

    @property
    def selection(self) -> Cell | None:
        return None if self.observations is None else self.selection_in(self.observations)

    def selection_in(self, observations: Observations) -> Cell | None:
        """The selected cell in another version of the data, found by its labels."""
        if self._selected is None:
            return None
        return _same_cell(*self._selected, observations)

    @property
    def modified(self) -> bool:
        return any(each.unsaved for each in self.opened)

    # What views ask for

    def select(self, cell: Sequence[int | None] | None, within: Observations | None = None) -> None:
        """Select a cell of `within` (by default the document's data). None keeps a mode's index."""
        within = self.observations if within is None else within
        if cell is None or within is None:
            selected = None
        else:
            kept = self.selection_in(within) or (0,) * within.ndim
            indices = (old if new is None else int(new) for old, new in zip(kept, cell, strict=True))
            selected = within, tuple(indices)
        if selected != self._selected:
            self._selected = selected
            self.selection_changed.emit()

    def choose_run(self, run: Run) -> None:
        if self.current is not None and run is not self.run:
            self.current.run = run
            self.result_changed.emit()

    def set_plain(self, plain: bool) -> None:
        if plain != self.plain:
            self.plain = plain
            self.result_changed.emit()

    def show_place(self, place: Place) -> None:
        if any(index is not None for index in place.cell):
            self.select(place.cell)
        self.place_requested.emit(place)

    def request_edit(self, edit: Edit) -> None:
        self.edit_requested.emit(edit)

    def request_fit(self, settings: Settings) -> None:
        self.fit_requested.emit(settings)

    def request_trial(self, region: Region) -> None:
        """Test me: hide the observed cells of a region, refill them and show how that went."""
        self.trial_requested.emit(region)

    # What finished jobs change

    def add(self, dataset: Dataset, observations: Observations, paths: tuple[Path, ...] = ()) -> OpenDataset:
        edits = dataset.recipe.edits
        opened = OpenDataset(
            dataset,
            observations,
            saved=dataset,
            paths=paths,
            run=dataset.runs[-1] if dataset.runs else None,
            earlier=[edits[:count] for count in range(len(edits))],
        )
        self.opened.append(opened)
        self.switch_to(opened)
        self.modified_changed.emit()
        return opened

    def remove(self, opened: OpenDataset) -> None:
        self.opened.remove(opened)
        if opened is self.current:
            self.switch_to(self.opened[-1] if self.opened else None)
        else:
            self.datasets_changed.emit()
        self.modified_changed.emit()

    def switch_to(self, opened: OpenDataset | None) -> None:
        if opened is not self.current:
            self.current, self._selected = opened, None
            self.datasets_changed.emit()
            self._announce_observations()

    def set_edits(self, opened: OpenDataset, edits: Edits, observations: Observations) -> None:
        opened.take_edits(edits, observations)
        self.modified_changed.emit()
        if opened is self.current:
            self._announce_observations()

    def set_report(self, opened: OpenDataset, report: PatternReport) -> None:
        opened.report = report
        if opened is self.current:
            self.report_changed.emit()

    def set_runs(self, opened: OpenDataset, runs: tuple[Run, ...], chosen: Run | None = None) -> None:
        """The chosen run, by default the last, becomes current, and the recipe takes its settings."""
        opened.run = chosen or (runs[-1] if runs else None)
        recipe = opened.dataset.recipe
        if opened.run is not None:
            recipe = structs.replace(recipe, settings=opened.run.recipe.settings)
        opened.dataset = replace(opened.dataset, recipe=recipe, runs=runs)
        self.modified_changed.emit()
        if opened is self.current:
            self.runs_changed.emit()
            self.result_changed.emit()

    def set_live(self, opened: OpenDataset, live: Live | None) -> None:
        shown = self.result
        opened.live = live
        if opened is self.current:
            self.live_changed.emit()
            if self.result is not shown:
                self.result_changed.emit()

    def set_trial(self, opened: OpenDataset, trial: Trial) -> None:
        opened.trial = trial
        if opened is self.current:
            self.trial_finished.emit(trial)

    def mark_saved(self, written: dict[OpenDataset, Dataset]) -> None:
        for opened, dataset in written.items():
            opened.saved = dataset
        self.modified_changed.emit()

    def _announce_observations(self) -> None:
        for signal in (
            self.observations_changed,
            self.report_changed,
            self.runs_changed,
            self.result_changed,
            self.live_changed,
            self.selection_changed,
        ):
            signal.emit()


def _same_cell(source: Observations, cell: Cell, target: Observations) -> Cell | None:
    if source is target:
        return cell
    known = {axis.name: (axis, index) for axis, index in zip(source.axes, cell, strict=True)}
    if known.keys() != {axis.name for axis in target.axes}:
        return None
    found = []
    for axis in target.axes:
        old, index = known[axis.name]
        if index >= axis.size or axis.label(index) != old.label(index):
            matches = np.flatnonzero(axis.texts == old.label(index))
            if len(matches) == 0:
                return None
            index = int(matches[0])
        found.append(index)
    return tuple(found)
