"""Each reader and writer of arrays against the library beneath it, at two sizes ten times apart.

    python -m tests.benchmarks.array_files                  formats, at 0.2 and 2 million cells
    python -m tests.benchmarks.array_files --tns 10000000   tensor text of that many entries, and of a tenth

Times are processor seconds, the best of two. A reader's peer also finds the observed cells, and a writer's
peer also asks the result for its arrays, since neither job is done without that.
"""

import argparse
import tempfile
import time
import tracemalloc
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import scipy.io
import xarray as xr
from pyarrow import csv

import tcgui


def seconds(job, repeats=2):
    def once():
        start = time.process_time()
        job()
        return time.process_time() - start

    return min(once() for _ in range(repeats))


def dataset(arrays):
    return xr.Dataset({name: (("i", "j", "k"), values) for name, values in arrays.items()})


def save_text(path, arrays):
    values = arrays["completed"]
    known = ~np.isnan(values)
    np.savetxt(path, np.column_stack([np.argwhere(known) + 1, values[known]]), "%d %d %d %.17g")


def load_labelled(path, engine):
    return xr.load_dataset(path, engine=engine)["completed"].to_numpy()


PEERS = {
    ".h5": (
        lambda path, arrays: dataset(arrays).to_netcdf(path, engine="h5netcdf"),
        partial(load_labelled, engine="h5netcdf"),
    ),
    ".nc": (
        lambda path, arrays: dataset(arrays).to_netcdf(path, engine="scipy"),
        partial(load_labelled, engine="scipy"),
    ),
    ".mat": (scipy.io.savemat, lambda path: scipy.io.loadmat(path)["completed"]),
    ".npz": (lambda path, arrays: np.savez(path, **arrays), lambda path: np.load(path)["completed"]),
    ".npy": (lambda path, arrays: np.save(path, arrays["completed"]), np.load),
    ".tns": (save_text, np.loadtxt),
}


def peer_write(save, path, result):
    fresh = replace(result)
    save(
        path, {"completed": fresh.values, "lower": fresh.lower, "upper": fresh.upper, "status": fresh.status}
    )


def peer_read(load, path):
    values = load(path)
    if path.suffix == ".tns":
        return values
    seen = ~np.isnan(values)
    return np.argwhere(seen), values[seen]


def compare_formats(folder):
    print(f"{'format':7}{'cells':>11}{'read':>8}{'÷ peer':>8}{'write':>8}{'÷ peer':>8}")
    rng = np.random.default_rng(0)
    for length in (20, 200):
        data = np.einsum("i,j,k", *(1 + rng.random(n) for n in (length, 100, 100)))
        data[rng.random(data.shape) < 0.1] = np.nan
        result = tcgui.complete(data + 0.01 * rng.normal(size=data.shape), rank=1, ridge=0.1)
        for suffix, (save, load) in PEERS.items():
            source, target, repeats = folder / f"in{suffix}", folder / f"out{suffix}", 1 + (suffix != ".tns")
            save(source, {"completed": data})
            read, write, theirs_read, theirs_write = (
                seconds(job, repeats)
                for job in (
                    partial(tcgui.read, source),
                    partial(tcgui.write, result, target, overwrite=True),
                    partial(peer_read, load, source),
                    partial(peer_write, save, target, result),
                )
            )
            figures = (read, read / theirs_read, write, write / theirs_write)
            print(f"{suffix:7}{data.size:11,}" + "{:8.3f}{:8.2f}{:8.3f}{:8.2f}".format(*figures))


def compare_tensor_text(folder, most):
    print(f"{'entries':>11}{'read':>8}{'÷ loadtxt':>11}{'bytes an entry':>16}")
    rng, path = np.random.default_rng(0), folder / "entries.tns"
    for count, shape in ((most // 10, (10**5, 10**4, 10**2)), (most, (10**6, 10**5, 10**3))):
        cells = np.unravel_index(rng.choice(np.prod(shape), count, replace=False), shape)
        table = pa.table([*(column + 1 for column in cells), rng.random(count).round(6)], names=[*"ijkv"])
        csv.write_csv(table, path, csv.WriteOptions(include_header=False, delimiter=" "))
        ours, theirs = seconds(partial(tcgui.read, path), 1), seconds(partial(np.loadtxt, path), 1)
        tracemalloc.start()
        tcgui.read(path)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"{count:11,}{ours:8.2f}{ours / theirs:11.2f}{peak / count:16.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tns", type=int, metavar="ENTRIES")
    entries = parser.parse_args().tns
    with tempfile.TemporaryDirectory() as scratch:
        if entries:
            compare_tensor_text(Path(scratch), entries)
        else:
            compare_formats(Path(scratch))
