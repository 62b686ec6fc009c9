"""How the fills did on a region that was hidden for Test me."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from tcgui.data.observations import Observations
from tcgui.gui.document import Document
from tcgui.gui.maps.census import Census
from tcgui.gui.views.base import TRIAL_PLACE
from tcgui.gui.widgets import button, explain, label, row
from tcgui.gui.worker import Background

if TYPE_CHECKING:
    from tcgui.workflow.trial import Trial


def _errors_of(trial: Trial) -> Census:
    misses = np.asarray(trial.refilled.values - trial.measured)
    return Census(Observations(trial.indices, misses, trial.result.observations.shape))


class TrialBanner(QFrame):
    changed = Signal()
    """There are new `errors`, or none any more."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAccessibleName("Result of Test me")
        self.setProperty("role", "announced")
        self.errors: Census | None = None
        """Fill minus measurement, at the cells that were hidden."""
        self._background = Background(self)
        self.verdict = label()
        self.details = explain(
            button("Details", partial(document.show_place, TRIAL_PLACE), "link"),
            "Details",
            "See each refilled cell against its measurement.",
        )
        self.dismiss = explain(button("Close", self._close, "link"), "Close", "Put this test away.")
        layout = row(self.verdict, self.details, self.dismiss, margin=5)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()
        document.trial_finished.connect(self._take)
        document.observations_changed.connect(self._close)

    def _take(self, trial: Trial) -> None:
        self.verdict.setText(trial.description)
        self._background.run(partial(_errors_of, trial), self._show)

    def _close(self) -> None:
        self._background.cancel()
        self._show(None)

    def _show(self, errors: Census | None) -> None:
        self.errors = errors
        self.setVisible(errors is not None)
        self.changed.emit()
