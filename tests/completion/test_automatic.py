import numpy as np
import pytest

import tcgui
from tcgui import Observations, Result, Settings
from tcgui.completion.complete import completing
from tcgui.completion.holdout.split import held_out_splits
from tcgui.progress import finish


def hide(truth, share=0.35, seed=0):
    return np.where(np.random.default_rng(seed).random(truth.shape) < share, np.nan, truth)


def covered(result, truth):
    return (result.lower <= truth) & (truth <= result.upper)


def rmse(result, truth):
    return np.sqrt(np.mean((result.values - truth)[result.status != 0] ** 2))


@pytest.fixture(scope="module")
def completed(sensors):
    return tcgui.complete(hide(sensors))


@pytest.mark.parametrize("seed", range(4))
def test_two_components_give_rank_two(low_rank, seed):
    assert tcgui.complete(low_rank((10, 10, 10), 2, 0.01, 0.3, seed)[1]).model.rank == 2


def test_exact_data_are_filled_exactly(low_rank):
    truth, given = low_rank((12, 11, 10), 2, 0, 0.4)
    assert tcgui.complete(given).values == pytest.approx(truth, abs=1e-4)


def test_refining_beats_the_plain_model_and_says_what_made_the_fills(completed, sensors):
    plain = completed.plain()
    assert rmse(completed, sensors) < 0.8 * rmse(plain, sensors)
    assert plain.cp_share == 1 and completed.cp_share < 0.5
    assert sum(part.weight for part in completed.parts) == pytest.approx(1)
    assert "Kriging" in completed.method and "Kriging" not in plain.method


def test_intervals_hold_for_small_and_large_values(completed, sensors):
    hidden = completed.status != 0
    small, large = np.quantile(sensors, [0.25, 0.75])
    for cells in (hidden, hidden & (sensors < small), hidden & (sensors > large)):
        assert covered(completed, sensors)[cells].mean() == pytest.approx(0.9, abs=0.06)


def test_intervals_hold_where_series_begin_late(sensors):
    series, rng = sensors.reshape(60, 7, 24), np.random.default_rng(0)
    late = (rng.random((60, 7, 1)) < 0.4) & (np.arange(24) < 14)
    result = tcgui.complete(np.where(late, np.nan, hide(series, 0.1)))
    assert covered(result, series)[late].mean() == pytest.approx(0.9, abs=0.07)


@pytest.mark.parametrize("factor", [1e-9, 1e9, 1e-150, 1e150])
def test_the_units_do_not_matter(completed, sensors, factor):
    rescaled = tcgui.complete(hide(sensors) * factor)
    assert rescaled.values / factor == pytest.approx(completed.values, rel=1e-9)
    assert rescaled.upper / factor == pytest.approx(completed.upper, rel=1e-9)
    assert np.array_equal(rescaled.status, completed.status)


def test_a_large_offset_costs_little(completed, sensors):
    assert rmse(tcgui.complete(hide(sensors) + 1e7), sensors + 1e7) < 2 * rmse(completed, sensors)


def test_a_mode_of_mixed_units_is_found(sensors):
    mixed = np.stack([sensors[0] * 1e6, sensors[1], sensors[2] * 1e-5])
    result = tcgui.complete(hide(mixed))
    assert result.units.mode == 0
    errors = np.where(result.status == 0, np.nan, np.abs(result.values / mixed - 1))
    assert np.nanmedian(errors, axis=(1, 2)).max() < 0.1


def test_test_cells_reach_no_fit_that_they_score(completed, sensors):
    validation, changed = completed.validation, hide(sensors)
    changed[*validation.indices.T] *= 50
    again = tcgui.complete(changed).validation
    assert np.array_equal(again.indices, validation.indices)
    assert np.array_equal(again.predicted, validation.predicted) and np.array_equal(
        again.upper, validation.upper
    )


def test_tuning_cells_reach_no_scaling(sensors):
    observations = Observations.from_array(hide(sensors))
    split = held_out_splits(observations, 0)[0]
    assert (split.training.find(np.vstack([split.tuning.cells, split.test.cells])) < 0).all()
    assert split.units.mean[0] == split.training.values.mean()


def test_counts_get_no_negative_fill_or_bound(sensors):
    result = tcgui.complete(hide(np.random.default_rng(0).poisson(sensors / 100).astype(float)))
    assert result.lower.min() == 0 and (result.upper > result.lower)[result.status != 0].all()


def test_a_declared_range_bounds_everything(low_rank):
    _, given = low_rank((12, 12, 8), 2, 0.3, 0.4)
    result = tcgui.complete(given.clip(-1, 1), settings=Settings(minimum=-1, maximum=1))
    assert result.lower.min() == -1 and result.upper.max() == 1


def test_a_robust_run_ignores_spikes(low_rank):
    truth, given = low_rank((15, 14, 13), 2, 0.02, 0.4)
    given[np.random.default_rng(5).random(truth.shape) < 0.02] += 40
    assert rmse(tcgui.complete(given, settings=Settings(robust=True)), truth) < 0.1 * truth.std()


def test_a_mode_too_long_to_learn_is_kriged_by_cosines():
    rng = np.random.default_rng(0)
    walks = np.cumsum(rng.normal(size=(2, 700)), axis=1)
    truth = rng.normal(size=(6, 2)) @ walks + rng.normal(0, 0.3, (6, 700))
    result = tcgui.complete(hide(truth, 0.5))
    errors = {part.name: part.relative_error for part in result.parts}
    assert errors["Kriging"] < 0.8 * errors["Lines along mode 1"]


def test_the_plain_result_comes_first(sensors):
    records = []
    result = finish(completing(Observations.from_array(hide(sensors[:6])), Settings()), records.append)
    (early,) = [record.detail for record in records if isinstance(record.detail, Result)]
    assert np.array_equal(early.values, result.plain().values)


def test_populations_of_small_countries(public_data):
    observations = tcgui.read(public_data / "data/files/gapminder-unfiltered.tsv")
    truth, people = observations.to_array(), list(observations.axes[2].labels).index("pop")
    result = tcgui.complete(hide(truth, 0.2))
    errors = np.where(result.status == 0, np.nan, np.abs(result.values / truth - 1))[..., people]
    assert np.nanmedian(errors) < 0.03 and np.nanmedian(errors[truth[..., people] < 1e6]) < 0.03


def test_ratings_are_no_worse_than_their_mean(public_data):
    ratings = tcgui.read(public_data / "data/files/ratings.tns")
    kept = np.random.default_rng(0).random(len(ratings)) < 0.9
    result = tcgui.complete(ratings.keeping(kept), settings=Settings(minimum=1, maximum=5))
    values, lower, upper, _ = result.at(ratings.indices[~kept])
    filled, truth = ~np.isnan(values), ratings.values[~kept]
    assert np.mean((values - truth)[filled] ** 2) <= np.mean(
        (ratings.values[kept].mean() - truth[filled]) ** 2
    )
    assert np.nanmin(lower) >= 1 and np.nanmax(upper) <= 5
