"""The controls that choose a fibre, or a stretch of several such as one car park's week."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QSpinBox

from tcgui.data.observations import Observations
from tcgui.gui.document import Document
from tcgui.gui.maps.index_chooser import IndexChooser
from tcgui.gui.views.base import DocumentView
from tcgui.gui.views.parts.choices import ModeChoice, labelled
from tcgui.gui.views.result.fibre import MOST_CELLS, FibrePanel, Stretch
from tcgui.gui.widgets import STRETCH, choice, column, row
from tcgui.limits import MAX_MODES

_FIRST_COUNT = 7


class SeriesPage(DocumentView):
    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document, document.result_changed)
        self.along = ModeChoice("Along", "The mode that the line runs along.")
        self.over = choice()
        self.over.setMinimumWidth(130)
        self.count = QSpinBox(minimum=1, maximum=MOST_CELLS, value=_FIRST_COUNT)
        self.count.setKeyboardTracking(False)
        self.indices = [IndexChooser(pooling=False) for _ in range(MAX_MODES)]
        self.fibre = FibrePanel(document, self._stretch, self.changed)
        self._arranged: tuple[Observations, int] | None = None
        self._dataset = document.current
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(18)
        over = labelled("Over", self.over, "Join several fibres end to end: the hours of each day of a week.")
        counted = labelled("How many", self.count, "How many fibres are joined, from the chosen index on.")
        controls = row(self.along.labelled, over, counted, STRETCH)
        controls.setSpacing(18)
        layout = column(controls, self._grid, self.fibre)
        layout.setStretch(2, 1)
        self.body.setLayout(layout)
        for signal in (
            self.along.currentIndexChanged,
            self.over.currentIndexChanged,
            self.count.valueChanged,
        ):
            signal.connect(self.changed)
        for chooser in self.indices:
            chooser.setParent(self.body)
            chooser.hide()
            chooser.changed.connect(self.changed)

    def redraw(self) -> None:
        """The panel draws itself, and asks `_stretch` what to show."""

    def show_selection(self) -> None:
        if self.document.result is None:
            return
        stretch, cell = self._stretch(), self.fibre.selection(self.fibre.result.observations)
        for mode, index in enumerate(cell or ()):
            # A click inside a stretch must not move it.
            if mode != stretch.over or not 0 <= index - stretch.cell[mode] < stretch.count:
                self.indices[mode].slider.setValue(index)

    def _stretch(self) -> Stretch:
        observations = self.fibre.result.observations
        longer = [mode for mode, length in enumerate(observations.shape) if length > 1] or [0]
        natural = max(
            longer, key=lambda m: (observations.axes[m].ordered, m != self.fibre.result.units.mode, m)
        )
        along = self.along.follow(observations, natural)
        if self._dataset is not self.document.current:
            # One dataset's twentieth car park says nothing about another's twentieth country.
            self._dataset = self.document.current
            for chooser in self.indices:
                chooser.slider.setValue(0)
        if self._arranged != (observations, along):
            self._arranged = observations, along
            self._arrange(observations, along)
        over = self.over.value
        self.count.setEnabled(over is not None)
        cell = tuple(chooser.slider.value() for chooser in self.indices[: observations.ndim])
        return (
            Stretch(cell, along, over, self.count.value()) if isinstance(over, int) else Stretch(cell, along)
        )

    def _arrange(self, observations: Observations, along: int) -> None:
        axes, before = observations.axes, self.over.currentText()
        others = [(axis.name, mode) for mode, axis in enumerate(axes) if mode != along]
        self.over.offer([("one fibre", None), *others])
        self.over.setCurrentIndex(max(self.over.findText(before), 0))
        self.count.setMaximum(max(2, 2 * MOST_CELLS // axes[along].size))
        shown = [mode for mode, axis in enumerate(axes) if mode != along or axis.size > MOST_CELLS]
        for mode, chooser in enumerate(self.indices):
            if mode < len(axes):
                chooser.set_axis(axes[mode])
            self._grid.addWidget(chooser, *divmod(shown.index(mode) if mode in shown else 0, 2))
            chooser.setVisible(mode in shown)
