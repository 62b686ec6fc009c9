from itertools import islice

import numpy as np
import pytest

from tcgui import Observations
from tcgui.engine.sampling import gibbs
from tcgui.engine.starts import start_factors


def draws(reference, observations, rank, count, seed=0):
    problem = reference.problem(observations)
    chain = gibbs(problem, start_factors(problem, rank, 0, 0, 0.0), seed)
    return list(islice(chain, count // 4, count))


def noise_at(draw, cells):
    return draw.noise * np.prod(
        [part[at] for part, at in zip(draw.slice_noise, cells.T, strict=True)], axis=0
    )


@pytest.mark.usefixtures("either_way")
class TestPosterior:
    def test_it_finds_the_noise_and_covers_the_truth(self, reference):
        truth = reference.tensor(reference.factors((20, 18, 16), 3))
        observations = reference.holed(truth, 0.4, noise=0.2)
        chain = draws(reference, observations, 3, 200)
        low, high = np.quantile([reference.tensor(draw.factors) for draw in chain], [0.05, 0.95], axis=0)
        assert np.mean([noise_at(draw, observations.indices) for draw in chain]) == pytest.approx(
            0.2, rel=0.1
        )
        assert 0.82 < np.mean((low < truth) & (truth < high)) < 0.97

    def test_a_noisy_slice_gets_its_own_level(self, reference):
        truth = reference.tensor(reference.factors((12, 18, 16), 2))
        truth[3] += np.random.default_rng(1).standard_normal(truth.shape[1:])
        chain = draws(reference, reference.holed(truth, 0.7, noise=0.1), 2, 60)
        quiet, noisy = np.mean([noise_at(draw, np.array([[0, 5, 5], [3, 5, 5]])) for draw in chain], axis=0)
        assert noisy > 5 * quiet

    @pytest.mark.parametrize("value", [0.0, 2.0, 1e-150, 1e150])
    @pytest.mark.parametrize("shape", [(1, 1), (6, 1, 5)])
    def test_exact_and_extreme_data_give_finite_draws(self, reference, shape, value):
        chain = draws(reference, Observations.from_array(np.full(shape, value)), 3, 40)
        assert all(
            np.isfinite(reference.tensor(draw.factors)).all() and 0 < draw.noise < np.inf for draw in chain
        )


def test_the_seed_decides_the_draws(reference):
    observations = reference.noise((6, 6, 6), 0.7)
    first, again, other = (draws(reference, observations, 2, 4, seed)[-1].noise for seed in (1, 1, 2))
    assert first == again != other
