import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls

from tcgui import Observations, als


@given(
    shape=st.lists(st.integers(1, 7), min_size=2, max_size=4).map(tuple),
    rank=st.integers(1, 12),
    ridge=st.sampled_from([1e-3, 1.0]),
    seed=st.integers(0, 1000),
)
def test_rows_equal_those_of_nnls(reference, shape, rank, ridge, seed):
    observations, start = (
        reference.noise(shape, 0.7, seed),
        [abs(f) for f in reference.factors(shape, rank, seed)],
    )
    (sweep,) = als(observations, rank, ridge, start=start, nonnegative=True, max_sweeps=1, accelerate=False)
    expected = reference.sweep(observations, start, ridge, nnls)
    np.testing.assert_allclose(np.vstack(sweep.factors), np.vstack(expected), atol=1e-7)


@given(rank=st.integers(2, 12), seed=st.integers(0, 1000))
def test_singular_rows_reach_the_least_squares_of_nnls(reference, rank, seed):
    observations, start = reference.noise((8, 6), 0.6, seed), reference.factors((8, 6), rank, seed)
    (sweep,) = als(observations, rank, 0, start=start, fixed=[1], nonnegative=True, max_sweeps=1)
    least = sum(nnls(*problem)[1] ** 2 for problem in reference.row_problems(observations, start, 0, 0))
    assert sweep.factors[0].min() >= 0
    assert 2 * sweep.objective == pytest.approx(least, abs=1e-4)


def test_only_the_chosen_modes_are_held(reference):
    factors = reference.factors((12, 11, 10), 3)
    truth = reference.tensor([abs(factors[0]), factors[1], abs(factors[2])])
    *_, last = als(reference.holed(truth, 0.6), 3, 1e-9, nonnegative=[0, 2])
    assert [factor.min() >= 0 for factor in last.factors] == [True, False, True]
    np.testing.assert_allclose(reference.tensor(last.factors), truth, atol=1e-4)


def test_a_checkerboard_keeps_its_signs(reference):
    truth = reference.tensor([abs(factor) + 0.5 for factor in reference.factors((10, 10, 10), 1)])
    board = Observations.from_array(np.where(np.indices(truth.shape).sum(axis=0) % 2, np.nan, truth))
    *_, last = als(board, 1, 0, nonnegative=True)
    np.testing.assert_allclose(reference.tensor(last.factors), truth, rtol=1e-6)


@pytest.mark.parametrize("ridge", [0, 0.1])
def test_negative_data_give_the_zero_model(reference, ridge):
    *_, last = als(Observations.from_array(-np.ones((3, 4, 5))), 2, ridge, nonnegative=True)
    assert not reference.tensor(last.factors).any()
