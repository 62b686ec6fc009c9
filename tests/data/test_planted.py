import numpy as np
import pytest

from tcgui.data.planted import PlantedSpec, plant
from tcgui.diagnostics.concentration import coherence
from tcgui.errors import InputError


@pytest.mark.parametrize("holes", ["cells", "gaps", "fibres", "slices"])
def test_the_observations_are_the_truth_with_noise_and_holes(holes):
    planted = plant(PlantedSpec(holes=holes, missing=0.3, noise=0.1))
    truth = np.einsum("ir,jr,kr->ijk", *planted.truth)
    errors = planted.observations.to_array() - truth
    assert np.mean(truth**2) == pytest.approx(1)
    assert np.nanstd(errors) == pytest.approx(0.1, rel=0.02)
    assert np.isnan(errors).mean() == pytest.approx(0.3, abs=0.01)


def test_the_seed_decides():
    first, again, other = (plant(PlantedSpec(seed=seed)).observations.values for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_factors_have_the_coherence_asked_for():
    assert [coherence(f) for f in plant(PlantedSpec(coherence=8)).truth] == pytest.approx([8] * 3)


def test_a_shape_too_large_to_number_is_sampled():
    assert len(plant(PlantedSpec(shape=(300,) * 8, missing=1 - 2**-53)).observations) == 7284


@pytest.mark.parametrize(
    "bad", [{"shape": (5,)}, {"rank": 0}, {"noise": -1}, {"holes": "some"}, {"missing": 1}, {"coherence": 0}]
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(InputError):
        PlantedSpec(**bad)
