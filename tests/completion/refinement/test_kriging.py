import numpy as np
import pytest

import tcgui
from tcgui.completion.refinement.bases import CosineBasis, MatrixBasis, cosines
from tcgui.completion.refinement.covariance import Covariance
from tcgui.completion.refinement.kriging import Holes, kriging
from tcgui.completion.refinement.multilinear import expanded
from tcgui.progress import finish


@pytest.mark.parametrize("by_fibres", [False, True])
def test_the_mean_is_that_of_the_dense_gaussian(by_fibres):
    rng, shape = np.random.default_rng(0), (4, 3, 6)
    matrices = [
        np.eye(4) + 0.2 * rng.random((4, 4)),
        np.eye(3) + 0.2 * rng.random((3, 3)),
        cosines(6),
    ]
    spectra = tuple(rng.uniform(0.5, 2, (length, 3)) for length in shape)
    covariance = Covariance((MatrixBasis(matrices[0]), MatrixBasis(matrices[1]), CosineBasis()), spectra)
    missing = np.broadcast_to(rng.random((4, 3, 1 if by_fibres else 6)) < 0.3, shape)
    tensor = np.where(missing, 0, rng.normal(size=shape))

    basis, hole = np.kron(np.kron(*matrices[:2]), matrices[2]), missing.ravel()
    precision = basis.T @ (basis / expanded(spectra).reshape(-1, 1))
    expected = -np.linalg.solve(precision[hole][:, hole], precision[hole] @ tensor.ravel())
    mean = finish(kriging(tensor, Holes(missing), covariance, 1, rng)).mean
    assert mean[missing] == pytest.approx(expected, abs=1e-3)
    assert np.array_equal(mean[~missing], tensor[~missing])


def test_a_breakdown_leaves_the_other_parts_to_fill(low_rank, monkeypatch):
    monkeypatch.setattr(Covariance, "precisions", property(lambda self: np.float32(1e30) * np.float32(1e30)))
    truth, given = low_rank((8, 8, 8), 1, 0.05, 0.3)
    assert tcgui.complete(given).values == pytest.approx(truth, abs=0.5 * truth.std())
