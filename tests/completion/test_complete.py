"""A rank is given: the plain CP model."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tcgui
from tcgui import InputError, Observations, Settings, Status
from tcgui.completion.complete import completing
from tcgui.completion.records import Fit
from tcgui.progress import CancelledError, cancellable, finish


def names(result):
    return {finding.name for finding in result.findings}


@pytest.mark.parametrize("seed", range(5))
def test_the_last_cell_of_a_cube_is_27(cube, seed):
    cube[2, 2, 2] = np.nan
    result = tcgui.complete(cube, rank=1, ridge=0, seed=seed)
    assert result.values[2, 2, 2] == pytest.approx(27)
    assert (result.status == Status.OBSERVED).sum() == 26


def test_what_lies_under_a_mask_changes_nothing(cube):
    fills = set()
    for hidden in (0, 27, -9999, np.nan):
        cube[2, 2, 2] = hidden
        masked = np.ma.array(cube, mask=np.arange(27).reshape(3, 3, 3) == 26)
        fills.add(tcgui.complete(masked, rank=1, ridge=0).values[2, 2, 2])
    assert len(fills) == 1


def test_zeros_are_measurements():
    tensor = np.einsum("i,j,k", [1.0, 2], [0.0, 1, 2], [1.0, 2])
    tensor[-1, -1, -1] = np.nan
    result = tcgui.complete(tensor, rank=1, ridge=0)
    assert (result.status[:, 0] == Status.OBSERVED).all()
    assert result.values[-1, -1, -1] == pytest.approx(8)


@pytest.mark.parametrize("rank", [2, None])
def test_observed_cells_come_back_bit_for_bit(low_rank, rank):
    _, given = low_rank((9, 8, 7), 2, 0.1, 0.3)
    result, seen = tcgui.complete(given, rank=rank), ~np.isnan(given)
    for numbers in (result.values, result.lower, result.upper):
        assert np.array_equal(numbers[seen], given[seen])
    assert (result.lower[~seen] < result.values[~seen]).all() and (result.values < result.upper)[~seen].all()


def test_the_trace_ends_at_the_objective_of_the_factors(low_rank):
    _, given = low_rank((4, 4, 4), 2, 0.2, 0.3)
    result = tcgui.complete(given, rank=2, ridge=0.1)
    factors, objective = result.model.factors, result.fit.traces[result.fit.best].objective
    squares = np.nansum((given - np.einsum("ir,jr,kr", *factors)) ** 2)
    assert objective[-1] == pytest.approx(squares / 2 + 0.05 * sum((factor**2).sum() for factor in factors))
    assert np.diff(objective).max() <= 1e-12 * np.nansum(given**2)


def test_a_rank_above_the_data_is_finite_and_reported(cube):
    cube[2, 2, 2] = np.nan
    result = tcgui.complete(cube, rank=5, ridge=0)
    assert all(np.isfinite(factor).all() for factor in result.model.factors)
    assert names(result) - {"no-validation", "observations-per-parameter"}


def test_too_few_observations_still_complete_without_an_interval(cube):
    cube[2, 2, 2] = np.nan
    result = tcgui.complete(cube)
    assert result.values[2, 2, 2] == pytest.approx(27, rel=1e-4)
    assert np.isnan(result.lower[2, 2, 2]) and result.validation is None
    assert "no-validation" in names(result)


@pytest.mark.parametrize("rank", [2, None])
def test_half_the_fibres_missing_gives_finite_scores(low_rank, rank):
    truth, _ = low_rank((5, 4, 6), 2, 0.05, 0)
    truth[np.indices((5, 4)).sum(axis=0) % 2 == 1] = np.nan
    truth[0, 1] = 1.0
    result = tcgui.complete(truth, rank=rank)
    assert np.isfinite([result.validation.error, result.validation.coverage]).all()


@pytest.mark.parametrize("rank", [2, None])
def test_a_huge_shape_answers_for_chosen_cells(rank):
    rng = np.random.default_rng(0)
    cells = np.unique(rng.integers(0, (40, 40, 2), (1200, 3)), axis=0) * (2500, 2500, 1)
    result = tcgui.complete(
        Observations(cells, rng.normal(3, 0.1, len(cells)), (100_000, 100_000, 2)), rank=rank
    )
    asked = result.at(np.vstack([cells[:1] * (1, 1, 0), cells[:1] * (1, 1, 0) + (0, 0, 1), [[1, 1, 1]]]))
    assert asked.values[:2] == pytest.approx(3, abs=0.5) and asked.status[2] == Status.UNDETERMINED
    assert ("parts-left-out" in names(result)) == (rank is None)
    with pytest.raises(InputError, match=r"GB|TB.*chosen cells"):
        _ = result.values


def test_a_shape_with_more_cells_than_an_integer_counts():
    rng = np.random.default_rng(0)
    cells = np.unique(rng.integers(0, 4, (900, 5)), axis=0)
    result = tcgui.complete(Observations(cells * 5000, 1.0 + cells[:, 0], (20_000,) * 5), rank=1)
    every = np.argwhere(np.ones((4,) * 5))
    assert result.at(every * 5000).values == pytest.approx(1.0 + every[:, 0], rel=1e-3)


def test_manual_intervals_cover_nine_in_ten(low_rank):
    truth, given = low_rank((25, 20, 20), 3, 0.1, 0.5)
    result = tcgui.complete(given, rank=3)
    assert ((result.lower <= truth) & (truth <= result.upper))[np.isnan(given)].mean() == pytest.approx(
        0.9, abs=0.04
    )


def test_a_transform_chosen_by_hand_is_undone():
    rng = np.random.default_rng(0)
    truth = np.exp(
        rng.normal(0, 3, (12, 1, 1)) * rng.uniform(0.5, 1, (1, 9, 8)).mean(axis=2, keepdims=True)
        + np.zeros(8)
    )
    given = np.where(rng.random(truth.shape) < 0.3, np.nan, truth)
    result = tcgui.complete(given, rank=2, settings=Settings(transform="log"))
    assert result.values == pytest.approx(truth, rel=0.01)


def test_continuing_extends_the_best_trace(low_rank):
    observations, settings = (
        Observations.from_array(low_rank((8, 8, 8), 3, 0.1, 0.3)[1]),
        Settings(rank=4, ridge=0.01, max_sweeps=3),
    )
    first = finish(completing(observations, settings)).fit
    second = finish(completing(observations, settings, resume=first)).fit
    before, after = first.traces[first.best].objective, second.traces[second.best].objective
    assert np.array_equal(after[:3], before) and after[-1] < before[-1]


def test_progress_rises_and_shows_the_fit(low_rank):
    records = []
    finish(
        completing(Observations.from_array(low_rank((8, 8, 8), 2, 0.1, 0.3)[1]), Settings(rank=2)),
        records.append,
    )
    fractions = [record.fraction for record in records]
    assert np.diff(fractions).min() > -1e-9 and fractions[-1] <= 1
    assert any(isinstance(record.detail, Fit) for record in records)


def test_cancelling_stops_the_work(sensors):
    token = threading.Event()
    with cancellable(token), pytest.raises(CancelledError):
        finish(completing(Observations.from_array(sensors), Settings()), lambda _: token.set())


@pytest.mark.parametrize("rank", [2, None])
def test_an_executor_changes_no_bit(low_rank, rank):
    _, given = low_rank((10, 9, 8), 2, 0.2, 0.4)
    with ThreadPoolExecutor(2) as pool:
        assert np.array_equal(
            tcgui.complete(given, rank, executor=pool).upper, tcgui.complete(given, rank).upper
        )


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"rank": 0}, "rank"),
        ({"rank": 2.5}, "rank"),
        ({"ridge": -1}, "ridge"),
        ({"nonnegative": ["x"]}, "no mode"),
    ],
)
def test_a_bad_setting_is_named(cube, keywords, cause):
    with pytest.raises(InputError, match=cause):
        tcgui.complete(cube, **keywords)


def test_no_observations_is_an_error():
    with pytest.raises(InputError, match="no observations"):
        tcgui.complete(np.full((3, 3), np.nan))


@pytest.mark.parametrize("rank", [1, None])
@pytest.mark.parametrize("shape", [(1, 1), (1, 60), (60, 1, 1), (8, 1, 9), (7, 6, 5)])
@pytest.mark.parametrize("value", [0.0, -3.0, 1e-150, 1e150])
def test_constant_data_of_any_size_and_shape(rank, shape, value):
    given = np.full(shape, value)
    given.ravel()[5::7] = np.nan
    result = tcgui.complete(given, rank=rank)
    filled = result.status != Status.UNDETERMINED
    assert result.values[filled] == pytest.approx(value, rel=0.02, abs=0)
    assert filled.all() or max(shape) == given.size


def test_the_smallest_toy_gets_its_exact_answer():
    assert tcgui.complete([[1, 2], [2, np.nan]]).values[1, 1] == pytest.approx(4, rel=1e-3)


def test_a_tiny_matrix_still_gets_its_rank(low_rank):
    truth, given = low_rank((6, 6), 2, 0.01, 0.1)
    result = tcgui.complete(given)
    assert result.model.rank == 2 and result.values == pytest.approx(truth, abs=0.1)


def test_logarithms_suit_non_negative_factors(sensors):
    given = np.where(np.random.default_rng(0).random(sensors.shape) < 0.3, np.nan, sensors)
    result = tcgui.complete(given, rank=5, nonnegative=True, settings=Settings(transform="log", starts=1))
    assert np.median(np.abs(result.values / sensors - 1)[np.isnan(given)]) < 0.2


def test_a_range_that_the_data_contradict_is_refused(cube):
    with pytest.raises(InputError, match="27 of the 27 observations lie outside"):
        tcgui.complete(cube, settings=Settings(minimum=100))


def test_a_value_near_the_largest_float_is_refused_with_its_place(cube):
    cube[0, 1, 2] = -1.7e308
    with pytest.raises(InputError, match=r"mode 2 = 2.*declare it missing"):
        tcgui.complete(cube)


def test_one_mode_may_be_given_alone():
    settings = Settings(smooth="day", nonnegative=0, scale_modes=[1, 2])
    assert (settings.smooth, settings.nonnegative, settings.scale_modes) == (("day",), (0,), (1, 2))
