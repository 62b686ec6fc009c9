"""How often live plots are drawn. Drawing holds the interpreter, which the fit is waiting for."""

from __future__ import annotations

from PySide6.QtCore import QObject, QTimer

from tcgui.gui.views.base import DocumentView

_INTERVAL_MS = 300


class LivePace(QObject):
    """Redraws a view at once when a fit enters another stage, and a few times a second within one."""

    def __init__(self, view: DocumentView) -> None:
        super().__init__(view)
        self._view = view
        self._stage: object = ()
        self._timer = QTimer(self, singleShot=True, interval=_INTERVAL_MS)
        self._timer.timeout.connect(view.invalidate)
        view.document.live_changed.connect(self._follow)

    def _follow(self) -> None:
        live = self._view.document.live
        stage = live and (live.search is None, live.fit is None, live.result is None)
        if stage != self._stage:
            self._stage = stage
            self._timer.stop()
            self._view.invalidate()
        elif not self._timer.isActive():
            self._timer.start()
