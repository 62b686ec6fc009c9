"""Saving the project, and asking before unsaved work is closed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from tcgui.data.naming import listing
from tcgui.gui import files
from tcgui.gui.document import Document
from tcgui.gui.errors import message_box
from tcgui.gui.jobs import Jobs
from tcgui.gui.opened import OpenDataset
from tcgui.workflow.project import PROJECT_SUFFIX, saving


class Project(QObject):
    def __init__(self, window: QWidget, document: Document, jobs: Jobs) -> None:
        super().__init__(window)
        self._window, self._document, self._jobs = window, document, jobs
        self.path: Path | None = None
        self._members: list[OpenDataset] = []
        document.datasets_changed.connect(self._follow_datasets)

    def adopt(self, path: Path) -> None:
        self.path, self._members = path, list(self._document.opened)
        self._document.modified_changed.emit()

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self.path is None:
            self.save_as(then)
        else:
            self._write(self.path, then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        name = files.stem_of(self._document.opened[0].dataset.name) + PROJECT_SUFFIX
        if path := files.ask_save_path(self._window, "Save project", name, files.PROJECT_FILTER):
            self._write(path, then)

    def close_dataset(self) -> None:
        opened = self._document.current
        assert opened is not None
        self.before_closing([opened], lambda: self._document.remove(opened))

    @property
    def has_work_to_lose(self) -> bool:
        return self._document.modified or any(job.writes for job in self._jobs.running.values())

    def before_quitting(self, then: Callable[[], object]) -> None:
        def ask_about_unsaved() -> None:
            self.before_closing(self._document.opened, then)

        writing = [job.title for job in self._jobs.running.values() if job.writes]
        if not writing:
            ask_about_unsaved()
            return
        text = f"{writing[0]} has not finished. If you quit now, that file will not be written."
        box = message_box(self._window, QMessageBox.Icon.Warning, "Quit", text)
        box.addButton("Quit anyway", QMessageBox.ButtonRole.DestructiveRole).clicked.connect(
            ask_about_unsaved
        )
        box.setDefaultButton(box.addButton("Wait", QMessageBox.ButtonRole.RejectRole))
        box.open()

    def before_closing(self, closing: Sequence[OpenDataset], then: Callable[[], object]) -> None:
        """Call `then` once nothing in `closing` is unsaved, or the user has let it go."""
        unsaved = [each.dataset.name for each in closing if each.unsaved]
        if not unsaved:
            then()
            return
        answer = QMessageBox.StandardButton
        text = f"Save your work on {listing(unsaved)} in a project first?"
        box = message_box(self._window, QMessageBox.Icon.Question, "Unsaved work", text)
        box.setInformativeText("The edits and runs will be lost otherwise.")
        box.setStandardButtons(answer.Save | answer.Discard | answer.Cancel)
        box.setDefaultButton(answer.Save)
        choices = {answer.Save: lambda: self.save(then), answer.Discard: then}
        box.finished.connect(lambda result: choices.get(answer(result), lambda: None)())
        box.open()

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        written = {each: each.dataset for each in self._document.opened}

        def done(_: None) -> None:
            self.path, self._members = path, list(written)
            self._document.mark_saved(written)
            self._follow_datasets()
            files.remember_file(path)
            self._jobs.announced.emit(f"Saved {path}.")
            if then is not None:
                self.before_closing([each for each in written if each in self._document.opened], then)

        datasets = list(written.values())
        self._jobs.start(
            f"Saving {path.name}", lambda: saving(datasets, path, overwrite=True), done, writes=True
        )

    def _follow_datasets(self) -> None:
        # Saving to the same file would now drop the closed dataset from it, so the next save asks where.
        if any(each not in self._document.opened for each in self._members):
            self.path, self._members = None, []
            self._document.modified_changed.emit()
