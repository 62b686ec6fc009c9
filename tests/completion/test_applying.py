import numpy as np
import pytest
import xarray as xr

import tcgui
from tcgui import InputError, Settings, Status


@pytest.fixture
def saved():
    return tcgui.complete(np.einsum("i,j,k", [1.0, 2], [1.0, 3], [1.0, 5]), rank=1, ridge=0)


def test_a_new_slice_is_scored_with_the_model_unchanged(saved):
    before = [factor.copy() for factor in saved.model.factors]
    result = tcgui.apply(saved, np.array([[[4], [np.nan]], [[8], [np.nan]]]), 2)
    assert result.values[:, 1, 0] == pytest.approx([12, 24])
    assert result.model.factors[2][0] / before[2][0] == pytest.approx(4)
    assert all(map(np.array_equal, before, saved.model.factors))
    assert all(map(np.array_equal, before[:2], result.model.factors[:2]))


def test_new_slices_with_too_little_are_not_filled(low_rank):
    truth, _ = low_rank((6, 7, 8), 2, 0, 0)
    new = np.full((3, 7, 8), np.nan)
    new[0, :2], new[1, 0, 0] = truth[0, :2], truth[1, 0, 0]
    result = tcgui.apply(tcgui.complete(truth, rank=2, ridge=0), new, 0)
    assert result.values[0] == pytest.approx(truth[0], abs=1e-4)
    assert (result.status[1:] == Status.UNDETERMINED).sum() == 2 * 56 - 1


@pytest.mark.parametrize("scaled", [(), ("day",), ("shop",), ("shop", "day")])
def test_indices_are_matched_by_label_in_the_model_units(scaled):
    rng = np.random.default_rng(0)
    truth = xr.DataArray(
        np.einsum("i,j,k", *(rng.uniform(1, 9, length) for length in (4, 12, 9))),
        dims=("shop", "day", "hour"),
        coords={"shop": list("abcd")},
    )
    model = tcgui.complete(
        truth[:, :8], rank=1, ridge=0, settings=Settings(scale_modes=scaled, transform="sqrt")
    )
    new = truth.sel(shop=list("dab"))[:, 8:]
    result = tcgui.apply(model, new.where(rng.random(new.shape) < 0.7), "day")
    assert result.values == pytest.approx(new.to_numpy(), rel=1e-4)


def test_data_of_another_shape_are_refused(saved):
    with pytest.raises(InputError, match="3 indices"):
        tcgui.apply(saved, np.ones((3, 2, 1)), 2)
