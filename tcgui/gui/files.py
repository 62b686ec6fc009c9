"""Asking for paths, and remembering the ones used."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from tcgui.gui.errors import message_box

_MOST_RECENT = 8


def last_folder() -> Path:
    return Path(str(QSettings().value("folder", str(Path.home()))))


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
    """A path that is new, or that the user agreed to replace. Without a suffix it takes that of `name`."""
    text = QFileDialog.getSaveFileName(parent, title, str(last_folder() / name.replace("/", "-")), filters)[0]
    if not text:
        return None
    path = Path(text)
    if not path.suffix:
        # The file dialog asked about the name as typed, not this one.
        path = path.with_suffix(Path(name).suffix)
        if path.exists() and not _may_replace(parent, path):
            return None
    remember_folder(path)
    return path


def _may_replace(parent: QWidget, path: Path) -> bool:
    answer = QMessageBox.StandardButton
    box = message_box(parent, QMessageBox.Icon.Warning, "Replace file", f"{path.name} exists. Replace it?")
    box.setStandardButtons(answer.Yes | answer.No)
    box.setDefaultButton(answer.No)
    return box.exec() == answer.Yes
