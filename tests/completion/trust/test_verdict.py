import numpy as np
import pytest

import tcgui
from tcgui import Reason, Settings, Status


@pytest.fixture
def blocks():
    tensor = np.full((4, 4, 4), np.nan)
    tensor[:2, :2, :2] = tensor[2:, 2:, 2:] = 2.0
    return tensor


@pytest.mark.parametrize("rank", [1, None])
def test_an_empty_slice_stays_missing(cube, rank):
    cube[2] = np.nan
    result = tcgui.complete(cube, rank=rank)
    assert (result.reason[2] == Reason.EMPTY_SLICE).all()
    assert np.isnan([result.values[2], result.lower[2], result.upper[2]]).all()
    assert "empty-slices" in {finding.name for finding in result.findings}


def test_cells_between_blocks_are_undetermined_even_with_a_bridge(blocks):
    assert (tcgui.complete(blocks, rank=1).status == Status.UNDETERMINED).sum() == 48
    blocks[0, 2, 2] = 2.0
    assert np.isnan(tcgui.complete(blocks, rank=1).values).sum() == 32


def test_signs_that_can_flip_are_weak_unless_factors_are_non_negative():
    rows = np.linspace(1, 2, 10)
    given = np.where(np.indices((10, 10, 10)).sum(axis=0) % 2, np.nan, np.einsum("i,j,k", rows, rows, rows))
    assert (tcgui.complete(given, rank=1).reason == Reason.SIGN_UNKNOWN).sum() == 500
    assert (tcgui.complete(given, rank=1, nonnegative=True).status == Status.SUPPORTED).sum() == 500


def test_a_thin_slice_is_weak_with_a_ridge_and_undetermined_without(low_rank):
    truth, given = low_rank((8, 8, 8), 3, 0.01, 0.2)
    given[0] = np.nan
    given[0, 0, 0] = truth[0, 0, 0]
    assert tcgui.complete(given, rank=3, ridge=0.01).reason[0, 1, 1] == Reason.NOT_FIXED_AT_RANK
    assert tcgui.complete(given, rank=3, ridge=0).reason[0, 1, 1] == Reason.NOT_FIXED


@pytest.mark.parametrize("rank", [1, None])
def test_smoothness_bridges_an_empty_slice(rank):
    rng = np.random.default_rng(0)
    truth = np.einsum("i,j,k", np.linspace(1, 3, 12), rng.uniform(1, 2, 6), rng.uniform(1, 2, 5))
    given = truth + rng.normal(0, 0.01, truth.shape)
    given[5] = np.nan
    result = tcgui.complete(given, rank=rank, settings=Settings(smooth=(0,)))
    assert (result.reason[5] == Reason.BRIDGED).all()
    assert result.values[5] == pytest.approx(truth[5], rel=0.05)


def test_automatic_invents_no_series_that_it_cannot_test():
    rng = np.random.default_rng(0)
    given = np.cumsum(rng.normal(size=(3, 80, 2)), axis=1) + 30
    given[1, :, 1] = np.nan
    assert (tcgui.complete(given).reason[1, :, 1] == Reason.UNTESTED_SERIES).all()


def test_well_sampled_data_are_supported_and_raise_no_warning(low_rank):
    _, given = low_rank((14, 13, 12), 2, 0.05, 0.3)
    result = tcgui.complete(given)
    assert (result.status[np.isnan(given)] == Status.SUPPORTED).mean() > 0.97
    assert not [finding for finding in result.findings if finding.severity == "warning"]


def test_a_baseline_that_does_better_is_reported():
    rng = np.random.default_rng(0)
    walks = np.cumsum(rng.normal(size=(8, 7, 60)), axis=2)
    result = tcgui.complete(np.where(rng.random(walks.shape) < 0.2, np.nan, walks), rank=1)
    assert any("interpolation along mode 2" in finding.message for finding in result.findings)


def test_a_fill_far_outside_the_observations_is_weak():
    given = np.outer([1.0, 2, 3, 40], [1.0, 2, 3, 40])
    given[3, 3] = np.nan
    result = tcgui.complete(given, rank=1, ridge=0)
    assert result.values[3, 3] == pytest.approx(1600) and result.reason[3, 3] == Reason.FAR_OUT


def test_fills_no_better_than_the_mean_are_reported():
    noise = np.random.default_rng(0).normal(size=(20, 20, 20))
    result = tcgui.complete(np.where(np.random.default_rng(1).random(noise.shape) < 0.3, np.nan, noise))
    assert "baseline-better" in {finding.name for finding in result.findings}


def test_a_thin_slice_is_weak(low_rank):
    truth, given = low_rank((12, 12, 12), 1, 0.01, 0.2)
    given[0] = np.where(np.eye(12), truth[0], np.nan)
    assert (tcgui.complete(given, rank=1).status[0] != Status.SUPPORTED).all()


@pytest.mark.parametrize("seed", range(3))
def test_forecasts_from_a_few_whole_series_are_covered_or_weak(seed):
    rng, time = np.random.default_rng(seed), np.linspace(0, 6, 30)
    truth = np.einsum(
        "ir,rj,kr->ijk", rng.uniform(0.5, 2, (12, 2)), [np.sin(time), 1 + time], rng.uniform(0.5, 2, (4, 2))
    )
    truth += 0.01 * truth.std() * rng.standard_normal(truth.shape)
    given = truth.copy()
    given[3:, 15:] = np.nan
    result = tcgui.complete(given)
    misled = (result.status == Status.SUPPORTED) & ((truth < result.lower) | (truth > result.upper))
    assert misled[3:, 15:].mean() < 0.25


def test_a_blended_fill_far_outside_its_own_series_is_weak():
    rng = np.random.default_rng(0)
    days = np.r_[rng.uniform(1, 1.1, 39), 3]
    given = np.einsum("i,j,k", np.geomspace(1, 30, 12), days, rng.uniform(1, 2, 6)) * rng.normal(
        1, 0.01, (12, 40, 6)
    )
    given[rng.random(given.shape) < 0.1] = np.nan
    given[2, -1] = np.nan
    result = tcgui.complete(given)
    assert (result.status[2, -1] == Status.WEAK).all() and (result.reason[:, :-1] != Reason.FAR_OUT).all()
