import numpy as np
import pytest

from tcgui import Observations
from tcgui.engine.als import sweeps
from tcgui.engine.robust import winsorised
from tcgui.engine.starts import start_factors


def fits(reference, observations, robust):
    problem = reference.problem(observations)
    start = start_factors(winsorised(problem) if robust else problem, 3, 0, 0, 0.0)
    return list(sweeps(problem, start, 0.0, robust=robust, max_sweeps=60))


def error(reference, fit, truth):
    return np.sqrt(np.mean((reference.tensor(fit[-1].factors) - truth) ** 2))


@pytest.fixture
def truth(reference):
    return reference.tensor(reference.factors((20, 18, 16), 3))


@pytest.mark.parametrize("wild", [30, 1e4, 1e12])
def test_outliers_are_ignored_and_the_loss_descends(reference, truth, wild):
    spoilt = truth + wild * (np.random.default_rng(5).random(truth.shape) < 0.03)
    observations = reference.holed(spoilt, 0.6, noise=0.05)
    fit = fits(reference, observations, robust=True)
    assert error(reference, fit, truth) < 0.02 < error(reference, fits(reference, observations, False), truth)
    assert np.diff([sweep.objective for sweep in fit]).max() <= 1e-12 * fit[0].objective


def test_clean_data_lose_little(reference, truth):
    observations = reference.holed(truth, 0.6, noise=0.05)
    robust, plain = (error(reference, fits(reference, observations, r), truth) for r in (True, False))
    assert robust < 1.15 * plain


@pytest.mark.parametrize("value", [0.0, 3.0, 1e-150, 1e150])
def test_constant_data_are_fitted(reference, value):
    fit = fits(reference, Observations.from_array(np.full((4, 5, 3), value)), robust=True)
    np.testing.assert_allclose(reference.tensor(fit[-1].factors), value, rtol=1e-7)
