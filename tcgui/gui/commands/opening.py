"""Opening files, projects and samples. A dialog appears only when the file needs a choice."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from msgspec import structs
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from tcgui.data.cells import shape_text
from tcgui.data.naming import listing
from tcgui.data.observations import Observations
from tcgui.errors import AmbiguousInputError, InputError
from tcgui.files.options import ReadOptions
from tcgui.files.reading import FileKind, Node, contents, file_kind
from tcgui.gui import files
from tcgui.gui.document import Document
from tcgui.gui.errors import message_box
from tcgui.gui.jobs import Jobs
from tcgui.gui.opened import OpenDataset
from tcgui.gui.panels.tabs import view_class
from tcgui.gui.widgets import without_mnemonic
from tcgui.progress import Progress, Task
from tcgui.workflow.dataset import Dataset
from tcgui.workflow.pipeline import repeating
from tcgui.workflow.project import is_project, loading
from tcgui.workflow.recipe import Recipe, load_recipe
from tcgui.workflow.samples import Sample, opening_sample, planting

_Loaded = list[tuple[Dataset, Observations]]


@dataclass(frozen=True)
class _Request:
    paths: tuple[Path, ...]
    recipe: Recipe
    table: bool
    replaces: OpenDataset | None = None

    @property
    def title(self) -> str:
        return f"Opening {listing([path.name for path in self.paths])}"

    def reading(self, options: ReadOptions) -> _Request:
        return replace(self, recipe=structs.replace(self.recipe, reading=options))


def _with_edits(task: Task[Dataset] | Task[tuple[Dataset, ...]]) -> Task[_Loaded]:
    found = yield from task
    view_class("Pattern")
    yield Progress("Applying the edits")
    return [(each, each.edited()) for each in ((found,) if isinstance(found, Dataset) else found)]


def _kinds(paths: Sequence[Path]) -> dict[Path, FileKind | None]:
    """None for a project."""
    return {path: None if is_project(path) else file_kind(path) for path in paths}


class Opening(QObject):
    project_opened = Signal(object)
    """The path of a project that is now all that is open."""

    def __init__(self, window: QWidget, document: Document, jobs: Jobs) -> None:
        super().__init__(window)
        self._window, self._document, self._jobs = window, document, jobs

    def browse(self, *, choose: bool = False) -> None:
        self.open(files.ask_open_paths(self._window, "Open", files.DATA_FILTER), choose=choose)

    def browse_with_recipe(self) -> None:
        recipe = files.ask_open_path(self._window, "Recipe to repeat", files.RECIPE_FILTER)
        if recipe and (
            paths := files.ask_open_paths(self._window, "Data to repeat it on", files.DATA_FILTER)
        ):
            self._jobs.start(f"Reading {recipe.name}", lambda: load_recipe(recipe), partial(self.open, paths))

    def open(self, paths: Sequence[Path], recipe: Recipe | None = None, *, choose: bool = False) -> None:
        """With `choose`, the reading options are shown even if the file needs none."""
        if paths:
            route = partial(self._route, recipe or Recipe(), choose)
            self._jobs.start("Opening", lambda: _kinds(paths), route)

    def read_again(self) -> None:
        opened = self._document.current
        assert opened is not None
        paths, recipe = opened.paths, Recipe(reading=opened.dataset.recipe.reading)

        def ask(kind: FileKind) -> None:
            self._ask(_Request(paths, recipe, kind is FileKind.TABLE, opened))

        self._jobs.start("Opening", lambda: file_kind(paths[0]), ask)

    def open_sample(self, sample: Sample) -> None:
        self._jobs.start(f"Opening {sample.title}", lambda: _with_edits(opening_sample(sample)), self._add)

    def plant(self) -> None:
        from tcgui.gui.dialogs.planted import PlantedDialog

        PlantedDialog(self._window).ask(
            lambda spec: self._jobs.start("Planting", lambda: _with_edits(planting(spec)), self._add)
        )

    def load(self, path: Path, then: Callable[[list[OpenDataset]], object]) -> None:
        def done(loaded: _Loaded) -> None:
            then(self._add(loaded))

        self._jobs.start(f"Opening {path.name}", lambda: _with_edits(loading(path)), done)

    def _route(self, recipe: Recipe, choose: bool, kinds: dict[Path, FileKind | None]) -> None:
        begin = self._ask if choose else self._read
        tables = tuple(path for path, kind in kinds.items() if kind is FileKind.TABLE)
        for path, kind in kinds.items():
            if kind is None:
                self.load(path, partial(self._adopt_project, path))
            elif kind is not FileKind.TABLE or len(tables) == 1:
                begin(_Request((path,), recipe, kind is FileKind.TABLE))
        if len(tables) > 1:
            text = f"Stack these {len(tables)} tables into one tensor, aligned by their labels?"
            box = message_box(self._window, QMessageBox.Icon.Question, "Open", text)
            stack = box.addButton("Stack them", QMessageBox.ButtonRole.AcceptRole)
            stack.clicked.connect(lambda: begin(_Request(tables, recipe, True)))
            apart = box.addButton("Open each by itself", QMessageBox.ButtonRole.ActionRole)
            apart.clicked.connect(lambda: [begin(_Request((path,), recipe, True)) for path in tables])
            box.addButton(QMessageBox.StandardButton.Cancel)
            box.open()

    def _read(self, request: _Request) -> None:
        def done(loaded: _Loaded) -> None:
            self._add(loaded, request.paths)
            old = request.replaces
            if old in self._document.opened and not old.unsaved and old.live is None:
                self._document.remove(old)

        def stopped(error: Exception | None) -> bool:
            # The import dialog shows a table's problem beside the options that can mend it.
            mendable = isinstance(error, InputError) and request.table and not request.recipe.edits
            if isinstance(error, AmbiguousInputError):
                self._settle(request, error)
            elif mendable:
                self._ask(request)
            return mendable or isinstance(error, AmbiguousInputError)

        work = partial(repeating, request.paths, request.recipe)
        self._jobs.start(request.title, lambda: _with_edits(work()), done, stopped=stopped)

    def _settle(self, request: _Request, doubt: AmbiguousInputError) -> None:
        if request.table or doubt.option == "variable":
            self._ask(request, doubt.question)
            return
        box = message_box(self._window, QMessageBox.Icon.Question, request.title, doubt.question)
        for wording, value in doubt.choices.items():
            answered = request.reading(structs.replace(request.recipe.reading, **{doubt.option: value}))
            answer = box.addButton(without_mnemonic(wording), QMessageBox.ButtonRole.ActionRole)
            answer.clicked.connect(lambda _=False, answered=answered: self._read(answered))
        box.addButton(QMessageBox.StandardButton.Cancel)
        box.open()

    def _ask(self, request: _Request, question: str = "") -> None:
        paths, options = request.paths, request.recipe.reading

        def read(chosen: ReadOptions) -> None:
            self._read(request.reading(chosen))

        def show_tree(nodes: tuple[Node, ...]) -> None:
            from tcgui.gui.dialogs.contents import ContentsDialog

            ContentsDialog(self._window, paths[0], nodes, options, question).ask(read)

        if request.table:
            from tcgui.gui.dialogs.table import TableDialog

            TableDialog(self._window, paths, options).ask(read)
        else:
            self._jobs.start(request.title, lambda: contents(paths[0]), show_tree)

    def _add(self, loaded: _Loaded, paths: tuple[Path, ...] = ()) -> list[OpenDataset]:
        if len(paths) == 1:
            files.remember_file(paths[0])
        for dataset, observations in loaded:
            self._jobs.announced.emit(f"Opened {dataset.name}: {shape_text(observations.shape)}.")
        return [self._document.add(dataset, observations, paths) for dataset, observations in loaded]

    def _adopt_project(self, path: Path, added: list[OpenDataset]) -> None:
        files.remember_file(path)
        self._jobs.announced.emit(f"Opened {path.name}: {listing([each.dataset.name for each in added])}.")
        if added == self._document.opened:
            self.project_opened.emit(path)
