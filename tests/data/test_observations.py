import numpy as np
import pytest
import xarray as xr

from tcgui import Axis, InputError, Observations
from tcgui.data.region import IndexSet, Region


def test_zeros_are_observed_and_nan_is_not():
    array = np.array([[0.0, np.nan], [-0.0, 4]])
    observations = Observations.from_array(array)
    assert observations.indices.tolist() == [[0, 0], [1, 0], [1, 1]]
    assert observations.to_array().tobytes() == array.tobytes()


@pytest.mark.parametrize("hidden", [0, 27, -9999, np.nan, np.inf])
def test_what_a_masked_cell_holds_is_ignored(hidden):
    observations = Observations.from_array(np.ma.array([[1, 2], [3, hidden]], mask=[[0, 0], [0, 1]]))
    assert observations.values.tolist() == [1, 2, 3]


def test_entries_are_sorted_and_found():
    observations = Observations([[1, 2], [0, 1], [1, 0]], [5, 6, 7], (2, 3))
    assert observations.values.tolist() == [6, 7, 5]
    np.testing.assert_array_equal(observations.at(np.array([[1, 2], [0, 0]])), [5, np.nan])
    np.testing.assert_array_equal(observations.block([1, slice(None)]), [7, np.nan, 5])
    assert [counts.tolist() for counts in observations.counts] == [[1, 2], [1, 1, 1]]


def test_the_callers_arrays_are_not_shared():
    indices, values = np.array([[0, 0], [1, 1]], np.int32), np.array([1.0, 2.0])
    observations = Observations(indices, values, (2, 2))
    indices[0], values[0] = 1, 9
    assert observations.at(np.array([[0, 0]])) == 1
    with pytest.raises(ValueError, match="read-only"):
        observations.values[0] = 3


def test_a_data_array_keeps_its_labels():
    array = xr.DataArray(
        np.ones((2, 3)),
        coords={"site": ["NA", "007"], "nm": [250.0, 255, 265], "city": ("site", ["A", "B"])},
        dims=("site", "nm"),
        name="no2",
        attrs={"units": "ppb"},
    )
    observations = Observations.from_array(array)
    assert observations.describe((1, 2)) == "site 007, nm 265"
    assert [axis.ordered for axis in observations.axes] == [False, True]
    assert observations.axes[0].annotations["city"].tolist() == ["A", "B"]
    assert (observations.name, observations.attributes) == ("no2", {"units": "ppb"})


def test_excluded_cells_are_not_entries():
    first_row = Region((IndexSet((0,), np.array([[0]])),))
    assert Observations.from_array([[1, 2], [3, 4]], excluded=(first_row,)).values.tolist() == [3, 4]


def test_a_huge_shape_needs_no_dense_array():
    observations = Observations([[5, 7, 9]], [1.5], (10**8, 10**8, 10**8))
    assert observations.at(np.array([[5, 7, 9]])) == 1.5
    with pytest.raises(InputError, match="Ask for chosen cells"):
        observations.to_array()


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Observations([[0, 1], [0, 1]], [1, 2], (2, 2)), "mode 1 = 1 is given twice"),
        (lambda: Observations([[1, 0]], [np.inf], (2, 2)), "mode 0 = 1, mode 1 = 0 is infinite"),
        (lambda: Observations([[1, 0]], [1, 2], (2, 2)), "1 cells but 2 values"),
        (lambda: Observations.from_array([1, 2]), "2 to 8 modes"),
        (lambda: Observations.from_array(np.ones((2, 2), complex)), "real numbers"),
        (lambda: Observations.from_array(np.ones((2, 2)), axes=(Axis("a", 2), Axis("a", 2))), "one name"),
        (lambda: Observations.from_array(np.ones((2, 2))).mode("year"), "no mode 'year'"),
    ],
)
def test_bad_input_is_named(build, message):
    with pytest.raises(InputError, match=message):
        build()
