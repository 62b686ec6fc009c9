import numpy as np
import pytest

from tcgui.data.observations import Observations
from tcgui.data.planted import PlantedSpec, plant
from tcgui.diagnostics.conditioning import condition_numbers
from tcgui.engine.model import CPModel


@pytest.mark.parametrize("ridge", [0.0, 0.5])
def test_each_row_has_the_condition_number_of_its_system(ridge):
    planted = plant(PlantedSpec(shape=(6, 7, 8)))
    cells, (_, second, third) = planted.observations.indices, planted.truth
    designs = [
        second[own[:, 1]] * third[own[:, 2]] for own in (cells[cells[:, 0] == row] for row in range(6))
    ]
    expected = [np.linalg.cond(design.T @ design + ridge * np.eye(3)) for design in designs]
    assert condition_numbers(planted.observations, CPModel(planted.truth), ridge)[0] == pytest.approx(
        expected
    )


def test_a_ridge_makes_a_row_invertible_but_not_well_conditioned():
    observations = Observations.from_array(np.ones((1, 1)))
    model = CPModel((np.ones((1, 2)), np.array([[1e10, 0]])))
    assert condition_numbers(observations, model, 1.0)[0] == pytest.approx([1e20])
    assert condition_numbers(observations, model, 0.0)[0] == [np.inf]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("root", [1e-90, 1e90])
def test_condition_numbers_do_not_depend_on_the_units(root):
    planted = plant(PlantedSpec(shape=(6, 7, 8)))
    given = planted.observations
    scaled = Observations(given.indices, given.values * root**3, given.shape)
    found = condition_numbers(scaled, CPModel(tuple(factor * root for factor in planted.truth)), 0.0)
    assert found[0] == pytest.approx(condition_numbers(given, CPModel(planted.truth), 0.0)[0])
