import numpy as np
import pytest
from PySide6.QtTest import QTest

from tcgui.data.axis import Axis
from tcgui.gui.plots.chooser import SliceChooser
from tcgui.gui.plots.slicing import Slicing
from tests.gui.plots.looking import press, shown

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
