"""Writing out the result, the factors, a report and the recipe."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec import structs
from PySide6.QtWidgets import QWidget

from tcgui.errors import InputError
from tcgui.files.writing import writing
from tcgui.gui import files
from tcgui.gui.dialogs.export import Export, ExportDialog
from tcgui.gui.document import Document
from tcgui.gui.errors import show_error
from tcgui.gui.jobs import Jobs
from tcgui.gui.panels.settings import SettingsForm
from tcgui.gui.worker import Work
from tcgui.progress import Task
from tcgui.workflow.dataset import Dataset, Run
from tcgui.workflow.recipe import save_recipe

_FACTOR_FILTER = "Excel, a sheet for each mode (*.xlsx);;CSV (*.csv);;TSV (*.tsv);;Parquet (*.parquet)"


class Exporting:
    """Each file dialog asks before a file is replaced, so the writers are told that they may."""

    def __init__(self, window: QWidget, document: Document, jobs: Jobs, form: SettingsForm) -> None:
        self._window, self._document, self._jobs, self._form = window, document, jobs, form

    def result(self) -> None:
        dataset, run = self._chosen()

        def write(export: Export) -> None:
            self._write(export.path, partial(writing, run.result, export.path, export.cells, overwrite=True))

        ExportDialog(self._window, run.result, dataset.name, dataset.is_stale(run)).ask(write)

    def factors(self) -> None:
        _, run = self._chosen()

        def write(path: Path) -> None:
            from tcgui.files.tables.factors import write_factors

            write_factors(run.result, path, overwrite=True)

        self._ask("Export factors", "-factors.xlsx", _FACTOR_FILTER, write)

    def report(self) -> None:
        dataset, run = self._chosen()

        def write(path: Path) -> Task[None]:
            from tcgui.workflow.report import reporting

            return reporting(dataset, run, path, overwrite=True)

        self._ask("Export report", "-report.html", files.file_filter("Web page", ".html"), write)

    def recipe(self) -> None:
        assert self._document.dataset is not None
        try:
            recipe = structs.replace(self._document.dataset.recipe, settings=self._form.settings())
        except InputError as error:
            show_error(self._window, error, "Save recipe")
        else:
            self._ask(
                "Save recipe",
                "-recipe.json",
                files.RECIPE_FILTER,
                partial(save_recipe, recipe, overwrite=True),
            )

    def _chosen(self) -> tuple[Dataset, Run]:
        """The current run as it is shown: with the plain CP fills if they were asked for."""
        dataset, run = self._document.dataset, self._document.run
        assert dataset is not None and run is not None
        return dataset, Run(run.name, run.recipe, run.result.plain()) if self._document.plain else run

    def _ask(self, title: str, ending: str, filters: str, write: Callable[[Path], Task[None] | None]) -> None:
        assert self._document.dataset is not None
        name = files.stem_of(self._document.dataset.name) + ending
        if (path := files.ask_save_path(self._window, title, name, filters)) is not None:
            self._write(path, partial(write, path))

    def _write(self, path: Path, work: Work[None]) -> None:
        self._jobs.start(
            f"Writing {path.name}", work, lambda _: self._jobs.announced.emit(f"Wrote {path}."), writes=True
        )
