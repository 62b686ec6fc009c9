"""`tcgui --self-test`: the main job in the real window, to show that an installation is whole."""

from __future__ import annotations

import sys
import tempfile
import traceback
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QMessageBox

from tcgui.files.reading import read
from tcgui.files.writing import EXPORT_FORMATS, write
from tcgui.gui.panels.tabs import TABS
from tcgui.gui.window import Window
from tcgui.gui.worker import Worker
from tcgui.progress import finish
from tcgui.workflow.report import reporting
from tcgui.workflow.samples import SAMPLES

_POLL_MS = 50
_FEWEST_COLOURS = 50


def self_test(window: Window) -> int:
    """Print a line for each step, and return the exit status."""
    faults: list[BaseException] = []
    sys.excepthook = lambda _kind, error, _traceback: faults.append(error)
    try:
        with tempfile.TemporaryDirectory() as folder:
            _main_job(window, Path(folder))
    except Exception as error:
        faults.append(error)
    Worker.stop_all()
    for fault in faults:
        traceback.print_exception(fault)
    print("The self-test failed." if faults else "The self-test passed.")
    return int(bool(faults))


def _main_job(window: Window, folder: Path) -> None:
    document = window.document
    window.opening.open_sample(SAMPLES[0])
    _wait(window)
    print(f"Opened {SAMPLES[0].title}.")

    # The test stays on this computer, whatever scheduler the user has set.
    window.form.scheduler.blockSignals(True)
    window.form.scheduler.clear()
    window.commands["complete"].trigger()
    _wait(window)
    dataset, run = document.dataset, document.run
    if dataset is None or run is None:
        raise RuntimeError("Complete gave no run.")
    print(f"Completed it. {run.result.method}")

    for name in TABS:
        window.show_tab(name)
        _wait(window)
        image = window.tabs.view(name).grab().toImage()
        if len(np.unique(np.frombuffer(image.constBits(), np.uint32))) < _FEWEST_COLOURS:
            raise RuntimeError(f"The {name} tab is blank.")
    print(f"Drew {', '.join(TABS)}.")

    for form in EXPORT_FORMATS:
        path = folder / f"completed{form.suffixes[0]}"
        write(run.result, path)
        if read(path).shape != run.result.observations.shape:
            raise RuntimeError(f"The {form.name} export came back in another shape.")
    finish(reporting(dataset, run, folder / "report.html"))
    print("Exported it in every format, read each back, and wrote a report.")


def _wait(window: Window) -> None:
    """Run the event loop until the workers have been idle twice running, since one may start the next."""
    idle, loop = 0, QEventLoop()
    while idle < 2:
        QTimer.singleShot(_POLL_MS, loop.quit)
        loop.exec()
        idle = 0 if Worker.active else idle + 1
    if (box := window.findChild(QMessageBox)) is not None:
        raise RuntimeError(f"{box.text()}\n{box.detailedText()}")
