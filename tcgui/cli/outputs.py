"""The files that `tcgui complete` is asked for."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tcgui.data.observations import Observations
from tcgui.errors import InputError
from tcgui.files.atomic import require_writable
from tcgui.files.blocks import Choice
from tcgui.files.writing import export_format, require_exportable, writing
from tcgui.progress import Progress, Task
from tcgui.workflow.dataset import Dataset
from tcgui.workflow.project import PROJECT_SUFFIX, is_project, saving
from tcgui.workflow.recipe import save_recipe


@dataclass(frozen=True)
class Outputs:
    exports: tuple[Path, ...]
    projects: tuple[Path, ...]
    factors: Path | None
    report: Path | None
    recipe: Path | None
    cells: str | None
    overwrite: bool

    @classmethod
    def of(cls, given: Namespace) -> Outputs:
        """Refuses names that could not be written."""
        projects = tuple(path for path in given.output if path.suffix.lower() == PROJECT_SUFFIX)
        exports = tuple(path for path in given.output if path not in projects)
        outputs = cls(
            exports, projects, given.factors, given.report, given.save_recipe, given.cells, given.force
        )
        if not outputs.paths:
            raise InputError("Say where the result goes, as in -o completed.h5.")
        for path in exports:
            export_format(path)
        if given.factors is not None:
            from tcgui.files.tables.factors import factor_format

            factor_format(given.factors)
        listed = [] if given.cells in (None, "filled") else [Path(given.cells)]
        outputs._require_free(inputs=[*given.files, *listed])
        return outputs

    @property
    def paths(self) -> tuple[Path, ...]:
        others = (self.factors, self.report, self.recipe)
        return (*self.projects, *self.exports, *(path for path in others if path is not None))

    def _require_free(self, inputs: Sequence[Path]) -> None:
        places = [path.resolve() for path in self.paths]
        for path, place in zip(self.paths, places, strict=True):
            if places.count(place) > 1:
                raise InputError(f"{path} is named for two outputs.")
            # A project that is saved over itself keeps all that it held.
            is_input = path.exists() and any(other.exists() and path.samefile(other) for other in inputs)
            if is_input and not (path in self.projects and is_project(path)):
                raise InputError(f"{path} is an input, and is never replaced. Choose another name.")
            if path.is_file() and not self.overwrite:
                raise InputError(f"{path} already exists. Choose another name, or add --force to replace it.")
            require_writable(path, self.overwrite)

    def chosen_cells(self, observations: Observations) -> Choice:
        """Refuses exports that their formats or the disk could not hold."""
        cells: Choice = None if self.cells is None else "filled"
        if self.cells is not None and self.cells != "filled":
            from tcgui.files.tables.cell_list import read_cells

            cells = read_cells(Path(self.cells), observations)
        for path in self.exports:
            try:
                require_exportable(observations, path, cells)
            except InputError as error:
                raise InputError(f"{error} See --cells in `tcgui complete --help`.") from error
        return cells

    def writing(self, dataset: Dataset, others: Sequence[Dataset], cells: Choice) -> Task[None]:
        """Write the dataset's last run. `others` go into a project beside it."""
        run = dataset.runs[-1]
        for path in self.projects:
            yield from saving([dataset, *others], path, self.overwrite)
        for path in self.exports:
            yield from writing(run.result, path, cells, self.overwrite)
        if self.factors is not None:
            from tcgui.files.tables.factors import write_factors

            yield Progress("Writing the factors")
            write_factors(run.result, self.factors, self.overwrite)
        if self.report is not None:
            from tcgui.workflow.report import reporting

            yield from reporting(dataset, run, self.report, overwrite=self.overwrite)
        if self.recipe is not None:
            save_recipe(run.recipe, self.recipe, self.overwrite)
