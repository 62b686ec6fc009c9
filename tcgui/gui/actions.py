"""All that the user can ask for, as one table: title, shortcut, help, effect, and when it is possible."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence

from tcgui.gui.commands.runs import delete_run, rename_run
from tcgui.gui.dialogs.help import show_about, show_guide
from tcgui.gui.panels.tabs import TABS
from tcgui.gui.widgets import fading_icon

if TYPE_CHECKING:
    from tcgui.gui.window import Window

_Key = QKeySequence.StandardKey

MODE_DIALOGS = {
    "Re&name a mode…": "mode_edits:RenameDialog",
    "Attach &labels…": "index_edits:LabelsDialog",
    "Declare &ordered…": "mode_edits:OrderedDialog",
    "&Crop…": "mode_edits:CropDialog",
    "&Drop indices…": "index_edits:DropDialog",
    "&Fold a mode…": "mode_edits:FoldDialog",
}
EDIT_DIALOGS = {
    "Declare values &missing…": "cell_edits:MissingDialog",
    "&Set cells aside…": "cell_edits:SetAsideDialog",
    "Mark cells as not &applicable…": "cell_edits:NotApplicableDialog",
    **MODE_DIALOGS,
    "R&eorder the modes…": "mode_edits:ReorderDialog",
}
SEPARATOR = "-"
MENUS = {
    "&File": "open open_choosing open_by_recipe read_again recent samples - save save_as close - "
    "export export_factors export_report save_recipe - quit",
    "&Edit": f"undo redo - {' '.join(EDIT_DIALOGS.values())}",
    "&Model": "complete cancel_fit continue - test apply_model - refit reuse_settings rename_run delete_run",
    "&View": f"{' '.join(TABS)} - panels appearance reset_layout",
    "&Help": "guide about",
}


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    effect: Callable[[], object]
    possible: Callable[[], object] = lambda: True
    shortcut: str | QKeySequence.StandardKey = ""
    help: str = ""
    icon: str = ""


def _table(window: Window) -> Iterator[Entry]:
    document, opening, project = window.document, window.opening, window.project
    editing, fitting, exporting = window.editing, window.fitting, window.exporting

    def data() -> object:
        return document.current

    def run() -> object:
        # While a provisional result is on screen, the current run is not what the user is looking at.
        return document.run and not (document.live and document.live.result)

    def idle() -> object:
        return data() and not fitting.busy

    def reuse_settings() -> None:
        assert document.run is not None
        window.form.show_settings(document.run.recipe.settings)

    # fmt: off
    yield from (
        Entry("open", "&Open…", opening.browse, shortcut=_Key.Open, icon="open",
              help="Open a table, an array file or a project."),
        Entry("open_choosing", "Open with o&ptions…", partial(opening.browse, choose=True),
              shortcut="Ctrl+Shift+O", help="Choose the columns or the dataset yourself."),
        Entry("open_by_recipe", "Open with a rec&ipe…", opening.browse_with_recipe,
              help="Repeat saved reading options, edits and settings on new data."),
        Entry("read_again", "Readin&g options…", opening.read_again,
              lambda: document.current and document.current.paths,
              help="See how the file was read, and read it again with other choices."),
        Entry("plant", "&Planted tensor…", opening.plant),
        Entry("save", "&Save project", project.save, data, _Key.Save),
        Entry("save_as", "Save project &as…", project.save_as, data, "Ctrl+Shift+S"),
        Entry("close", "&Close dataset", project.close_dataset, data, "Ctrl+W"),
        Entry("export", "&Export…", exporting.result, run, "Ctrl+E", icon="export",
              help="Write the completed data, with each cell's interval and status."),
        Entry("export_factors", "Export &factors…", exporting.factors, run,
              help="Write the loadings of each mode as a labelled table."),
        Entry("export_report", "Export repor&t…", exporting.report, run,
              help="Write one web page on the data, the fit and how far to trust it."),
        Entry("save_recipe", "Sa&ve recipe…", exporting.recipe, data,
              help="Keep the reading options, edits and settings, to repeat them on new data."),
        Entry("quit", "&Quit", window.close, shortcut="Ctrl+Q"),
        Entry("undo", "&Undo", editing.undo, lambda: document.current and document.current.earlier,
              _Key.Undo, icon="undo"),
        Entry("redo", "&Redo", editing.redo, lambda: document.current and document.current.later,
              _Key.Redo, icon="redo"),
        Entry("complete", "&Complete", fitting.complete, idle, "Ctrl+Return",
              help="Fit the model and fill the holes."),
        Entry("cancel_fit", "Ca&ncel the fit", fitting.cancel, lambda: fitting.busy, "Ctrl+.",
              help="Stop the fit. Any result that it has reached is kept."),
        Entry("continue", "C&ontinue", fitting.resume, lambda: fitting.unfinished, "Ctrl+Shift+Return",
              help="Take up the fit where it stopped."),
        Entry("test", "&Test me…", fitting.ask_trial, idle,
              help="Hide some measured cells, fill them again, and see how the fills did."),
        Entry("apply_model", "&Apply a saved model…", fitting.apply_model, idle,
              help="Fill new slices with a model that was fitted to other data."),
        Entry("refit", "Re&fit this run", fitting.refit, lambda: document.run and idle(),
              help="Complete the data as they are now, with this run's settings."),
        Entry("reuse_settings", "&Use this run's settings", reuse_settings, run),
        Entry("rename_run", "&Rename run…", partial(rename_run, window, document), run),
        Entry("delete_run", "&Delete run…", partial(delete_run, window, document), run),
        Entry("reset_layout", "Rese&t layout", window.reset_layout),
        Entry("guide", "&Quick guide", partial(show_guide, window), shortcut="F1"),
        Entry("about", "&About tcgui", partial(show_about, window)),
    )
    # fmt: on
    for title, dialog in EDIT_DIALOGS.items():
        yield Entry(dialog, title, partial(editing.ask, dialog), data)
    for number, (name, sentence) in enumerate(TABS.items(), 1):
        yield Entry(name, name, partial(window.show_tab, name), data, f"Ctrl+{number}", sentence)


def make_actions(window: Window) -> dict[str, QAction]:
    entries = list(_table(window))
    actions = {entry.name: _action(window, entry) for entry in entries}

    def update() -> None:
        for entry in entries:
            actions[entry.name].setEnabled(bool(entry.possible()))

    document = window.document
    for signal in (document.result_changed, document.live_changed, window.jobs.changed):
        signal.connect(update)
    update()
    return actions


def _action(window: Window, entry: Entry) -> QAction:
    action = QAction(entry.title, window, statusTip=entry.help)
    if isinstance(entry.shortcut, str):
        action.setShortcut(entry.shortcut)
    else:
        action.setShortcuts(entry.shortcut)
    if entry.icon:
        action.setIcon(fading_icon(entry.icon))
        action.setIconVisibleInMenu(False)
    action.triggered.connect(lambda: entry.effect())
    return action
