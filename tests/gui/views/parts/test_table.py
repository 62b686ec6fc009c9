import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from tcgui.data.axis import Axis
from tcgui.gui.views.parts.columns import Column, label_column
from tcgui.gui.views.parts.table import Table
from tests.gui.looking import shown


def test_sorting_goes_by_value_keeps_the_selection_and_leaves_unknown_values_last(qtbot):
    table, axis = shown(qtbot, Table("Name", "Help.")), Axis("day", 3, np.array([9, 10, 100]))
    table.show_columns(
        [label_column(axis, np.array([1, 2, 0])), Column("size", "", np.array([2, np.nan, 10]))]
    )
    table.mark(2)

    def days(column, order):
        table.sortByColumn(column, order)
        return [table.text(row, "day") for row in range(3)]

    with qtbot.assertNotEmitted(table.picked):
        assert days(0, Qt.SortOrder.AscendingOrder) == ["9", "10", "100"]
        assert days(1, Qt.SortOrder.DescendingOrder) == ["9", "10", "100"]
        assert days(1, Qt.SortOrder.AscendingOrder) == ["10", "9", "100"]
    assert table.selectionModel().isRowSelected(1)


def test_a_copy_has_every_digit_and_no_formula(qtbot, settle):
    table, axis = shown(qtbot, Table("Name", "Help.")), Axis("site", 2, np.array(["=1+1", "b"]))
    table.show_columns([label_column(axis, np.arange(2)), Column("size", "", np.array([1234.56789, np.nan]))])
    table.actions()[0].trigger()
    settle()
    assert QGuiApplication.clipboard().text() == "site\tsize\n'=1+1\t1234.56789\nb\t\n"
