import numpy as np
import pytest
from PySide6.QtTest import QTest

from tcgui.data.axis import Axis
from tcgui.gui.maps.slice_chooser import SliceChooser
from tcgui.gui.maps.slicing import Slicing
from tests.gui.looking import pick, press, shown

AXES = Axis("one", 1), Axis("site", 3), Axis("day", 4), Axis("gas", 3, np.array(["NO2", "Ozone", "PM10"]))


@pytest.fixture
def chooser(qtbot):
    chooser = SliceChooser(pooling=True)
    chooser.set_axes(AXES)
    return shown(qtbot, chooser, (700, 60))


def test_modes_of_one_index_are_passed_over(chooser):
    assert chooser.slicing == Slicing(1, 2, (0, None, None, None))
    assert [each.isVisible() for each in chooser.indices[:4]] == [False, False, False, True]


def test_choosing_the_columns_as_rows_swaps_them(chooser):
    chooser.rows.setCurrentIndex(2)
    assert (chooser.slicing.rows, chooser.slicing.columns) == (2, 1)


def test_stepping_ends_pooling_and_a_begun_label_finds_its_slice(chooser):
    many = Axis("gas", 3000, np.array(["NO2", "Ozone", "PM10", *map(str, range(2997))]))
    chooser.set_axes((*AXES[:3], many))
    gas = chooser.indices[3]
    press(gas.slider, "Right")
    assert (gas.index, gas.box.text()) == (1, "Ozone")
    for typed, index in (("pm", 2), ("no such gas", 2), ("NO2", 0)):
        gas.box.selectAll()
        QTest.keyClicks(gas.box, typed)
        press(gas.box, "Return")
        assert chooser.slicing.fixed[3] == index


def test_the_choice_outlasts_renaming_and_cropping(chooser):
    chooser.show_modes(3, 1)
    chooser.show_cell((0, 0, 3, 0), unpool=True)
    chooser.set_axes((AXES[0], Axis("station", 3), Axis("day", 2), AXES[3]))
    assert chooser.slicing == Slicing(3, 1, (0, None, 1, None))


def test_names_are_picked_from_a_list(chooser):
    gas = chooser.indices[3]
    assert gas.names.isVisible() and not gas.box.isVisible()
    for name, index in (("NO2", 0), ("PM10", 2)):
        pick(gas.names, name)
        assert chooser.slicing.fixed[3] == index
    press(gas.slider, "Left")
    assert gas.names.currentText() == "Ozone"


def test_a_geographic_grid_opens_as_a_map(chooser):
    east, north = (Axis(way, 4, attributes={"units": f"degrees_{way}"}) for way in ("east", "north"))
    chooser.set_axes((Axis("time", 5), east, north))
    assert chooser.slicing == Slicing(2, 1, (None, None, None))
