import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcgui.data.cells import block_cells
from tcgui.data.observations import Observations
from tcgui.data.planted import PlantedSpec, plant
from tcgui.diagnostics.pattern.holes import holes_of


@given(st.lists(st.integers(1, 7), min_size=2, max_size=5), st.floats(0, 1), st.integers(0, 99))
def test_every_hole_is_of_one_kind(observed_where, shape, share, seed):
    mask = np.random.default_rng(seed).random(shape) < share
    holes = holes_of(observed_where(mask))
    assert holes.total == np.count_nonzero(~mask)
    assert min(holes.in_slices, holes.in_fibres, holes.in_gaps, holes.scattered) >= 0


@pytest.mark.parametrize("missing", [0.1, 0.4, 0.8])
@pytest.mark.parametrize(
    ("planted", "kind"),
    [("cells", "scattered"), ("gaps", "in_gaps"), ("fibres", "in_fibres"), ("slices", "in_slices")],
)
def test_planted_holes_are_recognised(planted, kind, missing):
    holes = holes_of(plant(PlantedSpec(holes=planted, missing=missing)).observations)
    # Where most is lost, gaps join into whole fibres.
    assert getattr(holes, kind) >= (0.6 if planted == "gaps" else 1) * holes.total


def test_each_kind_is_counted_exactly(observed_where):
    mask = np.ones((10, 12, 60), bool)
    mask[9] = False
    mask[0, 0] = False
    mask[1, 1, 10:15] = mask[2, 2, :5] = mask[3, 3, 40:] = False
    mask[4, 4, 7] = mask[5, 6, 30] = False
    holes = holes_of(observed_where(mask))
    assert (holes.in_slices, holes.in_fibres, holes.in_gaps, holes.scattered) == (720, 60, 30, 2)
    assert (holes.gaps.mode, holes.gaps.lengths.tolist(), holes.gaps.counts.tolist()) == (2, [5, 20], [2, 1])


def test_lost_fibres_are_found_without_a_mask():
    pairs = np.unique(np.random.default_rng(0).integers(3000, size=(20_000, 2)), axis=0)
    hours = block_cells([slice(None)], (10,))[0]
    cells = np.hstack([pairs.repeat(10, axis=0), np.tile(hours, (len(pairs), 1))])
    holes = holes_of(Observations(cells, np.ones(len(cells)), (3000, 3000, 10)))
    assert (holes.scattered, holes.total) == (0, 90_000_000 - len(cells))
    assert holes.lost[0].modes == (0, 1)
    assert list(holes.lost[0].first) not in pairs.tolist()
