"""Lists with a caption, whose entries follow the result."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox, QWidget

from tcgui.data.observations import Observations
from tcgui.gui.widgets import explain, frame, label, row


def labelled(name: str, widget: QWidget, sentence: str) -> QWidget:
    return frame(row(label(name, wrap=False), explain(widget, name, sentence)))


class NamedChoice(QComboBox):
    """`labelled` is the widget to lay out."""

    def __init__(self, name: str, sentence: str) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(200)
        self.labelled = labelled(name, self, sentence)

    def offer(self, texts: Sequence[str], first: int = 0) -> int:
        """Return which is chosen: `first`, unless these were on offer already."""
        if list(texts) != [self.itemText(item) for item in range(self.count())]:
            self.blockSignals(True)
            self.clear()
            self.addItems(texts)
            self.setCurrentIndex(first)
            self.blockSignals(False)
        return self.currentIndex()


class ModeChoice(NamedChoice):
    def follow(self, observations: Observations, first: int = 0) -> int:
        return self.offer([axis.name for axis in observations.axes], first)
