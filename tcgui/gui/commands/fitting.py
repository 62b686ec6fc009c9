"""Complete, Cancel and Continue, and the other jobs that fit a model."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from msgspec import structs
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from tcgui.completion.records import Fit, Search
from tcgui.completion.result import Result
from tcgui.completion.settings import Settings
from tcgui.data.edits import Edit, SetAside
from tcgui.data.observations import Observations
from tcgui.data.region import Region
from tcgui.engine.model import StopReason
from tcgui.errors import InputError
from tcgui.gui.document import Document
from tcgui.gui.errors import show_error
from tcgui.gui.jobs import Job, Jobs
from tcgui.gui.opened import Edits, Live, OpenDataset
from tcgui.gui.panels.settings import SettingsForm
from tcgui.progress import Progress, Task
from tcgui.workflow.dataset import Run
from tcgui.workflow.pipeline import extending, running
from tcgui.workflow.trial import Trial, trying

_LIVE_FIELDS: dict[type, str] = {Fit: "fit", Search: "search", Result: "result"}


@dataclass(frozen=True, eq=False)
class _Unfinished:
    """A manual fit that Continue can take up."""

    opened: OpenDataset
    edits: Edits
    remaining: Sequence[Settings]
    """The fit that was stopped, and any later ranks."""
    fit: Fit | None
    """None if it was stopped while its ridge was being chosen."""


class Fitting(QObject):
    started = Signal()
    trial_started = Signal()
    finished = Signal(int)
    """How many runs the current dataset has gained."""

    def __init__(self, window: QWidget, document: Document, jobs: Jobs, form: SettingsForm) -> None:
        super().__init__(window)
        self._window, self._document, self._jobs, self._form = window, document, jobs, form
        self._job: Job | None = None
        self._fitted: OpenDataset | None = None
        self._cancelled: _Unfinished | None = None
        document.fit_requested.connect(self._complete_with)
        document.trial_requested.connect(lambda region: self._try(lambda _: region))
        document.datasets_changed.connect(self._forget_closed)

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def unfinished(self) -> _Unfinished | None:
        opened, run, cancelled = self._document.current, self._document.run, self._cancelled
        if opened is None or self.busy:
            return None
        edits = opened.dataset.recipe.edits
        if cancelled is not None and cancelled.opened is opened and cancelled.edits == edits:
            return cancelled
        if run is None or run.recipe.settings.automatic or self._document.is_stale(run):
            return None
        limited = run.result.fit.stop_reason is StopReason.MAX_SWEEPS
        return _Unfinished(opened, edits, [run.recipe.settings], run.result.fit) if limited else None

    def complete(self) -> None:
        try:
            every = self._form.every_settings()
        except InputError as error:
            show_error(self._window, error, "Complete")
        else:
            self._begin(every)

    def cancel(self) -> None:
        if self._job is not None:
            self._jobs.cancel(self._job)

    def resume(self) -> None:
        if (unfinished := self.unfinished) is not None:
            self._begin(unfinished.remaining, unfinished.fit)

    def refit(self) -> None:
        assert self._document.run is not None
        self._complete_with(self._document.run.recipe.settings)

    def apply_model(self) -> None:
        from tcgui.gui.dialogs.apply_model import ApplyModelDialog

        opened = self._document.current
        assert opened is not None

        def apply(chosen: tuple[Run, int]) -> None:
            work = partial(extending, opened.dataset, *chosen, opened.observations)
            self._start(opened, "Applying the model", work, partial(self._announce, opened, 1))
            self.started.emit()

        ApplyModelDialog(self._window, self._document).ask(apply)

    def ask_trial(self) -> None:
        from tcgui.gui.dialogs.cell_edits import TrialDialog

        def begin(hiding: Edit) -> None:
            assert isinstance(hiding, SetAside)
            self._try(hiding.area.region)

        TrialDialog(self._window, self._document).ask(begin)

    def _complete_with(self, settings: Settings) -> None:
        self._form.show_settings(settings)
        self._begin([settings])

    def _begin(self, every: Sequence[Settings], resume: Fit | None = None) -> None:
        opened = self._document.current
        if opened is None or self._refuse_if_busy():
            return

        scheduler = self._form.scheduler_address

        def step(number: int) -> None:
            if number == len(every):
                self._announce(opened, number)
                return
            settings = every[number]
            title = f"Completing {opened.dataset.name}"
            if len(every) > 1:
                title += f" at rank {settings.rank} ({number + 1} of {len(every)})"
            begun = resume if number == 0 else None
            work = partial(running, opened.dataset, settings, begun, opened.observations, scheduler)
            self._start(opened, title, work, partial(step, number + 1), every[number:], begun)

        step(0)
        self.started.emit()

    def _start(
        self,
        opened: OpenDataset,
        title: str,
        work: Callable[[], Task[Run]],
        then: Callable[[], object],
        remaining: Sequence[Settings] = (),
        begun: Fit | None = None,
    ) -> None:
        recipe, observations, live = opened.dataset.recipe, opened.observations, Live()

        def watch(progress: Progress) -> None:
            nonlocal live
            if (name := _LIVE_FIELDS.get(type(progress.detail))) is not None:
                live = replace(live, **{name: progress.detail})  # type: ignore[arg-type]
                # After an edit the fit runs on, but no longer describes the data on screen.
                if opened.observations is observations:
                    self._document.set_live(opened, live)

        def end(run: Run | None) -> None:
            self._job = self._fitted = None
            if run is not None:
                self._document.set_runs(opened, (*opened.dataset.runs, run))
            self._document.set_live(opened, None)

        def done(run: Run) -> None:
            end(run)
            then()

        def stopped(error: Exception | None) -> None:
            early = None
            if error is None and remaining:
                settings = remaining[0]
                if live.result is not None:
                    early = Run("stopped early", structs.replace(recipe, settings=settings), live.result)
                if not settings.automatic:
                    self._cancelled = _Unfinished(opened, recipe.edits, remaining, live.fit or begun)
            end(early)

        self._cancelled, self._fitted = None, opened
        self._job = self._jobs.start(title, work, done, stopped=stopped, watch=watch)
        if opened.observations is observations:
            self._document.set_live(opened, live)
        self._jobs.changed.emit()

    def _announce(self, opened: OpenDataset, count: int) -> None:
        self._jobs.announced.emit(f"Completed {opened.dataset.name}. {opened.dataset.runs[-1].result.method}")
        if opened is self._document.current:
            self.finished.emit(count)

    def _try(self, region: Callable[[Observations], Region]) -> None:
        opened = self._document.current
        if opened is None or self._refuse_if_busy():
            return
        observations = opened.observations

        def done(trial: Trial) -> None:
            self._job = None
            self._jobs.announced.emit(trial.description)
            if observations is opened.observations:
                self._document.set_trial(opened, trial)

        def stopped(_: Exception | None) -> None:
            self._job = None

        try:
            settings, scheduler = self._form.settings(), self._form.scheduler_address
        except InputError as error:
            show_error(self._window, error, "Test me")
        else:
            self._job = self._jobs.start(
                "Testing the region",
                lambda: trying(observations, region(observations), settings, scheduler),
                done,
                stopped=stopped,
            )
            self.trial_started.emit()
            self._jobs.changed.emit()

    def _refuse_if_busy(self) -> bool:
        if self.busy:
            show_error(self._window, InputError("A fit is running. Wait for it, or cancel it first."))
        return self.busy

    def _forget_closed(self) -> None:
        if self._fitted is not None and self._fitted not in self._document.opened:
            self.cancel()
        if self._cancelled is not None and self._cancelled.opened not in self._document.opened:
            self._cancelled = None
