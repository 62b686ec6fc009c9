"""The quick guide and the About box."""

from __future__ import annotations

from PySide6.QtWidgets import QMessageBox, QWidget

from tcgui.gui.errors import message_box
from tcgui.gui.widgets import icon
from tcgui.workflow.samples import SAMPLES

_GUIDE = """\
1. Open a file. Pattern shows its holes, and Findings lists what you should know.
2. Click Complete. Automatic needs no settings.
3. Export the result, with a 90% interval and a status for every cell.

A fill is supported if the observations fix it, and weak if there is a reason to doubt it. \
An undetermined cell stays missing, since any value would fit. Click a cell to see its reason.

Rest the pointer on any setting or statistic for a sentence of help. \
Right-click a plot to copy or save it; scroll to zoom, and double-click to see it all."""


def show_guide(parent: QWidget) -> None:
    _show(parent, "Quick guide", "Open, Complete, Export", _GUIDE)


def show_about(parent: QWidget) -> None:
    from importlib.metadata import metadata

    package = metadata("tcgui")
    paragraphs = (
        f"{package['Summary']}.",
        "MIT licence.",
        *(f"{each.title}: {each.credit}" for each in SAMPLES),
    )
    _show(parent, "About tcgui", f"tcgui {package['Version']}", "\n\n".join(paragraphs))


def _show(parent: QWidget, title: str, heading: str, text: str) -> None:
    box = message_box(parent, QMessageBox.Icon.NoIcon, title, heading)
    box.setIconPixmap(icon("tcgui").pixmap(48))
    box.setInformativeText(text)
    box.open()
