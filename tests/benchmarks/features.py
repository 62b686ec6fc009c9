"""Each feature at two sizes ten times apart, through the API, the command line and the window.

    python -m tests.benchmarks.features [api] [cli] [window] [--entries N]

A panel is well filled, with gaps along its days. A log is sparse and skewed, and has four modes. In both, the
first mode grows with the entries, so no time should grow much more than tenfold. Times are processor seconds.
The window draws on the display if there is one, and off screen with QT_QPA_PLATFORM=offscreen.
"""

import argparse
import contextlib
import io
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QToolButton

import tcgui
import tcgui.cli
from tcgui.data import areas, edits
from tcgui.diagnostics.pattern.report import inspecting
from tcgui.engine.model import CPModel
from tcgui.files.source import Source
from tcgui.files.writing import EXPORT_FORMATS
from tcgui.gui.app import launch
from tcgui.gui.panels.tabs import TABS
from tcgui.gui.plots.controls import Switch
from tcgui.gui.worker import Worker
from tcgui.progress import finish
from tcgui.workflow import project, report
from tcgui.workflow.dataset import Dataset, Run
from tcgui.workflow.recipe import Recipe
from tests.gui.user import keep_preferences_in, settle

MANUAL = partial(tcgui.Settings, rank=4, ridge=0.1, starts=1, max_sweeps=20, tolerance=0)
FITS = {
    "rank 4": MANUAL(),
    "ridge by validation": MANUAL(ridge=None),
    "non-negative": MANUAL(nonnegative=True),
    "smooth": MANUAL(smooth="day"),
    "robust": MANUAL(robust=True),
    "Automatic": tcgui.Settings(),
}
EDITS = (
    edits.DeclareMissing((0.0,)),
    edits.SetAside(areas.ValueRule(low=5)),
    edits.MarkNotApplicable(areas.Box((areas.Labels("site", ("s1",)),))),
    edits.DropIndices("site", ("s2",)),
    edits.FoldMode("day", 7),
)
STEEP, BRIEF_SECONDS = 15, 0.1


def measured_at(cells, shape, random):
    factors = tuple(random.gamma(2, 0.5, (length, 4)) for length in shape)
    values = (CPModel(factors).at(cells) * random.lognormal(0, 0.1, len(cells))).round(4)
    axes = (
        tcgui.Axis("site", shape[0], np.array([f"s{site}" for site in range(shape[0])])),
        tcgui.Axis("day", shape[1], np.datetime64("2020-01-01") + np.arange(shape[1]), ordered=True),
        *(tcgui.Axis(name, length) for name, length in zip(("hour", "kind"), shape[2:], strict=False)),
    )
    return tcgui.Observations(cells, values, shape, axes)


def panel(entries, random):
    shape = (entries // 1500, 84, 24)
    weeks = random.random((shape[0], 12, 24)) < 0.8
    return measured_at(np.argwhere(weeks.repeat(7, axis=1) & (random.random(shape) < 0.93)), shape, random)


def log(entries, random):
    shape = (entries // 40, 700, 60, 12)
    cells = np.column_stack([length * random.random(entries) ** 2 for length in shape]).astype(int)
    return measured_at(np.unique(cells, axis=0), shape, random)


def through_the_api(data, folder):
    """Yields the name of each step when it is done, as the other ways do."""
    finish(inspecting(data))
    yield "inspect"
    edits.apply_edits(data, EDITS)
    yield "five edits"
    is_filled = 2 * len(data) > data.size
    if is_filled:
        tcgui.undetermined(data, 4)
        yield "undetermined"
    for name, settings in FITS.items():
        result = tcgui.complete(data, settings=settings)
        yield f"complete: {name}"
    cells = None if is_filled else np.unique((data.indices + 1) % data.shape, axis=0)
    _ = result.values if is_filled else result.at(cells)
    yield "fills and intervals"
    tcgui.apply(result, data, "site")
    yield "apply"
    for form in EXPORT_FORMATS:
        if is_filled or form.holds_status:
            path = folder / f"export{form.suffixes[0]}"
            tcgui.write(result, path, cells, overwrite=True)
            yield f"write {form.name}"
            tcgui.read(path)
            yield f"read {form.name}"
    run = Run("run", Recipe(), result)
    dataset = Dataset("data", Source(data), runs=(run,))
    finish(report.reporting(dataset, run, folder / "report.html", overwrite=True))
    yield "report"
    finish(project.saving([dataset], folder / "work.tcgui", overwrite=True))
    yield "save the project"
    finish(project.loading(folder / "work.tcgui"))
    yield "load the project"


def through_the_command_line(data, folder):
    table = str(folder / "data.csv")
    outputs = ["-o", str(folder / "work.tcgui"), "--factors", str(folder / "factors.csv"), "--force", "-q"]
    for command, flags in (("inspect", []), ("complete", ["--rank", "4", "--max-sweeps", "20", *outputs])):
        with contextlib.redirect_stdout(io.StringIO()):
            assert tcgui.cli.main([command, table, *flags]) == 0
        yield f"tcgui {command}"


def through_the_window(window, data, folder):
    window.document.add(Dataset("data", Source(data)), data)
    settle()
    yield "window: open"
    for name in ("rank 4", "Automatic"):
        window.document.request_fit(FITS[name])
        settle()
        yield f"window: {name}"
    for tab in TABS:
        window.show_tab(tab)
        view = window.tabs.view(tab)
        switch = getattr(view, "switch", getattr(view, "pages", None))
        for page in switch.findChildren(QToolButton) if isinstance(switch, Switch) else [None]:
            if page:
                page.click()
            settle()
            window.repaint()
            yield f"{tab}: {page.text()}" if page else tab
    window.document.remove(window.document.current)


def timed(way, make, entries, folder):
    data = make(entries, np.random.default_rng(0))
    columns = {axis.name: axis.texts[column] for axis, column in zip(data.axes, data.indices.T, strict=True)}
    pd.DataFrame(columns | {"value": data.values}).to_csv(folder / "data.csv", index=False)
    seconds, started = {}, time.process_time()
    for step in way(data, folder):
        seconds[step] = time.process_time() - started
        started = time.process_time()
    return seconds


def compare(way, entries, folder):
    timed(way, panel, 6000, folder)  # Libraries and compiled code load on first use.
    for make in (panel, log):
        small, large = (timed(way, make, count, folder) for count in (entries // 10, entries))
        print(f"\n{make.__name__:32}{entries // 10:>10,}{entries:>11,}{'ratio':>8}")
        for step, seconds in large.items():
            ratio = seconds / small[step]
            remark = "  steep" * (ratio > STEEP and seconds > BRIEF_SECONDS)
            print(f"{step:32}{small[step]:10.3f}{seconds:11.3f}{ratio:7.1f}×{remark}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ways", nargs="*", default=["api", "cli", "window"])
    parser.add_argument("--entries", type=int, default=100_000, help="at the larger size")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        keep_preferences_in(name)
        ways = {"api": through_the_api, "cli": through_the_command_line}
        for way in arguments.ways:
            steps = partial(through_the_window, launch()) if way == "window" else ways[way]
            compare(steps, arguments.entries, Path(name))
        Worker.stop_all()


if __name__ == "__main__":
    main()
