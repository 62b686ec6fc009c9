import numpy as np
import pytest

from tcgui.data.repeats import sorted_keys


@pytest.mark.parametrize("step", [1, 2**56])
def test_keys_sort_stably_whether_or_not_their_positions_fit_beside_them(step):
    random = np.random.default_rng(0)
    keys = random.integers(0, 100, 5000) * step + random.integers(0, 3, 5000)
    ordered, order = sorted_keys(keys)
    np.testing.assert_array_equal(order, np.argsort(keys, kind="stable"))
    np.testing.assert_array_equal(ordered, keys[order])
