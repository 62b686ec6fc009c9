"""Starting the application."""

from __future__ import annotations

import gc
import logging
import signal
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from logging.handlers import RotatingFileHandler
from pathlib import Path

# Importing it makes PySide create all of its types, which can crash on a worker beside the event loop.
import pyqtgraph  # noqa: F401
from PySide6.QtCore import QEvent, QSettings, QStandardPaths, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from tcgui.gui.commands.recovery import Recovery
from tcgui.gui.errors import show_error
from tcgui.gui.panels.tabs import TABS, view_class
from tcgui.gui.theme import Appearance, theme
from tcgui.gui.window import Window
from tcgui.gui.worker import Background, Worker
from tcgui.progress import check_cancelled

_COLLECT_INTERVAL_MS = 1000
_WARM_UP_DELAY_MS = 100
_BUILD_PAUSE_MS = 60
# The GUI thread waits this long for the interpreter each time Qt calls into Python during a job.
_SWITCH_INTERVAL_S = 0.0005


class _Application(QApplication):
    file_sent = Signal(object)

    def event(self, event: QEvent) -> bool:
        # On macOS, a file opened from the Finder arrives as an event and not as an argument.
        if isinstance(event, QFileOpenEvent):
            self.file_sent.emit(Path(event.file()))
        return super().event(event)


def run(paths: Sequence[str | Path] = (), *, self_test: bool = False) -> int:
    window = launch()
    if self_test:
        from tcgui.gui.self_test import self_test as testing

        return testing(window)
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
    _log_to(folder)
    recovery = Recovery(window, window.document, window.opening, folder / "recovery")
    window.opening.open([Path(path) for path in paths])
    QTimer.singleShot(0, recovery.offer)
    status = QApplication.exec()
    # A window that is still there was not closed by the user: the display has gone, or the system is ending.
    if not window.isVisible():
        recovery.discard()
    Worker.stop_all()
    return status


def launch() -> Window:
    """Make the application and show its window. The caller runs the event loop."""
    application = _Application(sys.argv[:1])
    application.setOrganizationName("tcgui")
    application.setApplicationName("tcgui")
    application.setDesktopFileName("tcgui")
    chosen = QSettings().value("appearance")
    theme().choose(next((each for each in Appearance if each == chosen), Appearance.SYSTEM))
    window = Window()
    application.file_sent.connect(lambda path: window.opening.open([path]))
    window.closed.connect(application.exit)
    sys.excepthook = lambda _kind, error, _traceback: show_error(window, error)
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    # Left to itself, the cycle collector could destroy a widget on a worker thread.
    gc.freeze()
    gc.disable()
    collector = QTimer(window, interval=_COLLECT_INTERVAL_MS)
    collector.timeout.connect(_collect_garbage)
    collector.start()

    window.show()
    QTimer.singleShot(_WARM_UP_DELAY_MS, window, partial(_warm_up, window))
    return window


def _log_to(folder: Path) -> None:
    logger = logging.getLogger("tcgui")
    logger.addHandler(logging.StreamHandler())
    try:
        folder.mkdir(parents=True, exist_ok=True)
        file = RotatingFileHandler(folder / "tcgui.log", maxBytes=1 << 20, backupCount=1, encoding="utf-8")
    except OSError as error:
        logger.warning("No log is kept: %s", error)
    else:
        file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        logger.addHandler(file)


def _collect_garbage() -> None:
    """Collect the oldest generation that is due, as Python would have."""
    due = [count > threshold for count, threshold in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    if due[0]:
        gc.collect(max(generation for generation, is_due in enumerate(due) if is_due))


def _warm_up(window: Window) -> None:
    """Load, or on the first ever run compile, while the user chooses a file and looks at its pattern."""
    background = Background(window)

    def build(names: list[str]) -> None:
        """One view at a time, so that the window answers in between."""
        if names:
            window.tabs.view(names[0]).ensurePolished()
            QTimer.singleShot(_BUILD_PAUSE_MS, window, partial(build, names[1:]))

    def views_loaded(_: None) -> None:
        build(list(TABS))
        # What the libraries made on loading lives for ever, and visiting it would make collections stutter.
        background.run(_load_engine, lambda _: gc.freeze())

    background.run(_load_views, views_loaded)


def _load_views() -> None:
    for name in TABS:
        check_cancelled()
        view_class(name)


def _load_engine() -> None:
    import_module("tcgui.completion.complete")
    from tcgui.engine.als import warm_up

    warm_up()
