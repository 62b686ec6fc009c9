"""What the centre shows while nothing is open."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from tcgui.gui.commands.opening import Opening
from tcgui.gui.files import recent_files
from tcgui.gui.widgets import (
    STRETCH,
    action_button,
    button,
    column,
    empty_out,
    explain,
    frame,
    label,
    picture,
    restyle,
    row,
    scrolling,
)
from tcgui.workflow.samples import SAMPLES

_FORMATS = "CSV, Excel, Parquet, HDF5, netCDF, MATLAB, NumPy, .tns, or a tcgui project"


class StartScreen(QWidget):
    def __init__(self, opening: Opening, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._opening = opening
        words = label("Drop a file here to fill its holes", "title"), label(_FORMATS, "muted")
        for each in words:
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        browse = action_button(actions["open"], "primary", "Open a file…", with_icon=False)
        browse.setMinimumSize(140, 32)
        inside = column(
            row(STRETCH, picture("tcgui", 52), STRETCH), *words, row(STRETCH, browse, STRETCH), margin=22
        )
        inside.setSpacing(10)
        self._zone = frame(inside, "drop")

        cards = [
            _card(each.title, each.description, each.credit, partial(opening.open_sample, each))
            for each in SAMPLES
        ]
        planted = "Make a tensor of known rank, hide some of it, and compare the fills with the truth."
        cards.append(_card("Planted tensor…", planted, "", opening.plant))
        self._recent = column()
        self._recent.setSpacing(2)
        lists = row(
            column(label("Samples", "heading"), *cards, STRETCH),
            column(label("Recent files", "heading"), self._recent, STRETCH),
        )
        lists.setSpacing(24)
        lists.setStretch(0, 2)
        lists.setStretch(1, 1)
        page = column(self._zone, lists)
        page.setSpacing(16)
        centred = frame(page)
        centred.setMaximumWidth(55 * self.fontMetrics().height())
        across = row(STRETCH, centred, STRETCH)
        across.setStretch(1, 1000)
        self.setLayout(column(scrolling(column(STRETCH, across, STRETCH, margin=14))))

    def invite(self, inviting: bool) -> None:
        restyle(self._zone, "inviting", inviting)

    def showEvent(self, _: QShowEvent) -> None:
        empty_out(self._recent)
        for path in recent_files():
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 200)
            link = button(name, partial(self._opening.open, [path]), "link")
            link.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._recent.addWidget(explain(link, path.name, str(path)))
        if not self._recent.count():
            self._recent.addWidget(label("Files that you open will be listed here.", "muted"))


def _card(title: str, description: str, credit: str, chosen: Callable[[], object]) -> QFrame:
    texts = [label(description), *([label(credit, "credit")] if credit else [])]
    for each in texts:
        each.setIndent(6)
    inside = column(
        row(explain(button(title, chosen, "link"), title, description), STRETCH), *texts, margin=7
    )
    inside.setSpacing(2)
    return frame(inside, "card")
