import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcgui import InputError, als
from tcgui.data.planted import PlantedSpec, plant
from tcgui.engine import by_entries, by_mask
from tcgui.engine.als import warm_up
from tcgui.engine.problem import Problem
from tcgui.engine.stack import FactorStack, term_count, term_pairs


def fed(problem, stack, mode):
    equations = np.full((problem.shape[mode], term_count(stack.rank)), np.nan)
    problem.feed(stack, mode, equations.__setitem__)
    return equations


def assert_right_equations(reference, observations, rank, weights=None):
    problem = reference.problem(observations, weights)
    # The last column weights each slice.
    columns = reference.factors(observations.shape, rank + 1)
    stack = FactorStack.of([part[:, :rank] for part in columns])
    stack.array[:, rank] = np.vstack(columns)[:, rank]
    for mode, length in enumerate(observations.shape):
        design = reference.design(observations.indices, columns, mode)
        design[:, rank] *= observations.values / problem.value_unit
        design *= 1.0 if weights is None else np.sqrt(weights)[:, None]
        of_rows = (design[observations.indices[:, mode] == row] for row in range(length))
        expected = [(part.T @ part)[term_pairs(rank)] for part in of_rows]
        np.testing.assert_allclose(fed(problem, stack, mode), expected, rtol=1e-10, atol=1e-10)


@pytest.mark.usefixtures("either_way")
class TestEquations:
    @given(
        shape=st.lists(st.integers(1, 9), min_size=2, max_size=5).map(tuple),
        rank=st.integers(1, 34),
        share=st.floats(0.05, 1),
    )
    def test_they_equal_the_reference(self, reference, shape, rank, share):
        assert_right_equations(reference, reference.noise(shape, share), rank)

    @pytest.mark.parametrize(
        ("shape", "rank"), [((70, 3, 45), 16), ((2,) * 8, 7), ((90, 70), 8), ((4, 5, 6), 256)]
    )
    def test_long_fibres_many_modes_and_the_highest_rank(self, reference, shape, rank):
        assert_right_equations(reference, reference.noise(shape, 0.6), rank)

    def test_small_blocks_and_shared_rows_give_the_same_sums(self, reference, monkeypatch):
        for name in ("_BLOCK_WORK", "_BLOCK_TERMS", "_ENTRIES_AT_ONCE"):
            monkeypatch.setattr(by_entries, name, 3000 if name == "_BLOCK_WORK" else 100)
        for name in ("_BLOCK_WORK", "_BLOCK_CELLS", "_MOST_TERMS", "_CELLS_AT_ONCE", "_SHARING_FIBRES"):
            monkeypatch.setattr(by_mask, name, 500 if name == "_MOST_TERMS" else 8)
        assert_right_equations(reference, reference.noise((40, 2, 11), 0.6), 9)


def test_weights_multiply_the_squares(reference):
    observations = reference.noise((30, 20, 25), 0.8)
    assert_right_equations(reference, observations, 9, np.random.default_rng(0).random(len(observations)))


def test_normal_equations_are_in_the_units_of_the_data():
    problem = Problem(np.array([[0, 0], [0, 1]]), np.array([2e6, 1e6]), (1, 2))
    ((_, gram, right),) = problem.normal_equations([np.ones((1, 2)), np.array([[1.0, 0], [1, 2]])], 0)
    assert gram.tolist() == [[[2, 2], [2, 4]]]
    assert right.tolist() == [[3e6, 2e6]]


def test_predictions_follow_the_order_of_the_entries(reference):
    indices, factors = np.array([[2, 1, 0], [0, 0, 3], [1, 1, 1]]), reference.factors((3, 2, 4), 9)
    predicted = Problem(indices, np.ones(3), (3, 2, 4)).predict(factors)
    np.testing.assert_allclose(predicted, reference.tensor(factors)[tuple(indices.T)])


@pytest.mark.parametrize(
    ("shape", "share", "rank", "expected"),
    [((60, 50, 40), 0.6, 20, True), ((60, 50, 40), 0.05, 20, False), ((2, 100_000), 0.9, 100, False)],
)
def test_the_mask_is_chosen_where_it_is_quick_and_small(reference, shape, share, rank, expected):
    assert reference.problem(reference.noise(shape, share)).goes_by_mask(0, rank) is expected


def test_a_pickle_leaves_the_sorted_entries_behind(reference):
    problem = reference.problem(reference.noise((9, 9, 9), 0.5))
    fresh = pickle.dumps(problem)
    problem.entries(0)
    assert pickle.dumps(problem) == fresh
    assert np.array_equal(pickle.loads(fresh).values, problem.values)


@pytest.mark.parametrize("shape", [(3000, 2000, 1000), (140, 140, 140)])
def test_memory_follows_the_entries(shape):
    entries = 600_000
    observations = plant(PlantedSpec(shape=shape, missing=1 - entries / np.prod(shape))).observations
    start = [np.random.default_rng(0).random((length, 10)) for length in shape]
    warm_up()
    tracemalloc.start()
    try:
        list(als(observations, 10, 0.1, start=start, max_sweeps=3))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak + observations.indices.nbytes + observations.values.nbytes < 120 * entries


def test_factors_beyond_free_memory_are_refused():
    problem = Problem(np.zeros((1, 8)), np.ones(1), (10**8,) * 8)
    with pytest.raises(InputError, match="lower rank"):
        problem.require_room(256)


def test_normal_equations_give_a_shared_row_once(reference, monkeypatch):
    monkeypatch.setattr(by_entries, "_BLOCK_WORK", 3000)
    observations, factors = reference.noise((3, 30, 30), 0.6), reference.factors((3, 30, 30), 2)
    blocks = list(reference.problem(observations).normal_equations(factors, 0))
    assert [rows.start for rows, *_ in blocks] == [0, 1, 2]
    expected = [design.T @ design for design, _ in reference.row_problems(observations, factors, 0, 0)]
    np.testing.assert_allclose(np.concatenate([gram for _, gram, _ in blocks]), expected)
