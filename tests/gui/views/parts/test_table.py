import numpy as np
from PySide6.QtCore import Qt

from tcgui.data.axis import Axis
from tcgui.gui.views.parts.table import Column, Table, label_column
from tests.gui.plots.looking import shown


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
