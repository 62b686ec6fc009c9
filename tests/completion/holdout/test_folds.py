import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcgui import Axis, Observations
from tcgui.completion.holdout.split import held_out_splits
from tcgui.completion.nearby.neighbourhood import Neighbourhood


def splits_of(missing):
    return held_out_splits(Observations.from_array(np.where(missing, np.nan, 1.0)), 0)


def test_lost_fibres_are_held_out_as_fibres():
    missing = np.random.default_rng(0).random((30, 30, 1)).repeat(20, axis=2) < 0.3
    assert np.isinf(splits_of(missing)[0].test.depth.distance[:, 2]).all()


def test_gaps_are_held_out_as_gaps():
    missing = np.random.default_rng(0).random((20, 12, 20)).repeat(9, axis=1) < 0.2
    real = Neighbourhood(Observations.from_array(np.where(missing, np.nan, 1.0))).depth(np.argwhere(missing))
    held = splits_of(missing)[0].tuning.depth
    assert held.distance[:, 1].mean() == pytest.approx(real.distance[:, 1].mean(), rel=0.3)


def test_scattered_holes_are_held_out_one_by_one():
    split = splits_of(np.random.default_rng(0).random((20, 20, 20)) < 0.3)[0]
    assert len(np.unique(split.holes)) == len(split.holes)


def test_one_large_hole_is_copied_to_several_places():
    missing = np.zeros((13, 4, 12, 8), bool)
    missing[3:5, 3] = True
    tuned = np.vstack([split.tuning.cells[split.kinds > 0, :2] for split in splits_of(missing)])
    assert len(np.unique(tuned, axis=0)) > 8


@given(
    st.lists(st.integers(2, 9), min_size=2, max_size=4), st.floats(0, 0.9), st.booleans(), st.integers(0, 99)
)
def test_no_slice_is_emptied_and_no_cell_serves_twice(shape, share, by_fibres, seed):
    draws = np.random.default_rng(seed).random([*shape[:-1], 1 if by_fibres else shape[-1]])
    missing = np.broadcast_to(draws < share, shape)
    for split in splits_of(missing):
        cells = np.vstack([split.training.indices, split.tuning.cells, split.test.cells])
        assert len(np.unique(cells, axis=0)) == len(cells) == (~missing).sum()
        assert all(
            set(kept) == set(every) for kept, every in zip(split.training.indices.T, cells.T, strict=True)
        )


@pytest.mark.parametrize("mode", range(3))
def test_interpolation_matches_numpy(mode):
    rng = np.random.default_rng(mode)
    tensor = np.where(rng.random((5, 6, 4)) < 0.7, np.nan, rng.random((5, 6, 4)))
    places = np.cumsum(rng.random(tensor.shape[mode]))

    def line(fibre):
        seen = ~np.isnan(fibre)
        return np.interp(places, places[seen], fibre[seen]) if seen.any() else fibre

    axes = [Axis(str(own), n, places if own == mode else None) for own, n in enumerate(tensor.shape)]
    observations, holes = Observations.from_array(tensor, axes=axes), np.isnan(tensor)
    found = Neighbourhood(observations).interpolated(observations.values, np.argwhere(holes), mode)
    assert found == pytest.approx(np.apply_along_axis(line, mode, tensor)[holes], nan_ok=True)


def test_only_a_mode_whose_neighbours_are_alike_is_ordered():
    rng = np.random.default_rng(0)
    walks = np.cumsum(rng.normal(size=(12, 40, 9)), axis=1)
    observations = Observations.from_array(np.where(rng.random(walks.shape) < 0.5, np.nan, walks))
    assert Neighbourhood(observations).ordered_modes(observations.values) == (1,)
