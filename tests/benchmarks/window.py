"""How quickly tcgui starts, what live plots cost a fit, and how fluid the window is with 10 million cells.

    python -m tests.benchmarks.window [launch] [command] [live] [fluid]

It draws on the display if there is one, and off screen with QT_QPA_PLATFORM=offscreen.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer

import tcgui
from tcgui.completion.settings import Settings
from tcgui.data.edits import DeclareMissing
from tcgui.gui.app import launch
from tcgui.gui.maps.heatmap import Heatmap
from tcgui.gui.panels.tabs import TABS
from tcgui.gui.worker import Worker
from tests.gui.user import keep_preferences_in, pause, settle, wait_until

LARGE = (250, 200, 200)
TICK_MS = 5
LIBRARIES = "numpy, scipy.optimize, numba, h5netcdf"
PAINT_AND_LEAVE = "QApplication.processEvents(); window.repaint(); import os; os._exit(0)"
EMPTY_WINDOW = """
import pyqtgraph as pg
from PySide6.QtWidgets import QApplication, QMainWindow
application, window = QApplication([]), QMainWindow()
window.setCentralWidget(pg.PlotWidget())
window.resize(1280, 720)
window.show()
"""
OUR_WINDOW = """
import tcgui.cli
from tcgui.gui.app import QApplication, launch
window = launch()
"""


def report(what, figure, target):
    print(f"{what:<66}{figure:>24}   {target}", flush=True)


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def compare(what, ours, theirs, repeats, target):
    mine, peer = np.min([(seconds(ours), seconds(theirs)) for _ in range(repeats)], axis=0)
    report(what, f"{mine:.2f} s / {peer:.2f} s = {mine / peer:.2f}", target)


def planted(shape, missing):
    rng = np.random.default_rng(0)
    values = np.einsum("ir,jr,kr->ijk", *(rng.random((size, 5)) for size in shape), optimize=True)
    values += rng.normal(0, 0.05, shape)
    values[rng.random(shape) < missing] = np.nan
    return values


def open_planted(window, folder, shape, missing):
    np.save(folder / "planted.npy", planted(shape, missing))
    return lambda: (window.opening.open([folder / "planted.npy"]), settle())


def fit(window, settings):
    window.document.request_fit(settings)
    run_until(window.jobs.changed, lambda: not window.fitting.busy)


def run_until(signal, condition):
    loop = QEventLoop()
    signal.connect(loop.quit)
    while not condition():
        loop.exec()


def in_python(code, folder):
    """Both sides keep their bytecode, as an installed program does."""
    environment = os.environ | {
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(folder / "bytecode"),
    }
    return partial(subprocess.run, [sys.executable, "-c", code], env=environment, check=True)


def time_launch(folder):
    ours, empty = (in_python(code + PAINT_AND_LEAVE, folder) for code in (OUR_WINDOW, EMPTY_WINDOW))
    compare("Launch / an empty window with one plot", ours, empty, 6, "≤ 1.5")


def time_command(folder):
    source, target = folder / "small.npy", folder / "small.h5"
    np.save(source, planted((20, 30, 15), 0.3))
    for what, flags in (("Automatic", []), ("rank 5", ["--rank", "5"])):
        words = ["complete", str(source), "-o", str(target), "--force", "-q", *flags]
        ours = in_python(f"import tcgui.cli; raise SystemExit(tcgui.cli.main({words}))", folder)
        libraries = in_python(f"import {LIBRARIES}", folder)
        compare(f"tcgui complete, 9,000 cells, {what} / importing its libraries", ours, libraries, 3, "≤ 3")


def time_live_plots(window, folder):
    open_planted(window, folder, (100, 100, 100), 0.5)()
    window.show_tab("Fit")
    data = window.document.observations
    settings = Settings(rank=10, ridge=0.1, starts=1, tolerance=0, max_sweeps=150)

    def through_the_api():
        tcgui.complete(data, settings=settings)

    through_the_api()
    times = []
    for _ in range(3):
        times.append((seconds(lambda: fit(window, settings)), seconds(through_the_api)))
        settle()
    live, plain = np.min(times, axis=0)
    report(
        "A fit with live plots / through the API",
        f"{live:.2f} s / {plain:.2f} s = {live / plain:.2f}",
        "≤ 1.1",
    )


@contextmanager
def latency(what):
    """How long an event that comes at a random moment waits: long stalls count by their length."""
    ticks = [time.perf_counter()]
    timer = QTimer(interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    yield
    timer.stop()
    ends = np.array([*ticks, time.perf_counter()])
    moments = np.linspace(ends[0], ends[-1], 10_000)
    waits = 1000 * (ends[np.searchsorted(ends, moments)] - moments)
    report(
        f"Event loop, {what}: 99th percentile (worst)",
        f"{np.percentile(waits, 99):.0f} ms ({waits.max():.0f})",
        "≤ 50 ms",
    )


def time_redraws(what, heatmap, change):
    def redraw(number):
        shown = heatmap.drawn
        change(number)
        while heatmap.drawn is shown:
            QEventLoop().processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        heatmap.viewport().repaint()

    times = []
    for number in range(1, 11):
        settle()
        times.append(1000 * seconds(lambda number=number: redraw(number)))
    report(f"Redraw, {what}: median (worst)", f"{np.median(times):.0f} ms ({max(times):.0f})", "≤ 50 ms")


def time_cancels(what, window, start):
    times, threads = [], []
    for delay in (100, 500, 1500, 3000):
        start()
        pause(delay)
        working = set(window.jobs.running)
        times.append(seconds(lambda: (window.jobs.cancel(), window.repaint())))
        threads.append(times[-1] + seconds(partial(wait_until, partial(working.isdisjoint, Worker.active))))
        settle()
    for until, each in (("the window is free", times), ("its thread has ended", threads)):
        figure = f"{np.median(each):.2f} s ({max(each):.2f})"
        report(f"Cancel {what}, until {until}: median (worst)", figure, "≤ 0.25 s")


def time_large(window, folder):
    document, opening = window.document, open_planted(window, folder, LARGE, 0.2)
    with latency("opening"):
        opening()
    pattern = window.tabs.view("Pattern")
    time_redraws("Pattern, next slice", pattern.map, pattern.chooser.indices[2].slider.setValue)
    time_redraws("Pattern, zoom", pattern.map, lambda _: pattern.map.zoom(0.9, 0.9))
    with latency("editing"):
        document.request_edit(DeclareMissing((float(document.observations.values[0]),)))
        settle()
    time_cancels("Automatic", window, lambda: document.request_fit(Settings()))
    with latency("fitting"):
        fit(window, Settings(rank=5, ridge=0.1, starts=1, max_sweeps=10))
        settle()
    with latency("visiting every tab"):
        for name in TABS:
            window.show_tab(name)
            settle()
    window.show_tab("Result")
    result = window.tabs.view("Result")
    time_redraws(
        "Result, next slice", result.slices.findChild(Heatmap), result.chooser.indices[2].slider.setValue
    )
    with latency("saving"):
        window.project.adopt(folder / "large.tcgui")
        window.project.save()
        settle()
    with latency("exporting"):
        run = document.run
        window.jobs.start("Exporting", lambda: tcgui.write(run.result, folder / "large.h5"), lambda _: None)
        settle()


def main(parts):
    with tempfile.TemporaryDirectory() as name:
        keep_preferences_in(name)
        if "launch" in parts:
            time_launch(Path(name))
        if "command" in parts:
            time_command(Path(name))
        window = launch()
        window.resize(1280, 720)
        wait_until(lambda: Worker.active)
        settle()
        if "live" in parts:
            time_live_plots(window, Path(name))
        if "fluid" in parts:
            time_large(window, Path(name))
        Worker.stop_all()


if __name__ == "__main__":
    main(sys.argv[1:] or ("launch", "command", "live", "fluid"))
