"""Automatic against three peers, each at the setting that is best on the hidden cells.

    TCGUI_DATA=../shared uv run --group benchmarks python -m tests.benchmarks.accuracy

The tensors, the holes and the peers are those of the suite in the data folder. Its stored errors of the
peers serve for the usual holes. With --peers they are run again and timed, which takes minutes; --seed,
for other holes, and --others, for tensors outside the suite, need that too.
"""

import argparse
import importlib
import json
import os
import sys
import time
from pathlib import Path

import numpy as np

import tcgui

DATA = Path(os.environ["TCGUI_DATA"]).resolve()
sys.path.append(str(DATA / "accuracy"))
suite = importlib.import_module("cases")


def other_datasets():
    def table(name):
        return lambda: tcgui.read(DATA / "data" / "files" / name).to_array()

    return [
        suite.Dataset("nyc_taxi", lambda: suite.stored("nyc_taxi")[..., :240], 2),
        suite.Dataset("cytokines", table("RA_DataFrame.csv"), 1),
        suite.Dataset("gapminder", table("gapminder-unfiltered.tsv"), 1, 2),
    ]


def timed(function, *arguments):
    started = time.perf_counter()
    return function(*arguments), time.perf_counter() - started


def completed(given):
    result = tcgui.complete(given)
    return result.values, result.lower, result.upper


def measure(case, stored_peers):
    (values, lower, upper), seconds = timed(completed, case.given)
    if stored_peers is None:
        peers, peer_seconds = timed(importlib.import_module("peers").best_errors, case)
    else:
        peers, peer_seconds = stored_peers[case.name], np.nan
    error, inside = case.error(values), (lower <= case.truth) & (case.truth <= upper)
    row = (
        error / min(peers.values()),
        error / peers["tensorly"],
        inside[case.scored].mean(),
        seconds,
        peer_seconds,
    )
    print(f"{case.name:28}", *(f"{number:9.2f}" for number in row), flush=True)
    return row


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--peers", action="store_true")
    parser.add_argument("--others", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rerun = options.peers or options.others or options.seed
    stored_peers = None if rerun else json.loads((DATA / "accuracy" / "peers.json").read_text())
    datasets = other_datasets() if options.others else suite.DATASETS
    print(f"{'':28}", *(f"{name:>9}" for name in ("/best", "/TensorLy", "coverage", "seconds", "peers' s")))
    rows = [measure(case, stored_peers) for data in datasets for case in suite.cases(data, options.seed)]
    to_best, to_tensorly, coverage, seconds, peer_seconds = np.array(rows).T
    print(f"RMSE ÷ best peer, geometric mean: {np.exp(np.log(to_best).mean()):.3f}")
    print(f"RMSE ÷ TensorLy, geometric mean: {np.exp(np.log(to_tensorly).mean()):.3f}")
    print(f"Cases won: {(to_best < 1).sum()} of {len(rows)}; worst ratio {to_best.max():.2f}")
    print(f"Cases with coverage from 85% to 95%: {(abs(coverage - 0.9) <= 0.05).sum()} of {len(rows)}")
    print(f"Seconds: {seconds.sum():.0f}; the peers': {peer_seconds.sum():.0f}")


if __name__ == "__main__":
    main()
