import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from tcgui import als
from tcgui.engine import by_entries, by_mask, parallel
from tcgui.engine.als import sweeps
from tcgui.engine.parallel import map_blocks, one_blas_thread
from tcgui.engine.sampling import gibbs
from tcgui.engine.starts import start_factors
from tcgui.progress import CancelledError, cancellable, spans


@pytest.fixture
def four_threads(monkeypatch):
    with ThreadPoolExecutor(3) as pool:
        monkeypatch.setattr(parallel, "_pool", pool)
        monkeypatch.setattr(parallel, "THREADS", 4)
        yield


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(by_entries, "_BLOCK_WORK", 20_000)
    monkeypatch.setattr(by_mask, "_BLOCK_WORK", 1)
    monkeypatch.setattr(by_mask, "_BLOCK_CELLS", 1000)


def fingerprint(problem):
    start = start_factors(problem, 9, 0, 3, 0.1)
    *_, sweep = sweeps(problem, start, 0.1, nonnegative=[1], max_sweeps=6)
    *_, draw = islice(gibbs(problem, start, 3), 3)
    return sweep.objective, np.vstack(sweep.factors).tobytes(), np.vstack(draw.factors).tobytes()


@pytest.mark.usefixtures("either_way", "four_threads", "small_blocks")
class TestSameBits:
    def test_whatever_the_thread_count(self, reference, monkeypatch):
        observations = reference.noise((30, 4, 25), 0.6)
        threaded = fingerprint(reference.problem(observations))
        monkeypatch.setattr(parallel, "THREADS", 1)
        assert fingerprint(reference.problem(observations)) == threaded

    def test_when_fits_share_a_problem(self, reference):
        problem = reference.problem(reference.noise((30, 4, 25), 0.6))
        with ThreadPoolExecutor(2) as pool:
            assert set(pool.map(fingerprint, [problem] * 2)) == {fingerprint(problem)}


@pytest.mark.usefixtures("four_threads")
class TestBlocks:
    def test_answers_keep_their_order_even_when_nested(self):
        assert map_blocks(lambda n: sum(map_blocks(abs, range(n))), range(20)) == [
            sum(range(n)) for n in range(20)
        ]

    def test_an_error_reaches_the_caller(self):
        with pytest.raises(ZeroDivisionError):
            map_blocks(lambda n: 1 / (n - 17), range(50))

    def test_cancelling_stops_between_blocks(self):
        token, done = threading.Event(), []
        with cancellable(token), pytest.raises(CancelledError):
            map_blocks(lambda n: (token.set(), done.append(n)), range(100))
        assert len(done) <= 4

    def test_cancelling_stops_a_fit(self, reference):
        token, fit = threading.Event(), als(reference.noise((9, 9, 9), 0.5), 2, 0.1, tolerance=0)
        next(fit)
        token.set()
        with cancellable(token), pytest.raises(CancelledError):
            next(fit)


@pytest.mark.parametrize(("length", "most"), [(0, 3), (1, 3), (10, 3), (10, 10), (4, 0)])
def test_spans_cover_the_range_once(length, most):
    pieces = [range(length)[span] for span in spans(length, most)]
    assert [number for piece in pieces for number in piece] == list(range(length))
    assert all(0 < len(piece) <= max(most, 1) for piece in pieces)


def test_blas_gets_its_threads_back():
    before = threadpool_info()
    with one_blas_thread(), one_blas_thread():
        assert 1 in [library["num_threads"] for library in threadpool_info()] or not before
    assert threadpool_info() == before
