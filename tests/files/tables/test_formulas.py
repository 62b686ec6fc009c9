import pytest
import xlsxwriter

import tcgui


def test_a_formula_that_was_never_calculated_is_no_hole(workbook):
    path = workbook(data=[["shop", "p", "q"], ["a", 1, "=B2*2"], ["b", 2, 5], ["c", 3, 4]])
    with pytest.raises(tcgui.InputError, match=r"cell C2 .* never been calculated"):
        tcgui.read(path)


@pytest.mark.parametrize("result", [0, 2])
def test_nor_is_it_a_zero(tmp_path, result):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for place, row in enumerate([["shop", "p", "q"], ["a", 1], ["b", 2, 5]]):
            sheet.write_row(place, 0, row)
        sheet.write_formula("C2", "=B2*2", None, result)
    if result:
        assert tcgui.read(tmp_path / "book.xlsx").values.sum() == 10
    else:
        with pytest.raises(tcgui.InputError, match="cell C2"):
            tcgui.read(tmp_path / "book.xlsx")
