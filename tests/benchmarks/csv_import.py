"""Importing a long CSV file, against `pandas.read_csv` on the same file.

Run `python -m tests.benchmarks.csv_import [ROWS]`; the default is 5 million rows, and the last table has that
many cells. Both use all cores, so the machine must be quiet. They take turns, and each counts with its best
time. The import includes finding the modes and building the tensor. "Longest step" is the longest wait for a
progress report.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from tcgui.files.options import ReadOptions
from tcgui.files.reading import reading
from tcgui.progress import finish

ROUNDS = 9
UNQUOTED = pyarrow.csv.WriteOptions(quoting_style="none")
AS_R_WRITES = pyarrow.csv.WriteOptions(null_string="NA")


def tables(rows):
    random = np.random.default_rng(0)
    shape = (250, rows // 1000, 5)
    cells = np.sort(random.choice(np.prod(shape), rows, replace=False))
    station, step, kind = np.unravel_index(cells, shape)
    times = (np.datetime64("2024-01-01T00:00:00") + 3600 * np.arange(shape[1])).astype(str)
    values = random.lognormal(3, 1, rows).round(3)
    labelled = {
        "station": pa.array([f"S{number:03}" for number in range(shape[0])]).take(station),
        "time": pa.array(times).take(step),
        "pollutant": pa.array(["no2", "o3", "pm10", "pm25", "so2"]).take(kind),
        "value": values,
    }
    yield "labels and times", pa.table(labelled), UNQUOTED
    holed = pa.array(values, mask=random.random(rows) < 0.1)
    yield "the same, quoted, NA", pa.table(labelled | {"value": holed}), AS_R_WRITES
    numbers = pa.table({"a": station, "b": step, "c": kind, "value": values})
    yield "numbers, shuffled", numbers.take(random.permutation(rows)), UNQUOTED
    seconds = np.datetime64("2024-01-01T00:00:00") + np.arange(rows)
    series = {"time": seconds, "a": values, "b": values[::-1], "c": values.round(1)}
    yield "wide, distinct times", pa.table(series), UNQUOTED
    sparse = (rows // 25, 20_000, 30)
    user, item, week = np.unravel_index(random.choice(np.prod(sparse), rows, replace=False), sparse)
    ratings = {"user": user, "item": item, "week": week, "rating": random.integers(1, 6, rows)}
    yield "sparse, many labels", pa.table(ratings), UNQUOTED
    genes = {f"gene{n}": pa.array(part, mask=part < 5) for n, part in enumerate(np.split(values, 2500))}
    samples = {"sample": [f"s{n}" for n in range(rows // 2500)]}
    yield "2,500 columns, blanks", pa.table(samples | genes), UNQUOTED


def imported(path):
    ticks = [time.perf_counter()]
    source = finish(reading([path], ReadOptions()), lambda _: ticks.append(time.perf_counter()))
    ticks.append(time.perf_counter())
    return len(source.observations), ticks[-1] - ticks[0], np.diff(ticks).max()


def with_pandas(path):
    start = time.perf_counter()
    pd.read_csv(path)
    return time.perf_counter() - start


def main(rows):
    print(f"{f'{rows:,} rows':<22}{'tcgui':>8}{'pandas':>9}{'ratio':>7}{'longest step':>14}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "long.csv"
        for name, table, style in tables(rows):
            pyarrow.csv.write_csv(table, path, style)
            rounds = np.array([(*imported(path), with_pandas(path)) for _ in range(ROUNDS)])
            entries, ours, step, theirs = rounds.min(axis=0)
            assert entries > 0.85 * rows
            print(f"{name:<22}{ours:>7.2f}s{theirs:>8.2f}s{ours / theirs:>7.2f}{step:>13.2f}s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 5_000_000)
