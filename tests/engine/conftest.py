"""A plain NumPy solver that the fast engine is held to, and small tensors to try both on."""

import numpy as np
import pytest

from tcgui import Observations
from tcgui.engine.problem import Problem


class Reference:
    @staticmethod
    def design(indices, factors, without=None):
        rows = [factor[indices[:, mode]] for mode, factor in enumerate(factors) if mode != without]
        return np.prod(rows, axis=0)

    @classmethod
    def objective(cls, observations, factors, ridge):
        residuals = observations.values - cls.design(observations.indices, factors).sum(axis=1)
        return (residuals @ residuals + ridge * sum((factor**2).sum() for factor in factors)) / 2

    @classmethod
    def row_problems(cls, observations, factors, mode, ridge):
        """Each row's Z and y, with the ridge as further lines."""
        design, rank = cls.design(observations.indices, factors, mode), factors[0].shape[1]
        for row in range(observations.shape[mode]):
            inside = observations.indices[:, mode] == row
            yield (
                np.vstack([design[inside], np.sqrt(ridge) * np.eye(rank)]),
                np.append(observations.values[inside], np.zeros(rank)),
            )

    @classmethod
    def sweep(cls, observations, factors, ridge, solve=np.linalg.lstsq):
        factors = list(factors)
        for mode in range(len(factors)):
            problems = cls.row_problems(observations, factors, mode, ridge)
            factors[mode] = np.array([solve(design, values)[0] for design, values in problems])
        return factors

    @staticmethod
    def tensor(factors):
        subscripts = [part for mode, factor in enumerate(factors) for part in (factor, [mode, len(factors)])]
        return np.einsum(*subscripts, range(len(factors)))

    @staticmethod
    def factors(shape, rank, seed=0):
        random = np.random.default_rng([seed, 1])
        return [random.standard_normal((length, rank)) for length in shape]

    @staticmethod
    def holed(tensor, share, seed=0, noise=0.0):
        """Keep about `share` of the cells, and always the first."""
        random = np.random.default_rng([seed, 2])
        kept = random.random(tensor.shape) < share
        kept.flat[0] = True
        noisy = tensor + noise * random.standard_normal(tensor.shape)
        return Observations.from_array(np.where(kept, noisy, np.nan))

    @classmethod
    def noise(cls, shape, share, seed=0):
        return cls.holed(np.zeros(shape), share, seed, noise=1.0)

    @staticmethod
    def problem(observations, weights=None):
        return Problem(observations.indices, observations.values, observations.shape, weights)


@pytest.fixture(scope="session")
def reference():
    return Reference


@pytest.fixture(scope="class", params=["by entries", "by mask"])
def either_way(request):
    """Force one way of forming the normal equations, whatever it costs."""
    with pytest.MonkeyPatch.context() as patch:
        wanted = request.param == "by mask"
        patch.setattr(Problem, "goes_by_mask", lambda problem, *_: wanted and problem.weights is None)
        yield
