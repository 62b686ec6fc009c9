import numpy as np
import pytest

from tcgui.completion.analysis.residuals import residuals_of
from tcgui.data.observations import Observations
from tcgui.engine.model import CPModel


def disturbed(scale=1.0):
    """A rank-one 4 × 3 × 2 tensor that is off by 3 and by -4 in two cells, with its last row unobserved."""
    model = CPModel((scale * np.arange(1.0, 5)[:, None], np.ones((3, 1)), np.array([[1.0], [2.0]])))
    array = np.einsum("ir,jr,kr->ijk", *model.factors)
    array[0, 1, 0] += 3 * scale
    array[2, 2, 1] -= 4 * scale
    array[3] = np.nan
    return residuals_of(Observations.from_array(array), model)


@pytest.mark.parametrize("scale", [1.0, 2.0**-600, 2.0**600])
def test_the_most_surprising_observations_come_first_at_any_scale(scale):
    residuals = disturbed(scale)
    entries, surprise = residuals.most_surprising(10)
    assert residuals.observations.indices[entries].tolist() == [[2, 2, 1], [0, 1, 0]]
    assert residuals.rmse / scale == pytest.approx(5 / np.sqrt(18))
    assert surprise == pytest.approx(np.array([-4, 3]) * np.sqrt(18) / 5)


def test_each_slice_is_measured_against_the_whole_and_an_empty_one_is_missing():
    expected = np.array([3, 0, 4, np.nan]) * np.sqrt(3) / 5
    np.testing.assert_allclose(disturbed().by_index(0), expected)


def test_the_share_explained_is_one_less_the_residual_share_of_variance():
    residuals = disturbed()
    assert residuals.explained == pytest.approx(1 - 25 / 18 / residuals.observations.values.var())


def test_an_exact_fit_of_constant_data_has_no_surprises():
    residuals = residuals_of(Observations.from_array(np.ones((2, 2))), CPModel((np.ones((2, 1)),) * 2))
    assert len(residuals.most_surprising(5)[0]) == 0
    assert residuals.by_index(1).tolist() == [0, 0]
    assert residuals.explained is None
