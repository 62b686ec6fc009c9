import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcgui import Observations
from tcgui.engine.als import sweeps
from tcgui.engine.smoothness import Smoothness
from tcgui.engine.starts import start_factors


def smoothed(reference, array, smoothness, nonnegative=()):
    problem = reference.problem(Observations.from_array(array))
    start = start_factors(problem, 1, 0, 0, 0.0, nonnegative)
    *_, last = sweeps(problem, start, 0.0, smoothness={0: smoothness}, nonnegative=nonnegative)
    return reference.tensor(last.factors)


@pytest.mark.parametrize("nonnegative", [(), (0, 1)])
def test_a_long_gap_is_bridged_by_a_line(reference, nonnegative):
    truth = np.outer(np.linspace(1, 5, 200), [1, 2, 3])
    holed = truth.copy()
    holed[20:180] = np.nan
    np.testing.assert_allclose(smoothed(reference, holed, Smoothness(1e-4), nonnegative), truth, rtol=1e-4)


def test_uneven_and_unsorted_coordinates_place_the_rows(reference):
    coordinates = np.array([10.0, 0, 1, 2, 20])
    truth = np.outer(coordinates + 1, [1, 2])
    holed = np.where(coordinates[:, None] == 10, np.nan, truth)
    np.testing.assert_allclose(smoothed(reference, holed, Smoothness(1e-6, coordinates)), truth, rtol=1e-4)


@given(
    shape=st.lists(st.integers(1, 6), min_size=2, max_size=3).map(tuple),
    rank=st.integers(1, 4),
    modes=st.sampled_from([[0], [1], [0, 1]]),
    ridge=st.sampled_from([0, 0.1]),
    nonnegative=st.sampled_from([(), (0,), (0, 1)]),
    seed=st.integers(0, 1000),
)
def test_the_objective_is_the_stated_one_and_descends(
    reference, shape, rank, modes, ridge, nonnegative, seed
):
    observations = reference.noise(shape, 0.6, seed)
    problem, smoothness = reference.problem(observations), dict.fromkeys(modes, Smoothness(0.3))
    start = start_factors(problem, rank, 0, seed, ridge, nonnegative)
    fit = list(
        sweeps(
            problem, start, ridge, smoothness=smoothness, nonnegative=nonnegative, tolerance=0, max_sweeps=10
        )
    )
    factors, size = fit[-1].factors, observations.values @ observations.values
    expected = reference.objective(observations, factors, ridge)
    for mode in modes:
        norms = np.prod([(f**2).sum(axis=0) for other, f in enumerate(factors) if other != mode], axis=0)
        expected += 0.3 * problem.density / 2 * (np.diff(factors[mode], axis=0) ** 2 * norms).sum()
    assert fit[-1].objective == pytest.approx(expected, abs=1e-11 * size)
    assert np.diff([sweep.objective for sweep in fit]).max() <= 1e-12 * size
    assert all(factors[mode].min() >= 0 for mode in nonnegative)


@pytest.mark.parametrize("nonnegative", [(), (0, 1)])
def test_a_mode_solved_in_stretches_reaches_the_same_fit(reference, monkeypatch, nonnegative):
    holed = np.outer(2 + np.sin(np.arange(900) / 40), [1, 2, 3])
    holed[200:250] = np.nan
    whole = smoothed(reference, holed, Smoothness(0.5), nonnegative)
    monkeypatch.setattr("tcgui.engine.smoothness._NUMBERS_AT_ONCE", 1)
    np.testing.assert_allclose(smoothed(reference, holed, Smoothness(0.5), nonnegative), whole, rtol=1e-4)
