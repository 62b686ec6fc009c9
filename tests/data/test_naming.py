import numpy as np
import pytest

from tcgui import Axis, InputError
from tcgui.data.naming import indices_of, labels_of, listing


@pytest.mark.parametrize(
    "labels",
    [
        None,
        ["NA", "007", "1.10", "1.1"],
        ["a", "b", "a", "a"],
        [3, 3, 1, 2],
        [0.1, np.nan, 1e-20, 3],
        np.float32([250.1, 250.2, 7, 8]),
        np.array(["2024-01-02", "2024-01-01T03:30", "2023", "2025"], "M8[ns]"),
        np.array([4, 3, 2, 1], "m8[h]"),
    ],
)
def test_every_index_is_found_again_by_its_name(labels):
    axis = Axis("x", 4, labels)
    assert indices_of(axis, labels_of(axis, [2, 0, 3, 1])).tolist() == [2, 0, 3, 1]


def test_repeated_labels_are_numbered():
    assert labels_of(Axis("x", 3, ["a", "b", "a"]), [0, 1, 2]) == ("a #1", "b", "a #2")


def test_numbers_and_times_match_by_value():
    assert indices_of(Axis("nm", 2, [249.5, 250.0]), ["250"]).tolist() == [1]
    assert indices_of(Axis("nm", 2, [249, 250]), ["250.0"]).tolist() == [1]
    hours = np.array(["2023-12-31T23", "2024-01-01T00"], "M8[s]")
    assert indices_of(Axis("time", 2, hours), ["2024-01-01"]).tolist() == [1]


@pytest.mark.parametrize("label", ["1999", "1952.5", "soon", ""])
def test_an_absent_label_is_named(label):
    with pytest.raises(InputError, match=f"'year' has no label '{label}'; .* from '1952' to '1957'"):
        indices_of(Axis("year", 2, [1952, 1957]), ["1957", label])


def test_a_long_list_is_cut_short():
    assert listing(list("abcdef")) == "a, b, c and 3 more"
