"""Every pair of modes at once, and a grid of slices."""

from __future__ import annotations

import itertools
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tcgui.data.axis import index_text
from tcgui.gui.document import Cell
from tcgui.gui.maps.gallery import Gallery, Panel
from tcgui.gui.maps.shading import Shading
from tcgui.gui.maps.slicing import Slicing
from tcgui.gui.widgets import STRETCH, button, choice, column, explain, label, row
from tcgui.wording import share_text

_SLICES_A_PAGE = 30
_LEAST_SHARE_SHOWN = 0.001


def _panel(caption: str, shading: Shading) -> Panel:
    shading = replace(shading, alone=False)
    survey, slicing = shading.survey, shading.slicing
    return Panel(caption, survey.ruler(slicing.rows), survey.ruler(slicing.columns), shading.picture)


class PairsPage(Gallery):
    opened = Signal(object)
    """The `Slicing` to show as a map."""

    def __init__(self) -> None:
        super().__init__(
            "Every pair of modes, the others pooled",
            "A grey spot is a pair of indices that was never observed together. Click a map to enlarge it.",
        )
        self._slicings: list[Slicing] = []
        self.chosen.connect(lambda number: self.opened.emit(self._slicings[number]))

    def show_shading(self, shading: Shading) -> None:
        axes = shading.survey.observations.axes
        modes = [mode for mode, axis in enumerate(axes) if axis.size > 1]
        pairs = list(itertools.combinations(modes, 2)) or [(0, 1)]
        self._slicings = [Slicing(*pair, (None,) * len(axes)) for pair in pairs]
        self.set_panels(
            [
                _panel(f"{axes[each.rows].name} × {axes[each.columns].name}", replace(shading, slicing=each))
                for each in self._slicings
            ]
        )


class SlicesPage(QWidget):
    opened = Signal(object)
    """The `Slicing` to show as a map."""
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.gallery = Gallery(
            "Slices",
            "A map for each index of a mode, with the share or number of its cells observed. Click one.",
        )
        self.mode = explain(choice(), "One map for each", "The mode whose slices are shown side by side.")
        self.previous = explain(
            button("Previous", lambda: self._turn(-1)), "Previous", "The slices before these."
        )
        self.next = explain(button("Next", lambda: self._turn(1)), "Next", "The slices after these.")
        self._extent = label(role="muted", wrap=False)
        controls = row(
            label("One map for each", "muted", wrap=False),
            self.mode,
            STRETCH,
            self._extent,
            self.previous,
            self.next,
        )
        self.setLayout(column(self.gallery, controls))
        self._page = 0
        self._offered: list[tuple[str, int]] = []
        self._slicings: list[Slicing] = []
        self.mode.setMinimumContentsLength(12)
        self.mode.activated.connect(lambda: self._turn(-self._page))
        self.gallery.chosen.connect(lambda number: self.opened.emit(self._slicings[number]))

    @property
    def stepped_mode(self) -> int | None:
        return self.mode.value if isinstance(self.mode.value, int) else None

    def show_shading(self, shading: Shading) -> None:
        survey, slicing = shading.survey, shading.slicing
        axes = survey.observations.axes
        offered = [(axes[mode].name, mode) for mode in slicing.others]
        if offered != self._offered:
            self._offered, self._page = offered, 0
            self.mode.offer(offered)
        if (mode := self.stepped_mode) is None:
            return
        size, ruler = axes[mode].size, survey.ruler(mode)
        pages = -(-size // _SLICES_A_PAGE)
        self._page = min(self._page, pages - 1)
        each = -(-size // pages)
        positions = range(self._page * each, min(size, (self._page + 1) * each))
        self._slicings, panels = [], []
        for position in positions:
            index, share = ruler.index(position), survey.coverage[mode][position]
            self._slicings.append(
                one := replace(slicing, fixed=(*slicing.fixed[:mode], index, *slicing.fixed[mode + 1 :]))
            )
            caption = axes[mode].label(index) if len(positions) > 12 else index_text(axes[mode], index)
            amount = (
                share_text(share)
                if share >= _LEAST_SHARE_SHOWN or share == 0
                else f"{survey.observations.counts[mode][index]:,}"
            )
            panels.append(_panel(f"{caption} ({amount})", replace(shading, slicing=one)))
        self.gallery.set_title(
            f"{axes[slicing.rows].name} × {axes[slicing.columns].name}, for each {axes[mode].name}"
        )
        self.gallery.set_panels(panels)
        self._extent.setText(f"{positions.start + 1:,} to {positions.stop:,} of {size:,}")
        self.previous.setEnabled(self._page > 0)
        self.next.setEnabled(self._page < pages - 1)

    def mark(self, cell: Cell | None) -> None:
        holding = (number for number, slicing in enumerate(self._slicings) if slicing.place(cell))
        self.gallery.mark(next(holding, None))

    def _turn(self, pages: int) -> None:
        self._page += pages
        self.changed.emit()
