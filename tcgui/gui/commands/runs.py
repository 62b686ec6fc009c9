"""Renaming and deleting runs."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QMessageBox, QWidget

from tcgui.gui.document import Document
from tcgui.gui.errors import message_box


def rename_run(window: QWidget, document: Document) -> None:
    opened, run = document.current, document.run
    assert opened is not None and run is not None

    def rename(name: str) -> None:
        if name.strip():
            renamed = replace(run, name=name.strip())
            document.set_runs(
                opened, tuple(renamed if each is run else each for each in opened.dataset.runs), renamed
            )

    dialog = QInputDialog(window)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Rename run")
    dialog.setLabelText("Name")
    dialog.setTextValue(run.name)
    dialog.textValueSelected.connect(rename)
    dialog.open()


def delete_run(window: QWidget, document: Document) -> None:
    opened, run = document.current, document.run
    assert opened is not None and run is not None
    text = f"Delete the run '{run.name}'? This cannot be undone."
    box = message_box(window, QMessageBox.Icon.Question, "Delete run", text)
    box.addButton("Delete", QMessageBox.ButtonRole.DestructiveRole).clicked.connect(
        lambda: document.set_runs(opened, tuple(each for each in opened.dataset.runs if each is not run))
    )
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.open()
