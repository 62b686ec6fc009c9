import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tcgui.gui.maps.tiles import tile_at_pixels, tile_edges


@given(st.integers(1, 10**8), st.floats(0, 1), st.floats(0, 1), st.integers(20, 2000))
def test_tiles_cover_the_view_and_are_no_more_than_fit(size, one, other, most):
    first, last = sorted(round(share * (size - 1)) for share in (one, other))
    edges = tile_edges(first - 0.5, last + 0.5, size, most)
    assert 0 <= edges[0] <= first <= last < edges[-1] <= size
    assert len(edges) - 1 <= most + 2
    assert (np.diff(edges) > 0).all()


@given(st.integers(1, 10**8), st.integers(30, 2000))
def test_zoomed_out_every_tile_gets_a_pixel(size, pixels):
    edges = tile_edges(-0.5, size - 0.5, size, pixels)
    assert set(tile_at_pixels(edges, -0.5, size - 0.5, pixels)) == set(range(1, len(edges)))


def test_panning_leaves_the_edges_where_they_were():
    before, after = (tile_edges(start, start + 50_000, 10**6, 400) for start in (1000.3, 1777.9))
    assert np.isin(after[after <= before[-1]], before).all()
