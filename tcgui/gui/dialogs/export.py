"""Exporting a result: the format and the cells first, with the size, and then the file."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QWidget

from tcgui.completion.result import Result
from tcgui.data.cells import Indices
from tcgui.files.blocks import Choice, cell_count
from tcgui.files.writing import EXPORT_FORMATS, ExportFormat, export_size, require_exportable
from tcgui.gui import files
from tcgui.gui.dialogs.base import Dialog
from tcgui.gui.widgets import button, choice, label, without_mnemonic
from tcgui.gui.worker import Background
from tcgui.wording import size_text

_LISTED = "listed"
_CELLS = (("All cells", None), ("Only the filled cells", "filled"), ("Cells listed in a file", _LISTED))


@dataclass(frozen=True, eq=False)
class Export:
    path: Path
    cells: Choice


def _format_like(name: str, *, table: bool) -> ExportFormat:
    """The format that the data came in, if it holds all of a result."""
    file = name.partition(": ")[0].lower()
    candidates = (
        form
        for wanted in (file, ".csv" if table else ".h5")
        for form in EXPORT_FORMATS
        if form.holds_status and wanted.endswith(form.suffixes)
    )
    return next(candidates)


class ExportDialog(Dialog[Export]):
    def __init__(self, parent: QWidget, result: Result, name: str, stale: bool) -> None:
        purpose = "Observed values go out unchanged. Cells that the data cannot determine stay missing."
        super().__init__(parent, "Export", purpose, "Export…")
        self._result, self._name = result, files.stem_of(name)
        self._listed: Indices | None = None
        self._reader, self._checker = Background(self), Background(self)
        formats = choice((f"{each.name} ({each.suffixes[0]})", each) for each in EXPORT_FORMATS)
        self.format = self.form.add("Format", formats, "A table goes back long or wide, as it came.")
        self.cells = self.form.add("Cells", choice(_CELLS), "Which cells to write.")
        sentence = "A table with a column for each mode, and a row of labels for each cell."
        self.list = self.form.add("List", button("Choose a table of cells…", self._choose_list), sentence)
        self.volume = self.form.add_fact("Size", "", "An estimate of the size of the file.")
        self.holds = self.form.add_fact("Holds", "", "What is written for each cell.")
        self.form.add_fact("Fills", result.method, "What made the fills.")
        if stale:
            self.body.addWidget(
                label("This run was made before your latest edits, and does not have them.", "warning")
            )
        self.body.addStretch(1)
        self.format.choose(_format_like(name, table=result.observations.layout is not None))
        self.format.currentIndexChanged.connect(self.refresh_safely)
        self.cells.currentIndexChanged.connect(self.refresh_safely)

    def refresh(self) -> None:
        form, observations = self._format(), self._result.observations
        self.form.setRowVisible(self.list, self.cells.value == _LISTED)
        self.holds.setText("Value, 90% interval and status" if form.holds_status else "Values only")
        self._checker.cancel()
        self.ok.setEnabled(self.cells.value != _LISTED or self._listed is not None)
        if not self.ok.isEnabled():
            self.volume.setText("–")
            return
        # Free space is checked on writing, once it is known which disk the file goes to.
        cells, path = self._cells(), Path("no folder yet", f"export{form.suffixes[0]}")
        count = f"{'up to ' if isinstance(cells, str) else ''}{cell_count(observations, cells):,} cells"
        self.volume.setText(f"About {size_text(export_size(observations, path, cells))}, {count}")
        self._checker.run(lambda: require_exportable(observations, path, cells), lambda _: None, self.refuse)

    def answer(self) -> Export | None:
        form = self._format()
        name = f"{self._name}-completed{form.suffixes[0]}"
        path = files.ask_save_path(self, "Export", name, files.file_filter(form.name, *form.suffixes))
        return None if path is None else Export(path, self._cells())

    def _format(self) -> ExportFormat:
        return EXPORT_FORMATS[self.format.currentIndex()]

    def _cells(self) -> Choice:
        return self._listed if self.cells.value == _LISTED else "filled" if self.cells.value else None

    def _choose_list(self) -> None:
        path = files.ask_open_path(self, "Cells to export", files.TABLE_FILTER)
        if path is None:
            return
        observations = self._result.observations

        def read() -> Indices:
            from tcgui.files.tables.cell_list import read_cells

            return read_cells(path, observations)

        self._listed = None
        self.list.setText(without_mnemonic(path.name))
        self.refresh_safely()
        self._reader.run(read, self._take_list, self.refuse)

    def _take_list(self, cells: Indices) -> None:
        self._listed = cells
        self.refresh_safely()
