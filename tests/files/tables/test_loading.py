import datetime
import zipfile

import numpy as np
import pandas as pd
import pytest

import tcgui
from tcgui.errors import AmbiguousInputError, InputError

LONG = [
    ("site", "year", "value"),
    ("a", 2020, 1.234),
    ("a", 2021, 2),
    ("007", 2020, 3),
    ("007", 2021, "#N/A"),
]
LONG_CELLS = {("a", "2020"): 1.234, ("a", "2021"): 2, ("007", "2020"): 3}
STACK = {
    ("one", "x", "p"): 1,
    ("one", "x", "q"): 2,
    ("one", "y", "p"): 3,
    ("two", "y", "q"): 4,
    ("two", "z", "r"): 5,
    ("two", "y", "r"): 6,
}


def test_a_sheet_of_notes_and_an_offset_table(workbook, by_label):
    rows = [[], [None, "Title"], *([None, *row] for row in LONG)]
    path = workbook(notes=[["About"], ["Made", "by hand"]], empty=[], data=rows)
    assert by_label(tcgui.read(path)) == LONG_CELLS


def test_stored_numbers_are_never_read_by_a_decimal_comma(workbook):
    path = workbook(data=[*LONG[:2], ("a", 2021, "2,5"), ("b", 2020, "1.000")])
    assert tcgui.read(path, decimal="comma").values.tolist() == [1.234, 2.5, 1000]


def test_stored_dates_and_merged_labels(workbook, by_label):
    days = [datetime.datetime(2024, 1, 2), datetime.datetime(2024, 1, 2, 12)]
    rows = [("site", "when", "value"), ("a", days[0], 1), (None, days[1], 2), ("b", days[0], 3)]
    found = by_label(tcgui.read(workbook(merged=["A2:A3"], data=rows)))
    assert found == {("a", "2024-01-02 00:00"): 1, ("a", "2024-01-02 12:00"): 2, ("b", "2024-01-02 00:00"): 3}


def test_matrices_on_sheets_are_aligned_by_their_labels(workbook, by_label):
    path = workbook(
        one=[(None, "p", "q"), ("x", 1, 2), ("y", 3, None)],
        two=[(None, "r", "q"), ("z", 5, None), ("y", 6, 4)],
    )
    assert by_label(tcgui.read(path)) == STACK
    assert tcgui.read(path, sheets="two").shape == (2, 2)
    with pytest.raises(InputError, match="no sheet 'three'"):
        tcgui.read(path, sheets="three")


def test_matrices_in_files_are_aligned_by_their_labels(saved, by_label):
    paths = [saved("first,p,q\nx,1,2\ny,3,\n", "one.csv"), saved("second;r;Q\nz;5;\ny;6;4\n", "two.txt")]
    assert by_label(tcgui.read(paths)) == STACK


@pytest.mark.parametrize(
    "matrix", [",300,310,320\n250,1,2,3\n260,4,5,6\n", "nm,a,b,c\n250,1,2,3\n260,4,5,6\n", "3.5,1,2\n4,6,5\n"]
)
def test_stacks_of_numbers_alone(saved, matrix):
    assert tcgui.read(
        [saved(matrix.replace("4,", f"{n},").replace(",2", f",{n - 7}"), f"{n}.csv") for n in (10, 9)]
    ).shape == (2, 2, 3)


def test_numbers_that_repeat_across_a_stack_do_not_displace_its_labels(saved):
    paths = [saved(f",p,q\na,1.5,2.5\nb,3.5,{n}.5\n", f"{n}.csv") for n in range(3)]
    assert tcgui.read(paths).shape == (3, 2, 2)


def test_long_tables_that_continue_each_other_make_no_further_mode(saved):
    rows = ",site,date,value\n0,a,2024-01-{0},1\n1,b,2024-01-{0},2\n2,a,2024-01-{1},3\n"
    found = tcgui.read([saved(rows.format(day, day + 1), f"part {day}.csv") for day in (11, 13)])
    assert found.shape == (2, 4)


def test_a_problem_in_a_stack_names_its_file(saved):
    with pytest.raises(InputError, match=r"line 3 of two\.csv"):
        tcgui.read([saved("a,p,q\nx,1,2\ny,3,4\n", "one.csv"), saved("a,p,q\nx,1,2\ny,3,inf\n", "two.csv")])


def test_sheets_of_different_tables_are_asked_about(workbook):
    with pytest.raises(AmbiguousInputError) as error:
        tcgui.read(workbook(data=LONG, other=[("k", "p", "q"), ("x", 1, 2), ("y", 3, 4)]))
    assert error.value.option == "sheets" and ("data",) in error.value.choices.values()


def test_a_sheet_too_vast_for_memory_is_refused(workbook, tmp_path):
    with zipfile.ZipFile(workbook(data=LONG)) as small, zipfile.ZipFile(tmp_path / "vast.xlsx", "w") as vast:
        for name in small.namelist():
            vast.writestr(
                name,
                small.read(name).replace(b"A1:C5", b"A1:XFD1048576").replace(b'r="C5"', b'r="XFD1048576"'),
            )
    with pytest.raises(InputError, match="memory"):
        tcgui.read(tmp_path / "vast.xlsx")


def test_an_open_document_workbook(tmp_path, by_label):
    def cell(entry):
        if isinstance(entry, str):
            return f'<table:table-cell office:value-type="string"><text:p>{entry}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{entry}"/>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in LONG)
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="data">{rows}</table:table>')
    assert by_label(tcgui.read(tmp_path / "book.ods")) == LONG_CELLS


def test_parquet_from_pandas(tmp_path):
    times = pd.date_range("2024-03-31", periods=4, freq="h", tz="Europe/Berlin", name="time")
    index = pd.MultiIndex.from_product([pd.CategoricalIndex(["NA", "007"], name="site"), times])
    frame = pd.DataFrame({"value": np.array([0.1, *range(6), None], np.float32), "tags": [[1]] * 8}, index)
    frame.to_parquet(tmp_path / "t.parquet")
    found = tcgui.read(tmp_path / "t.parquet")
    assert found.axes[0].texts.tolist() == ["NA", "007"]
    assert found.axes[1].annotations["UTC offset"].tolist() == ["+01:00", "+01:00", "+02:00", "+02:00"]
    np.testing.assert_array_equal(found.to_array().ravel(), frame["value"])


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
@pytest.mark.parametrize("share", [0.01, 0.5, 0.99])
def test_a_truncated_file_is_named(tmp_path, suffix, share):
    path, frame = tmp_path / f"t.{suffix}", pd.DataFrame(LONG[1:4], columns=LONG[0])
    frame.to_excel(path) if suffix == "xlsx" else frame.to_parquet(path)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=rf"t\.{suffix}.* damaged or cut short"):
        tcgui.read(path)
