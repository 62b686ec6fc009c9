"""How long the Pattern and Numbers views take to redraw with ten million observations open.

    python -m tests.benchmarks.redraw [ENTRIES]

Each figure runs from the user's action until the new picture has been painted, against a target of 50 ms.
"Stall" is the 99th percentile of the time for which the event loop gave no answer.
"""

import gc
import os
import sys
import time

import numpy as np

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import Qt, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from tcgui.data.observations import Observations
from tcgui.files.source import Source
from tcgui.gui.document import Document
from tcgui.gui.maps.shading import Colouring
from tcgui.gui.plots.export import finish_drawing
from tcgui.gui.views.numbers import NumbersView
from tcgui.gui.views.pattern import PatternView
from tcgui.workflow.dataset import Dataset
from tcgui.workflow.recipe import Recipe

STEPS = 8


def tensors(entries):
    random = np.random.default_rng(0)
    side, wide = round(entries ** (1 / 3)), round((entries / 10) ** 0.5)
    for shape in ((side, side, side), (wide, wide, 10)):
        array = random.random(shape)
        yield Observations.from_array(np.where(array < 0.1, np.nan, array))
    shape = (entries // 10, entries // 100, 1000)
    keys = np.cumsum(random.integers(1, 2 * np.prod(shape) // entries * 0.99, entries))
    yield Observations(np.column_stack(np.unravel_index(keys, shape)), random.random(entries), shape)


def timed(view, action):
    start = np.array([time.perf_counter(), time.process_time()])
    action()
    finish_drawing(view)
    view.repaint()
    return 1000 * ([time.perf_counter(), time.process_time()] - start)


def stepping(view):
    slider = view.chooser.indices[2].slider
    return [timed(view, lambda: slider.setValue(slider.value() % 9 + 1)) for _ in range(STEPS)]


def zooming(view):
    view.chooser.pool_all()
    timed(view, view.invalidate)
    return [timed(view, lambda by=by: view.map.zoom(by, by)) for by in [0.5] * STEPS + [2] * STEPS]


def measured(observations):
    document = Document()
    document.add(Dataset("benchmark", Source(observations), Recipe()), observations)
    pattern, numbers = PatternView(document), NumbersView(document)
    for view in (pattern, numbers):
        view.resize(1000, 700)
    yield "first picture", [timed(pattern, pattern.show)]
    for colouring in (Colouring.PATTERN, Colouring.VALUES):
        pattern.colouring.choose(colouring)
        yield f"{colouring.lower()}: zoom", zooming(pattern)
        yield f"{colouring.lower()}: step", stepping(pattern)
    pattern.close()
    timed(numbers, numbers.show)
    yield "numbers: step", stepping(numbers)
    numbers.close()


def main():
    application = QApplication([])
    qInstallMessageHandler(lambda *_: None)
    # As the application does.
    gc.disable()
    sys.setswitchinterval(0.0005)
    ticks = []
    timer = QTimer(application, interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    for observations in tensors(int(float(sys.argv[1])) if len(sys.argv) > 1 else 10_000_000):
        print(f"{observations}\n{'ms':>24}  median  slowest   stall  median CPU")
        for name, times in measured(observations):
            stall = 1000 * np.quantile(np.diff(ticks), 0.99) if len(ticks) > 1 else np.nan
            wall, cpu = np.transpose(times)
            print(f"{name:>24} {np.median(wall):7.0f} {wall.max():8.0f} {stall:7.0f} {np.median(cpu):11.0f}")
            ticks.clear()
        gc.collect()


if __name__ == "__main__":
    main()
