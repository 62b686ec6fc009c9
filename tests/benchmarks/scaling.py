"""Open, inspect, fit at rank 10 and export chosen cells: 10 million entries against 1 million.

    python -m tests.benchmarks.scaling [--entries N]

The larger tensor is 10^6 × 10^5 × 10^3, and the smaller a tenth as long in each mode. Each job runs in a
fresh, warmed-up process, and its fit is a whole `tcgui.complete` with a fixed number of sweeps.
A third job has the larger shape and the smaller number of entries. It needs the same start-up, factors and
per-row workspace as the larger, so the difference between their peaks is what the entries cost.
"""

import argparse
import math
import multiprocessing
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

import tcgui
from tcgui.data.planted import PlantedSpec, plant
from tcgui.diagnostics.pattern.report import inspecting
from tcgui.progress import finish
from tests.benchmarks.sweep import write_tns

SETTINGS = tcgui.Settings(rank=10, ridge=0.2, starts=1, max_sweeps=5, tolerance=0)
ENTRIES_A_CHOSEN_CELL = 100


@dataclass
class Cost:
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    peak_bytes: int = 0


@contextmanager
def measured(costs, step):
    cost, process, done = costs.setdefault(step, Cost()), psutil.Process(), threading.Event()

    def watch():
        while not done.wait(0.01):
            cost.peak_bytes = max(cost.peak_bytes, process.memory_info().rss)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    started, cpu_started = time.perf_counter(), time.process_time()
    yield
    cost.seconds, cost.cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    done.set()
    watcher.join()
    cost.peak_bytes = max(cost.peak_bytes, process.memory_info().rss)


def job(path):
    costs = {}
    with measured(costs, "open"):
        observations = tcgui.read(path)
    with measured(costs, "inspect"):
        finish(inspecting(observations))
    with measured(costs, "fit"):
        result = tcgui.complete(observations, settings=SETTINGS)
    chosen = (len(observations) // ENTRIES_A_CHOSEN_CELL, observations.ndim)
    cells = np.unique(np.random.default_rng(0).integers(observations.shape, size=chosen), axis=0)
    with measured(costs, "export"):
        tcgui.write(result, path.with_suffix(".h5"), cells, overwrite=True)
    return costs


def warm_job(warm_up, path):
    job(warm_up)
    return job(path)


def planted_file(path, shape, entries):
    spec = PlantedSpec(shape=shape, rank=SETTINGS.rank, missing=1 - entries / math.prod(shape))
    write_tns(plant(spec).observations, path)
    return path


def in_a_fresh_process(work, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        costs = pool.submit(work, *arguments).result()
    steps = list(costs.values())
    seconds, cpu_seconds = sum(cost.seconds for cost in steps), sum(cost.cpu_seconds for cost in steps)
    return costs | {"all": Cost(seconds, cpu_seconds, max(cost.peak_bytes for cost in steps))}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--entries", type=int, default=10**7, help="in the larger tensor; its shape follows")
    many = parser.parse_args().entries
    few, shape = many // 10, (many // 10, many // 100, max(many // 10_000, 20))
    # The job whose time does not count goes first, in case a kernel is still to be compiled.
    tensors = [(shape, few), (tuple(length // 10 for length in shape), few), (shape, many)]
    with tempfile.TemporaryDirectory() as folder:
        warm_up = planted_file(Path(folder, "warm-up.tns"), (2000, 500, 50), 30_000)
        rows_alone, small, large = (
            in_a_fresh_process(warm_job, warm_up, planted_file(Path(folder, "tensor.tns"), *tensor))
            for tensor in tensors
        )
    print(f"{'seconds':10}{few:>12,}{many:>12,}{'ratio':>8}{'CPU ratio':>11}{'peak MB':>9}{'B an entry':>12}")
    for step, cost in large.items():
        ratio, cpu_ratio = cost.seconds / small[step].seconds, cost.cpu_seconds / small[step].cpu_seconds
        each = (cost.peak_bytes - rows_alone[step].peak_bytes) / (many - few)
        print(
            f"{step:10}{small[step].seconds:12.2f}{cost.seconds:12.2f}{ratio:7.1f}×{cpu_ratio:10.1f}×"
            f"{cost.peak_bytes / 1e6:9.0f}{each:12.0f}"
        )
    print("Targets: at most 15× the time, and 120 bytes an entry.")


if __name__ == "__main__":
    main()
