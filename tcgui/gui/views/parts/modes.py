"""A choice of one mode."""

from __future__ import annotations

from PySide6.QtWidgets import QComboBox, QWidget

from tcgui.data.observations import Observations
from tcgui.gui.widgets import explain, frame, label, row


def labelled(name: str, widget: QWidget, sentence: str) -> QWidget:
    return frame(row(label(name, wrap=False), explain(widget, name, sentence)))


class ModeChoice(QComboBox):
    """Its current index is the mode. `labelled` is the widget to lay out."""

    def __init__(self, name: str, sentence: str) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents, maximumWidth=160)
        self.labelled = labelled(name, self, sentence)

    def follow(self, observations: Observations, first: int = 0) -> int:
        """Offer these modes and return the chosen one, which is `first` if they are new."""
        names = [axis.name for axis in observations.axes]
        if names != [self.itemText(item) for item in range(self.count())]:
            self.blockSignals(True)
            self.clear()
            self.addItems(names)
            self.setCurrentIndex(first)
            self.blockSignals(False)
        return self.currentIndex()
