import numpy as np
import pytest


@pytest.fixture
def cube():
    """The outer product of (1, 2, 3) with itself, three times."""
    return np.einsum("i,j,k", *[np.arange(1.0, 4.0)] * 3)


@pytest.fixture(scope="session")
def low_rank():
    def make(shape, rank, noise, missing, seed=0):
        rng = np.random.default_rng(seed)
        factors = [rng.standard_normal((length, rank)) for length in shape]
        clean = sum(
            np.prod(np.meshgrid(*[f[:, r] for f in factors], indexing="ij"), axis=0) for r in range(rank)
        )
        truth = clean + noise * clean.std() * rng.standard_normal(shape)
        return truth, np.where(rng.random(shape) < missing, np.nan, truth)

    return make


@pytest.fixture(scope="session")
def sensors():
    """Sensor × day × hour counts of very different sizes, with a daily shape and a drift of their own."""
    rng = np.random.default_rng(1)
    daily = 1.2 + np.sin(np.linspace(0, 2 * np.pi, 24) + rng.normal(0, 0.4, (20, 1, 1)))
    drift = np.cumsum(rng.normal(0, 0.06, (20, 21, 24)), axis=2)
    sizes = np.exp(rng.normal(4, 1, (20, 1, 1)) + rng.normal(0, 0.2, (21, 1)))
    return sizes * daily * np.exp(drift + rng.normal(0, 0.01, drift.shape))
