"""One float64 ALS sweep, with its objective, against an epoch of SPLATT's `complete -a als`.

    python -m tests.benchmarks.sweep PATH_TO_SPLATT

SPLATT's completion code is on the sc16 branch of github.com/ShadenSmith/splatt. Both programs get the same
number of threads: all the cores, or NUMBA_NUM_THREADS. Each figure is the best of several sweeps.
"""

import argparse
import os
import re
import subprocess
import tempfile
import time
from itertools import islice, pairwise
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pyarrow as pa
from pyarrow import csv

import tcgui
from tcgui.data.planted import PlantedSpec, plant
from tcgui.engine.parallel import THREADS

RANKS = (10, 30)
SWEEPS = 6
RIDGE = 0.2


def scattered(shape, entries):
    missing = 1 - entries / np.prod(shape, dtype=float)
    return plant(PlantedSpec(shape=shape, rank=10, missing=missing)).observations


def skewed(shape, entries):
    """As in ratings and logs, a few indices of each mode hold most of the entries."""
    random = np.random.default_rng(0)
    cells = np.stack([random.permutation(n)[(n * random.random(entries) ** 4).astype(int)] for n in shape])
    cells = np.unravel_index(np.unique(np.ravel_multi_index(cells, shape)), shape)
    return tcgui.Observations(np.stack(cells, axis=1), random.standard_normal(len(cells[0])), shape)


TENSORS = {
    "214 × 61 × 144, 60%": lambda: scattered((214, 61, 144), 1_128_000),
    "200³, 10%": lambda: scattered((200, 200, 200), 800_000),
    "20000 × 5000 × 200, 3M": lambda: scattered((20000, 5000, 200), 3_000_000),
    "60 × 50 × 40 × 30, 20%": lambda: scattered((60, 50, 40, 30), 720_000),
    "30000 × 8000 × 50, skewed 1M": lambda: skewed((30000, 8000, 50), 1_000_000),
}


def write_tns(observations, path):
    columns = [*(observations.indices.T + 1), observations.values]
    table = pa.table({str(number): column for number, column in enumerate(columns)})
    csv.write_csv(table, path, csv.WriteOptions(include_header=False, delimiter=" "))


def shortest(moments):
    return min(later - earlier for earlier, later in pairwise(moments))


def splatt_seconds(binary, path, rank):
    options = f"-a als -r {rank} -i {SWEEPS} -t {THREADS} --reg {RIDGE} --seed 1 --nowrite".split()
    # SPLATT calls BLAS from its own threads, and is slower if BLAS starts more.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    log = subprocess.check_output([binary, "complete", path, *options], env=environment, text=True)
    return shortest(map(float, re.findall(r"^epoch:.*time: ([\d.]+)s", log, re.MULTILINE)))


def tcgui_seconds(observations, rank):
    # From a random start, as SPLATT's is, with nothing but the exact updates.
    random = np.random.default_rng(1)
    start = [random.random((length, rank)) for length in observations.shape]
    sweeps = tcgui.als(observations, rank, RIDGE, start=start, tolerance=0, accelerate=False)
    return shortest([time.perf_counter() for _ in islice(sweeps, SWEEPS + 1)])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("splatt", type=Path, help="the SPLATT binary")
    binary = parser.parse_args().splatt.resolve()
    print(f"{f'ms a sweep, threads: {THREADS}':30}{'rank':>5}{'SPLATT':>9}{'tcgui':>9}{'ratio':>8}")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tensor.tns")
        for name, make in TENSORS.items():
            observations = make()
            write_tns(observations, path)
            for rank in RANKS:
                theirs, ours = splatt_seconds(binary, path, rank), tcgui_seconds(observations, rank)
                ratios.append(theirs / ours)
                print(f"{name:30}{rank:5}{theirs * 1e3:9.1f}{ours * 1e3:9.1f}{ratios[-1]:7.1f}×", flush=True)
    print(f"Geometric mean {geometric_mean(ratios):.1f}× (target 2×); least {min(ratios):.1f}× (target 1×)")


if __name__ == "__main__":
    main()
