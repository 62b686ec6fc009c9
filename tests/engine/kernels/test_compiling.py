import os
import subprocess
import sys
import threading

import pytest
from numba.core import event

from tcgui import als
from tcgui.engine.als import warm_up
from tcgui.engine.kernels import compiling
from tcgui.progress import CancelledError, cancellable


def test_after_warming_up_no_rank_shape_or_model_compiles(reference):
    warm_up()
    with event.install_recorder("numba:compiler_lock") as recorder:
        for shape, rank in [((30, 30, 30), 17), ((5, 6), 1), ((3, 3, 3, 3), 8)]:
            list(als(reference.noise(shape, 0.8), rank, 0, nonnegative=[0], max_sweeps=2))
    assert recorder.buffer == []


def test_cancelling_does_not_wait_for_the_compiler(monkeypatch):
    token, finish = threading.Event(), threading.Event()

    def slow_compile(function, _):
        token.set()
        finish.wait()
        return function

    monkeypatch.setattr(compiling, "_compile", slow_compile)
    monkeypatch.setattr(compiling, "_loaders", [])
    answer = compiling.kernel()(lambda: 42)
    try:
        with cancellable(token), pytest.raises(CancelledError):
            answer()
    finally:
        finish.set()
    assert answer() == 42


FIT_BOTH_WAYS = """
import numpy as np, tcgui
from tcgui.engine.problem import Problem

random = np.random.default_rng(0)
truth = np.einsum("ir,jr,kr", *(random.standard_normal((n, 9)) for n in (20, 37, 22)))
observations = tcgui.Observations.from_array(np.where(random.random(truth.shape) < 0.6, truth, np.nan))
for by_mask in (False, True):
    Problem.goes_by_mask = lambda *_: by_mask
    *_, last = tcgui.als(observations, 9, 0, max_sweeps=30)
    print(abs(np.einsum("ir,jr,kr", *last.factors) - truth).max())
"""


def test_a_plain_processor_with_no_writable_cache_fits(tmp_path):
    """Also the only test of four-lane vectors on a machine that has eight."""
    (tmp_path / "file").touch()
    settings = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": str(tmp_path / "file" / "cache"),
        "NUMBA_CPU_NAME": "generic",
    }
    errors = subprocess.check_output([sys.executable, "-c", FIT_BOTH_WAYS], env=os.environ | settings).split()
    assert [float(error) < 1e-6 for error in errors] == [True, True]
