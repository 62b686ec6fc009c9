"""A small map of a tensor's holes, which shows what an edit or a reading option would give."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from tcgui.data.cells import shape_text
from tcgui.data.observations import Observations
from tcgui.diagnostics.pattern.applicable import applicable_count
from tcgui.gui.maps.mask import MaskMap
from tcgui.gui.widgets import column, label
from tcgui.gui.worker import Background
from tcgui.wording import share_text


class TensorPreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.summary = label(role="heading")
        self.map = MaskMap()
        self.map.setMinimumHeight(15 * self.fontMetrics().height())
        policy = self.map.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.map.setSizePolicy(policy)
        self._counting = Background(self)
        layout = column(self.summary, self.map)
        layout.setContentsMargins(0, 6, 0, 0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def wait(self, text: str) -> None:
        self._counting.cancel()
        self.summary.setText(text)

    def empty(self, text: str) -> None:
        self.wait(text)
        self.map.hide()

    def show_tensor(
        self, observations: Observations, lead: str, modes: tuple[int, int] | None = None
    ) -> None:
        def summarise(cells: int) -> None:
            share = share_text(len(observations) / max(1, cells))
            self.summary.setText(f"{lead}: {shape_text(observations.shape)}, {share} observed")

        self._counting.run(lambda: applicable_count(observations), summarise)
        self.map.show()
        self.map.show_observations(observations, *(modes or ()))
