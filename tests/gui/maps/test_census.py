from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcgui.data.areas import Band, Box
from tcgui.data.observations import Observations
from tcgui.gui.maps import plane
from tcgui.gui.maps.census import Census, Section
from tcgui.gui.maps.slicing import Slicing
from tcgui.gui.maps.tiles import Tiles, tile_edges


def tiled(array, slicing, orders, tiles):
    """The sums that a section should give, from a dense array."""
    for mode, index in enumerate(slicing.fixed):
        array = array.take(orders[mode] if index is None else [index], mode)
    array = np.moveaxis(array, (slicing.rows, slicing.columns), (0, 1))
    array = array.reshape(*array.shape[:2], -1).sum(axis=2)[: tiles.row_edges[-1], : tiles.column_edges[-1]]
    return np.add.reduceat(np.add.reduceat(array, tiles.row_edges[:-1]), tiles.column_edges[:-1], axis=1)


@pytest.mark.parametrize("binned", [False, True])
@given(seed=st.integers(0, 10**6))
def test_tallies_equal_those_of_the_dense_array(binned, seed):
    random = np.random.default_rng(seed)
    shape = tuple(random.integers(1, 23, random.integers(2, 5)))
    whole = Observations.from_array(np.where(random.random(shape) < 0.3, np.nan, random.random(shape)))
    areas = (
        Box.of(whole, {0: [0], 1: np.arange(shape[1] // 2 + 1)}),
        Band("mode 0", f"mode {len(shape) - 1}", -1, 2),
        Box.of(whole, {1: [shape[1] - 1]}),
    )
    observations = replace(whole, excluded=tuple(each.region(whole) for each in areas[: random.integers(4)]))
    rows, columns = random.permutation(len(shape))[:2].tolist()
    fixed = [int(random.integers(n)) if random.random() < 0.5 else None for n in shape]
    fixed[rows] = fixed[columns] = None
    slicing, orders = Slicing(rows, columns, tuple(fixed)), [random.permutation(n) for n in shape]
    views = [(*np.sort(random.uniform(-0.5, shape[m] - 0.5, 2)), shape[m]) for m in (rows, columns)]
    tiles = Tiles(*(tile_edges(*view, random.integers(1, 9)) for view in views))

    section = Section(Census(observations), slicing, [np.argsort(order) for order in orders])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plane, "_POINTS_AT_ONCE", 500)
        if binned:
            patch.setattr(plane, "_MANY_POINTS", 0)
            patch.setattr(plane, "_BINS_A_SIDE", 12)
        counts, applicable = section.observed.totals(tiles), section.applicable(tiles)
        means = section.means(tiles, counts)

    array = observations.to_array()
    excluded = observations.is_excluded(np.argwhere(np.ones(shape))).reshape(shape)
    assert (counts == tiled(~np.isnan(array), slicing, orders, tiles)).all()
    assert (applicable == tiled(~excluded, slicing, orders, tiles)).all()
    assert (np.isnan(means) == (counts == 0)).all()
    assert np.allclose(np.nan_to_num(means) * counts, tiled(np.nan_to_num(array), slicing, orders, tiles))


def test_a_box_in_a_huge_shape_is_counted_without_a_mask():
    shape = (10**6, 10**5, 10**3)
    whole = Observations([[5, 5, 5], [999_999, 0, 0]], [1.0, 2.0], shape)
    box = Box.of(whole, {0: np.arange(1000), 1: np.arange(10), 2: np.arange(100)})
    section = Section(Census(replace(whole, excluded=(box.region(whole),))), Slicing(0, 1, (None,) * 3))
    tiles = Tiles.covering(shape[:2], 100, 100)
    assert section.applicable(tiles).sum() == whole.size - 1000 * 10 * 100
    assert np.argwhere(section.observed.totals(tiles)).tolist() == [[tiles.shape[0] - 1, 0]]
