import numpy as np
import pandas as pd
import pytest

from tcgui import InputError, Observations

VALUES = np.array([[1, 2, 3], [4, np.nan, 6]])


def test_a_data_frame_keeps_its_labels_in_their_order():
    found = Observations.from_array(pd.DataFrame(VALUES, pd.Index(["y", "x"], name="site"), list("qpr")))
    assert [(axis.name, axis.texts.tolist()) for axis in found.axes] == [
        ("site", ["y", "x"]),
        ("mode 1", list("qpr")),
    ]
    assert np.array_equal(found.to_array(), VALUES, equal_nan=True)


def test_each_level_of_an_index_is_a_mode():
    days = pd.date_range("2024-01-01", periods=3, tz="UTC")
    index = pd.MultiIndex.from_product([["x", "y"], days], names=["site", "day"])
    series = pd.Series(VALUES.ravel(), index, "Float64", "rain").dropna()[::-1]
    found = Observations.from_array(series)
    assert found.name == "rain" and found.axes[1].ordered
    assert np.array_equal(found.to_array(), VALUES, equal_nan=True)
    assert Observations.from_array(pd.DataFrame({"p": series, "q": series})).shape == (2, 3, 2)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.DataFrame({"site": ["x", "y"], "rain": [1, 2]}), "move its labels to the index"),
        (pd.DataFrame({"day": pd.date_range("2024", periods=2), "rain": [1, 2]}), "move its labels"),
        (pd.DataFrame(VALUES, ["x", "x"]), "tell its rows"),
        ("sales.csv", "tcgui.read"),
    ],
)
def test_what_is_no_tensor_is_named(data, message):
    with pytest.raises(InputError, match=message):
        Observations.from_array(data)
