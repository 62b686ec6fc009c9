import numpy as np
import pytest

from tcgui.data.cells import (
    are_in_order,
    block_cells,
    cell_keys,
    checked_indices,
    find_keys,
    sorted_keys,
    unravel,
)
from tcgui.data.region import IndexSet, Region
from tcgui.errors import InputError


@pytest.mark.parametrize("shape", [(4, 300, 6), (10**8, 10**8, 10**8)])
def test_keys_sort_in_c_order_also_where_flat_positions_overflow(shape):
    cells = np.unique(np.random.default_rng(0).integers(shape, size=(200, 3)), axis=0)
    keys = cell_keys(cells, shape)
    assert (keys[1:] > keys[:-1]).all()
    assert find_keys(keys[1:], keys[[5, 0, -1]]).tolist() == [4, -1, len(keys) - 2]


@pytest.mark.parametrize("step", [1, 2**56])
def test_keys_sort_stably_whether_or_not_their_positions_fit_beside_them(step):
    random = np.random.default_rng(0)
    keys = random.integers(0, 100, 5000) * step + random.integers(0, 3, 5000)
    ordered, order = sorted_keys(keys.copy())
    np.testing.assert_array_equal(order, np.argsort(keys, kind="stable"))
    np.testing.assert_array_equal(ordered, keys[order])


def test_cells_come_back_from_their_keys():
    shape = (10**6, 1, 7, 10**8)
    cells = np.random.default_rng(0).integers(shape, size=(70_000, 4))
    found = np.empty(cells.shape, np.int32)
    unravel(cell_keys(cells, shape), shape, found)
    np.testing.assert_array_equal(found, cells)


def test_many_keys_in_any_order_are_found():
    keys = np.random.default_rng(0).integers(-5, 2000, 600_000)
    expected = np.where((keys >= 0) & (keys < 1000) & (keys % 2 == 0), keys // 2, -1)
    np.testing.assert_array_equal(find_keys(np.arange(0, 1000, 2), keys), expected)


@pytest.mark.parametrize("repeated", [1, 25_000, 49_999])
def test_a_repeat_is_out_of_order_also_between_the_pieces_of_a_long_list(repeated):
    cells = np.argwhere(np.ones((500, 100)))
    assert are_in_order(cells, (500, 100))
    cells[repeated] = cells[repeated - 1]
    assert not are_in_order(cells, (500, 100))


def test_a_block_lists_its_cells_in_c_order_and_drops_single_indices():
    cells, shape = block_cells([1, slice(0, 4, 2), np.array([4, 0])], (2, 4, 5))
    assert shape == (2, 2)
    assert cells.tolist() == [[1, 0, 4], [1, 0, 0], [1, 2, 4], [1, 2, 0]]


@pytest.mark.parametrize(
    ("indices", "message"),
    [
        ([[0, 3]], r"\(0, 3\) lies outside the shape 2 × 3"),
        ([[-1, 0]], "outside"),
        ([[0.5, 1]], "whole numbers"),
        ([[0, 1, 2]], "needs 2 indices"),
    ],
)
def test_bad_indices_are_named(indices, message):
    with pytest.raises(InputError, match=message):
        checked_indices(indices, (2, 3))


def test_a_region_is_the_intersection_of_its_sets():
    shape = (2, 3, 4, 5)
    region = Region((IndexSet((3, 1), np.array([[4, 0], [1, 2]])), IndexSet((0,), np.array([[1]]))))
    expected = np.zeros(shape, bool)
    expected[1, 0, :, 4] = expected[1, 2, :, 1] = True
    cells, _ = block_cells([slice(None)] * 4, shape)
    assert np.array_equal(region.contains(cells, shape), expected.ravel())
    assert region.cell_count(shape) == 8
