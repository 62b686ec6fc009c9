import numpy as np
import pytest
from PySide6.QtCore import QItemSelectionModel, QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from tcgui.completion.settings import Settings
from tcgui.data.edits import DropIndices
from tcgui.data.observations import Observations
from tcgui.gui.views.numbers import NumbersView
from tests.gui.looking import LEFT, labelled, pick, press, shown
from tests.gui.user import settle

CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def view(qtbot, document):
    return shown(qtbot, NumbersView(document))


@pytest.fixture
def completed(view, document, add_data):
    """A rank-one tensor that lacks its last cell, whose value is 27, and has a fourth row with nothing."""
    array = np.einsum("i,j,k->ijk", [1, 2, 3, np.nan], [1, 2, 3], [1, 2, 3])
    array[2, 2, 2] = np.nan
    add_data(array, Settings(rank=1, ridge=0.0))
    document.select((0, 0, 2))
    settle()


def texts(view, row, columns=range(3)):
    return [view.table.model().index(row, column).data() for column in columns]


def middle(view, row, column):
    return view.table.visualRect(view.table.model().index(row, column)).center()


def background(view, row, column):
    return view.table.viewport().grab().toImage().pixelColor(middle(view, row, column) - QPoint(20, 0)).name()


def test_fills_are_told_from_measurements_and_undetermined_cells_stay_missing(view, completed):
    assert (texts(view, 2), texts(view, 3)) == (["9", "18", "27"], ["–"] * 3)
    assert background(view, 2, 1) == "#ffffff"
    assert len({background(view, *cell) for cell in ((2, 1), (2, 2), (3, 2))}) == 3
    pick(view.quantity, "Status")
    assert [texts(view, row)[1] for row in (2, 3)] == ["observed", "undetermined"]
    pick(view.quantity, "Observed only")
    assert texts(view, 2) == ["9", "18", "–"]


def test_the_selection_goes_both_ways_and_follows_the_slice(view, document, completed):
    assert (view.table.currentIndex().row(), view.chooser.slicing.fixed[2]) == (0, 2)
    QTest.mouseClick(view.table.viewport(), LEFT, pos=middle(view, 1, 2))
    press(view.table, "Left")
    assert document.selection == (1, 1, 2)
    press(view.chooser.indices[2].slider, "Left")
    assert (document.selection, texts(view, 1)) == ((1, 1, 1), ["4", "8", "12"])


def test_a_stale_run_keeps_its_own_rows(view, document, completed):
    edit = DropIndices("mode 0", ("0",))
    document.set_edits(document.current, (edit,), edit.apply(document.observations))
    settle()
    assert (view.table.model().rowCount(), texts(view, 0)) == (4, ["3", "6", "9"])
    pick(view.quantity, "Observed only")
    assert (view.table.model().rowCount(), texts(view, 0)) == (3, ["6", "12", "18"])


def test_copy_keeps_every_digit_leaves_holes_empty_and_labels_text(view, add_data):
    add_data(labelled([[1 / 3, np.nan], [0, -1234567]], site=["=1+1", "<b>x</b>"], day=["a\tb", "@c"]))
    settle()
    assert view.table.model().headerData(1, Qt.Orientation.Vertical) == "<b>x</b>"
    assert "<b>" not in view.table.model().index(1, 0).data(Qt.ItemDataRole.ToolTipRole)
    view.copy.click()
    settle()
    expected = "site\t\"a\tb\"\t'@c\n'=1+1\t0.3333333333333333\t\n<b>x</b>\t0\t-1234567\n"
    assert (QGuiApplication.clipboard().text(), view.note.text()) == (expected, "Copied 4 cells.")


def test_only_the_selected_cells_are_copied(view, completed):
    view.table.clearSelection()
    for cell in ((0, 1), (2, 0)):
        view.table.selectionModel().select(
            view.table.model().index(*cell), QItemSelectionModel.SelectionFlag.Select
        )
    press(view.table, "C", modifier=CONTROL)
    assert QGuiApplication.clipboard().text() == "\t6\n9\t\n"


def test_extending_a_selection_with_the_keys_keeps_it(view, completed):
    press(view.table, "Right", modifier=SHIFT)
    press(view.table, "Down", modifier=SHIFT)
    press(view.table, "C", modifier=CONTROL)
    assert QGuiApplication.clipboard().text() == "3\t6\n6\t12\n"


def test_any_cell_of_a_huge_shape_can_be_reached_but_not_all_copied(view, document, add_data):
    add_data(Observations([[2_999_999, 99_999]], [7.5], (3_000_000, 100_000)))
    settle()
    for box, label in ((view.go_to_row, "2999999"), (view.go_to_column, "99999")):
        box.selectAll()
        QTest.keyClicks(box, label)
        press(box, "Return")
    current = view.table.currentIndex()
    assert (document.selection, current.data()) == ((2_999_999, 99_999), "7.5")
    assert view.table.model().headerData(current.row(), Qt.Orientation.Vertical) == "2999999"
    assert view.table.viewport().rect().contains(view.table.visualRect(current).center())
    QGuiApplication.clipboard().setText("as before")
    press(view.table, "A", "C", modifier=CONTROL)
    assert "Export" in view.note.text()
    assert QGuiApplication.clipboard().text() == "as before"
