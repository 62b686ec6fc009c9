import numpy as np

from tcgui.data.region import IndexSet, Region


def test_a_region_is_the_cells_in_all_of_its_sets():
    shape = (3, 4, 5, 2)
    region = Region((IndexSet((2, 0), np.array([[4, 0], [1, 2]])), IndexSet((1,), np.array([[0], [3]]))))
    expected = np.zeros(shape, bool)
    expected[0, [0, 3], 4] = expected[2, [0, 3], 1] = True
    assert np.array_equal(region.contains(np.argwhere(np.ones(shape)), shape), expected.ravel())
    assert region.cell_count(shape) == 8
