import numpy as np
import pytest

import tcgui
from tcgui.errors import AmbiguousInputError, InputError
from tests.files.examples import holed

DATA = holed((3, 4, 5))
HOLES = np.isnan(DATA)
ZEROED = np.nan_to_num(DATA)


@pytest.fixture
def read(tmp_path):
    def read_arrays(arrays, **options):
        np.savez(tmp_path / "data.npz", **arrays)
        return tcgui.read(tmp_path / "data.npz", **options).to_array()

    return read_arrays


@pytest.mark.parametrize(
    "mask", [{"missing": HOLES}, {"isObserved": ~HOLES}, {"valid_mask": (~HOLES).astype("u1")}]
)
def test_a_mask_whose_name_says_what_it_marks_is_applied(read, mask):
    np.testing.assert_array_equal(read({"y": ZEROED, **mask}), DATA)


def test_a_plain_mask_over_stand_ins_is_asked_about(read):
    arrays = {"y": ZEROED, "mask": HOLES}
    with pytest.raises(AmbiguousInputError, match=f"marks {HOLES.sum()} cells"):
        read(arrays)
    np.testing.assert_array_equal(read(arrays, mask_marks="missing"), DATA)
    np.testing.assert_array_equal(read(arrays, mask_marks="nothing"), ZEROED)


def test_a_mask_that_repeats_the_holes_needs_no_answer(read):
    np.testing.assert_array_equal(read({"y": DATA, "mask": HOLES}), DATA)


def test_any_dataset_can_be_named_as_the_mask(read):
    found = read({"y": ZEROED, "W": 1.0 - HOLES}, variable="y", mask="W", mask_marks="observed")
    np.testing.assert_array_equal(found, DATA)


def test_naming_the_mask_leaves_one_choice_for_the_data(read):
    np.testing.assert_array_equal(
        read({"y": ZEROED, "W": 1.0 - HOLES}, mask="W", mask_marks="observed"), DATA
    )


def test_a_mask_of_another_shape_is_refused(read):
    with pytest.raises(InputError, match="'W' is 4 × 5, and 'y' is 3 × 4 × 5"):
        read({"y": ZEROED, "W": HOLES[0]}, mask="W")
