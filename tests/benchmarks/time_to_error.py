"""The time, set-up included, to recover a planted rank-10 tensor, against TensorLy and pyttb.

    uv run --group benchmarks python -m tests.benchmarks.time_to_error

The noise is 0.05, and the clock stops at a root mean square error of 0.025 from the truth on hidden cells. It
is paused while that error is measured. Each peer counts with its fastest setting, with BLAS on one thread or
on all. A peer is stopped once it has taken a quarter longer than the target ratio allows, and its ratio is
then shown as a bound.
"""

import logging
import math
import time
from functools import partial
from itertools import product

import numpy as np
import pyttb
from pyttb.gcp.handles import Objectives
from pyttb.gcp.optimizers import LBFGSB
from tensorly.decomposition import parafac
from threadpoolctl import threadpool_limits

import tcgui
from tcgui.data.planted import PlantedSpec, plant
from tcgui.engine.model import CPModel
from tcgui.engine.parallel import THREADS

RANK, NOISE, ERROR = 10, 0.05, 0.025
CASES = [(100, 0.5, 5), (100, 0.1, 30), (200, 0.02, 200)]
"""The length of each mode, the share observed, and the target ratio."""


class StoppedError(Exception):
    pass


class Race:
    """Times one fit, which shows its factors to `look` after every iteration."""

    def __init__(self, cells, truth, limit):
        self.cells, self.truth, self.limit = cells, truth, limit
        self.seconds = math.inf

    def run(self, fit):
        self.started = time.perf_counter()
        try:
            fit(self.look)
        except StoppedError:
            return self.seconds
        return math.inf

    def look(self, factors):
        paused = time.perf_counter()
        if paused - self.started > self.limit:
            raise StoppedError
        if np.sqrt(np.mean((CPModel(tuple(factors)).at(self.cells) - self.truth) ** 2)) <= ERROR:
            self.seconds = paused - self.started
            raise StoppedError
        self.started += time.perf_counter() - paused


def with_tcgui(indices, values, shape, seed, look):
    for sweep in tcgui.als(tcgui.Observations(indices, values, shape), RANK, 1e-3, seed=seed):
        look(sweep.factors)


def with_tensorly(filled, mask, look, **setting):
    def callback(model, _):
        look([model.factors[0] * model.weights, *model.factors[1:]])

    parafac(filled, RANK, 10_000, mask=mask, tol=1e-12, random_state=0, callback=callback, **setting)


def with_pyttb(filled, mask, look, spectral):
    data, random = pyttb.tensor(filled), np.random.default_rng(2)
    start = [
        data.nvecs(mode, RANK) if spectral else random.standard_normal((length, RANK))
        for mode, length in enumerate(data.shape)
    ]
    model = pyttb.ktensor(start)
    model *= data.norm() / math.sqrt(mask.mean()) / model.norm()

    def callback(vector):
        look([part.reshape(RANK, -1).T for part in np.split(vector, data.ndims)])

    solver = LBFGSB(pgtol=0, maxiter=10_000, callback=callback)
    pyttb.gcp_opt(data, RANK, Objectives.GAUSSIAN, solver, model, pyttb.tensor(mask), printitn=0)


SVD = {"init": "svd", "svd": "randomized_svd", "svd_mask_repeats": 0}
PEERS = {
    "TensorLy": [
        partial(with_tensorly, **SVD, linesearch=True),
        partial(with_tensorly, **SVD),
        partial(with_tensorly, init="random", linesearch=True),
    ],
    "pyttb": [partial(with_pyttb, spectral=True), partial(with_pyttb, spectral=False)],
}


def compare(length, share, target):
    planted = plant(PlantedSpec(shape=(length,) * 3, rank=RANK, noise=NOISE, missing=1 - share))
    observations, array = planted.observations, planted.observations.to_array()
    cells = np.random.default_rng(1).integers(length, size=(10_000, 3))
    cells = cells[np.isnan(array[tuple(cells.T)])]
    race = partial(Race, cells, CPModel(planted.truth).at(cells))
    fit = partial(with_tcgui, observations.indices, observations.values, observations.shape)
    # The first fit also loads the compiled code, as the peers' libraries have been loaded.
    ours = float(np.median([race(math.inf).run(partial(fit, seed)) for seed in range(16)][1:]))
    line = f"{f'{length}³, {share:.0%}':12}{ours:8.3f}"
    filled, mask = np.nan_to_num(array), np.isfinite(array).astype(float)
    for settings in PEERS.values():
        best = limit = 1.25 * target * ours
        for threads, setting in product(sorted({1, THREADS}), settings):
            with threadpool_limits(threads):
                best = min(best, race(best).run(partial(setting, filled, mask)))
        bound = ">" if best == limit else ""
        line += f"{f'{bound}{best:.3f}':>10}{f'{bound}{best / ours:.0f}×':>7}"
    print(f"{line}{target:7}×", flush=True)


if __name__ == "__main__":
    logging.disable()  # pyttb warns of a copy on every iteration.
    print(f"{'seconds':12}{'tcgui':>8}{''.join(f'{peer:>10}  ratio' for peer in PEERS)}{'target':>8}")
    for case in CASES:
        compare(*case)
