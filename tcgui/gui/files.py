"""Asking for paths, and remembering the ones used."""

from __future__ import annotations

import re
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from tcgui.files.kinds import ARRAY_SUFFIXES, TNS_SUFFIXES
from tcgui.gui.errors import message_box
from tcgui.workflow.project import PROJECT_SUFFIX

_MOST_RECENT = 8
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".gz", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet")


def file_filter(name: str, *suffixes: str) -> str:
    return f"{name} ({' '.join(f'*{suffix}' for suffix in suffixes)})"


_ANY_FILTER = "All files (*)"
TABLE_FILTER = f"{file_filter('Tables', *_TABLE_SUFFIXES)};;{_ANY_FILTER}"
PROJECT_FILTER = file_filter("tcgui projects", PROJECT_SUFFIX)
RECIPE_FILTER = file_filter("Recipes", ".json")
DATA_FILTER = ";;".join(
    (
        file_filter("Data and projects", PROJECT_SUFFIX, *ARRAY_SUFFIXES, *TNS_SUFFIXES, *_TABLE_SUFFIXES),
        PROJECT_FILTER,
        _ANY_FILTER,
    )
)


def last_folder() -> Path:
    """At first, the folder that the program was started in. A launcher may have started it in the root."""
    here = Path.cwd()
    return Path(str(QSettings().value("folder", str(here if here.name else Path.home()))))


def remember_folder(path: Path) -> None:
    QSettings().setValue("folder", str(path.absolute().parent))


def recent_files() -> list[Path]:
    stored = QSettings().value("recent", [], list)
    assert isinstance(stored, list)
    return [Path(text) for text in stored]


def remember_file(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    QSettings().setValue("recent", [str(each) for each in paths][:_MOST_RECENT])
    remember_folder(path)


def ask_open_paths(parent: QWidget, title: str, filters: str) -> list[Path]:
    return [
        Path(text) for text in QFileDialog.getOpenFileNames(parent, title, str(last_folder()), filters)[0]
    ]


def ask_open_path(parent: QWidget, title: str, filters: str) -> Path | None:
    text = QFileDialog.getOpenFileName(parent, title, str(last_folder()), filters)[0]
    return Path(text) if text else None


def ask_save_path(parent: QWidget, title: str, name: str, filters: str) -> Path | None:
    """A path that is new, or that the user agreed to replace. It ends in one of the filters' suffixes."""
    text, kind = QFileDialog.getSaveFileName(
        parent, title, str(last_folder() / re.sub(r'[/\\:*?"<>|]', "-", name)), filters
    )
    if not text:
        return None
    path = Path(text)
    if not path.name.lower().endswith(_suffixes_in(filters)):
        # The file dialog asked about the name as typed, not this one.
        path = path.with_name(path.name + _suffixes_in(kind or filters)[0])
        if path.exists() and not _may_replace(parent, path):
            return None
    remember_folder(path)
    return path


def _suffixes_in(filters: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\*(\.[\w.]+)", filters))


def _may_replace(parent: QWidget, path: Path) -> bool:
    answer = QMessageBox.StandardButton
    box = message_box(parent, QMessageBox.Icon.Warning, "Replace file", f"{path.name} exists. Replace it?")
    box.setStandardButtons(answer.Yes | answer.No)
    box.setDefaultButton(answer.No)
    return box.exec() == answer.Yes


def stem_of(name: str) -> str:
    """A dataset's name without its file's suffix, to start the name of a file made from it."""
    return re.sub(r"(\.[A-Za-z]\w{0,6})+(?=$|:| and )", "", name).replace(": ", "-")
