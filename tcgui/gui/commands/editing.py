"""Edits, Undo and Redo, and inspecting the pattern that they leave."""

from __future__ import annotations

import pkgutil
from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from tcgui.data.edits import Edit, apply_edits
from tcgui.data.observations import Observations
from tcgui.diagnostics.pattern.report import inspecting
from tcgui.gui.document import Document
from tcgui.gui.jobs import Jobs
from tcgui.gui.opened import Edits, OpenDataset
from tcgui.gui.worker import Background

_Change = Callable[[OpenDataset], Edits]


class Editing(QObject):
    def __init__(self, window: QWidget, document: Document, jobs: Jobs) -> None:
        super().__init__(window)
        self._window, self._document, self._jobs = window, document, jobs
        # Each change is worked out from the one before it, so they wait their turn.
        self._queue: deque[tuple[OpenDataset, str, _Change]] = deque()
        self._inspector = Background(self)
        document.edit_requested.connect(self.apply)
        document.observations_changed.connect(self._inspect)

    def ask(self, dialog: str, *arguments: object) -> None:
        """Open the dialog named `module:Class`. They load on first use, since they bring in the plots."""
        kind = pkgutil.resolve_name(f"tcgui.gui.dialogs.{dialog}")
        kind(self._window, self._document, *arguments).ask(partial(self.apply, opened=self._document.current))

    def apply(self, *added: Edit, opened: OpenDataset | None = None) -> None:
        """Edits given together are one step of Undo."""

        def change(opened: OpenDataset) -> Edits:
            edits = opened.dataset.recipe.edits
            # A double click on a one-click edit asks for it twice.
            return edits if edits[-len(added) :] == added else (*edits, *added)

        self._enqueue(added[0].description, change, opened)

    def withdraw(self, edit: Edit) -> None:
        """Take one edit out of the list, and keep those after it."""
        self._enqueue(
            f"Undo: {edit.description}",
            lambda opened: tuple(each for each in opened.dataset.recipe.edits if each is not edit),
        )

    def undo(self) -> None:
        self._enqueue(
            "Undo", lambda opened: opened.earlier[-1] if opened.earlier else opened.dataset.recipe.edits
        )

    def redo(self) -> None:
        self._enqueue(
            "Redo", lambda opened: opened.later[-1] if opened.later else opened.dataset.recipe.edits
        )

    def _enqueue(self, title: str, change: _Change, opened: OpenDataset | None = None) -> None:
        if (opened := opened or self._document.current) is not None:
            self._queue.append((opened, title, change))
            if len(self._queue) == 1:
                self._start()

    def _start(self) -> None:
        opened, title, change = self._queue[0]
        before, edits = opened.dataset.recipe.edits, change(opened)
        if edits[: len(before)] == before:
            work = partial(apply_edits, opened.observations, edits[len(before) :])
        else:
            work = partial(apply_edits, opened.dataset.source.observations, edits)

        def done(observations: Observations) -> None:
            self._queue.popleft()
            if edits != before:
                self._document.set_edits(opened, edits, observations)
                self._jobs.announced.emit(f"{title}: done.")
            if self._queue:
                self._start()

        self._jobs.start(title, work, done, stopped=lambda _: self._queue.clear())

    def _inspect(self) -> None:
        opened = self._document.current
        if opened is None or opened.report is not None:
            self._inspector.cancel()
        else:
            self._inspector.run(
                partial(inspecting, opened.observations), partial(self._document.set_report, opened)
            )
