import numpy as np
import pandas as pd
import pytest

import tcgui

EXPECTED = np.arange(1.0, 9).reshape(2, 2, 2)


def test_groups_of_columns_make_a_mode(read, notes):
    content = ",2019,,2020,\nsite,min,max,min,max\na,1,2,3,4\nb,5,6,7,8\n"
    found = read(content)
    assert [axis.name for axis in found.axes] == ["site", "year", "variable"]
    assert np.array_equal(found.to_array(), EXPECTED)
    assert "title" not in notes(content)


def test_a_workbook_with_merged_headers(workbook):
    rows = [["site", 10, None, 20], [None, "p", "q", "p", "q"], ["a", 1, 2, 3, 4], ["b", 5, 6, 7, 8]]
    found = tcgui.read(workbook(merged=["A1:A2", "B1:C1", "D1:E1"], data=rows))
    assert [axis.name for axis in found.axes] == ["site", "group", "variable"]
    assert np.array_equal(found.to_array(), EXPECTED)


def test_the_three_header_rows_of_pandas(read):
    columns = pd.MultiIndex.from_product([["wet", "dry"], ["p", "q"]], names=["season", "gas"])
    found = read(pd.DataFrame(EXPECTED.reshape(2, 4), pd.Index(["a", "b"], name="site"), columns).to_csv())
    assert [axis.name for axis in found.axes[:2]] == ["site", "season"]
    assert np.array_equal(found.to_array(), EXPECTED)


def test_a_group_may_lack_a_name(read):
    found = read(",x,,y,,z\nsite,p,q,p,q,p\na,1,2,3,4,5\nb,5,6,7,8,9\n")
    assert found.shape == (2, 3, 2) and np.isnan(found.to_array()[:, 2, 1]).all()


def test_a_fault_keeps_its_line(read):
    with pytest.raises(tcgui.InputError, match=r"'odd' in column 'q' on line 4"):
        read(",x,,y,\nsite,p,q,p,q\na,1,2,3,4\nb,5,6,7,odd\n")


def test_a_pivot_table_as_excel_lays_it_out(read, notes):
    content = (
        "Sum of sales,Column Labels,,,,,,\n"
        ",2021,,2021 Total,2022,,2022 Total,Grand Total\n"
        "Row Labels,tea,rice,,tea,rice,,\n"
        "a,1,2,3,3,4,7,10\nb,5,6,11,7,8,15,26\nGrand Total,6,8,14,10,12,22,36\n"
    )
    assert np.array_equal(read(content).to_array(), EXPECTED)
    assert "columns of totals: '2021 Total'" in notes(content)
