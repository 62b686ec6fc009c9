"""Choosing a saved model to apply to the current dataset's slices."""

from __future__ import annotations

from collections.abc import Iterable

from PySide6.QtWidgets import QWidget

from tcgui.errors import InputError
from tcgui.gui import files
from tcgui.gui.dialogs.base import Dialog
from tcgui.gui.document import Document
from tcgui.gui.widgets import button, choice
from tcgui.gui.worker import Background
from tcgui.workflow.dataset import Dataset, Run
from tcgui.workflow.project import loading


class ApplyModelDialog(Dialog[tuple[Run, int]]):
    def __init__(self, parent: QWidget, document: Document) -> None:
        purpose = (
            "Fill this dataset with a model fitted to other data. Only the factor of the mode with the new "
            "slices is fitted; the other factors stay as they are."
        )
        super().__init__(parent, "Apply a saved model", purpose, "Apply")
        assert document.observations is not None
        self._axes = document.observations.axes
        self._background = Background(self)
        self.run = self.form.add(
            "Model", choice(), "A run of an open dataset, or of the project chosen below."
        )
        self.run.setPlaceholderText("No open dataset has a run")
        self.browse = self.form.add(
            "Or", button("Take one from a project file…", self._browse), "List the runs of a saved project."
        )
        self.mode = self.form.add(
            "New slices along",
            choice((axis.name, axis) for axis in self._axes),
            "The mode whose indices are new.",
        )
        self.body.addStretch(1)
        self.run.currentIndexChanged.connect(self._guess_mode)
        others = sorted(document.opened, key=lambda each: each is document.current)
        self._offer(each.dataset for each in others)

    def answer(self) -> tuple[Run, int]:
        if not isinstance(self.run.value, Run):
            raise InputError("Choose a project that holds a run.")
        return self.run.value, self.mode.currentIndex()

    def _offer(self, datasets: Iterable[Dataset]) -> None:
        self.run.offer((f"{each.name}: {run.name}", run) for each in datasets for run in reversed(each.runs))
        self.run.setCurrentIndex(0)

    def _browse(self) -> None:
        if (path := files.ask_open_path(self, "Project with the model", files.PROJECT_FILTER)) is not None:
            self.show_problem("")
            self._background.run(lambda: loading(path), self._offer, self.show_failure)

    def _guess_mode(self) -> None:
        if isinstance(self.run.value, Run):
            pairs = zip(self._axes, self.run.value.result.observations.axes, strict=False)
            differs = [new.size != old.size or new.label(0) != old.label(0) for new, old in pairs]
            self.mode.setCurrentIndex(differs.index(max(differs)))
