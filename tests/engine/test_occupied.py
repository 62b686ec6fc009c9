import numpy as np
import pytest

import tcgui
from tcgui import Observations
from tcgui.engine.occupied import Occupied


@pytest.fixture
def spread_out(reference):
    """A small tensor whose first mode keeps its slices 500 indices apart."""
    small = reference.holed(reference.tensor(reference.factors((6, 5, 4), 2)), 0.8, noise=0.1)
    return Observations(small.indices * [500, 1, 1], small.values, (3000, 5, 4))


def test_only_very_long_modes_are_shortened(reference, spread_out):
    problem = reference.problem(spread_out)
    assert Occupied.of(problem).problem.shape == (6, 5, 4)
    assert Occupied.of(problem, whole=[0]).problem is problem


def test_a_sweep_is_that_of_the_whole_shape(reference, spread_out):
    start = reference.factors(spread_out.shape, 2)
    (sweep,) = tcgui.als(spread_out, 2, 0.1, start=start, max_sweeps=1, accelerate=False)
    for found, expected in zip(sweep.factors, reference.sweep(spread_out, start, 0.1), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-10)
    assert sweep.objective == pytest.approx(reference.objective(spread_out, sweep.factors, 0.1))


def test_a_fixed_mode_keeps_its_empty_rows(reference, spread_out):
    start = reference.factors(spread_out.shape, 2)
    *_, last = tcgui.als(spread_out, 2, 0.1, start=start, fixed=[0], max_sweeps=3)
    assert np.array_equal(last.factors[0], start[0])


def test_a_fit_from_its_own_start_reaches_the_noise(spread_out):
    *_, last = tcgui.als(spread_out, 2, 1e-3)
    assert last.rmse < 0.1
    assert np.flatnonzero(last.factors[0].any(axis=1)).tolist() == list(range(0, 3000, 500))
