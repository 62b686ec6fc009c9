import numpy as np
import pytest

from tcgui import Observations
from tcgui.engine.als import sweeps
from tcgui.engine.spectral import leading_directions
from tcgui.engine.starts import default_ridge, grown, start_factors


@pytest.mark.parametrize(
    ("shape", "share"), [((30, 30, 30), 0.4), ((70, 70, 70), 0.5), ((150, 150, 150), 0.02)]
)
def test_the_leading_directions_span_the_true_factor(reference, shape, share):
    factors = reference.factors(shape, 3)
    problem = reference.problem(reference.holed(reference.tensor(factors), share))
    directions = leading_directions(problem, 1, 3, np.random.default_rng(0))
    assert np.linalg.svd(directions.T @ np.linalg.qr(factors[1])[0], compute_uv=False).min() > 0.85


@pytest.mark.parametrize("seed", range(4))
def test_a_thinly_sampled_tensor_is_recovered(reference, seed):
    truth = reference.tensor(reference.factors((30, 40, 50), 5, seed))
    problem = reference.problem(reference.holed(truth, 0.05, seed))
    *_, last = sweeps(problem, start_factors(problem, 5, 0, seed, 1e-6), 1e-6, max_sweeps=40)
    np.testing.assert_allclose(reference.tensor(last.factors), truth, atol=1e-2)


def test_each_number_and_seed_has_its_own_start(reference):
    problem = reference.problem(reference.noise((8, 8, 8), 0.5))
    starts = [start_factors(problem, 3, *key, 0.1) for key in [(0, 0), (1, 0), (2, 0), (1, 1), (0, 0)]]
    assert len({start[0].tobytes() for start in starts}) == 4


def test_growing_keeps_the_living_and_replaces_the_dead(reference):
    factors = reference.factors((12, 11, 10), 3)
    truth = reference.tensor(factors)
    problem = reference.problem(reference.holed(truth, 0.8))
    wider = grown(problem, [factor[:, :2] * [0, 1] for factor in factors], 3, seed=0)
    assert all(np.array_equal(new[:, 0], old[:, 1]) for new, old in zip(wider, factors, strict=True))
    assert np.linalg.norm(reference.tensor(wider) - truth) < 0.2 * np.linalg.norm(truth)


@pytest.mark.parametrize("scale", [1e-150, 1e-9, 1e9, 1e150])
def test_the_default_ridge_makes_the_fit_follow_the_units(reference, scale):
    array = reference.holed(reference.tensor(reference.factors((8, 7, 6), 2)), 0.7, noise=0.1).to_array()

    def completed(array):
        problem = reference.problem(Observations.from_array(array))
        ridge = default_ridge(problem)
        *_, last = sweeps(problem, start_factors(problem, 2, 0, 0, ridge), ridge)
        return reference.tensor(last.factors)

    np.testing.assert_allclose(completed(array * scale) / scale, completed(array), atol=1e-8)
