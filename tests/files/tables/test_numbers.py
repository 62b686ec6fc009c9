import numpy as np
import pyarrow as pa
import pytest

from tcgui.files.tables.numbers import number, plain_numbers


@pytest.mark.parametrize(
    ("mark", "texts"),
    [
        ("point", ["1,234.5", "-12,345,678", " 7 ", "1e3", "1.234", "..", "Null", "#DIV/0!", ""]),
        ("comma", ["1.234,5", "-12.345.678", " 7 ", "0,5", "1,234", "-", "n/a"]),
    ],
)
@pytest.mark.parametrize("repeats", [1, 30_000])
def test_a_whole_column_reads_as_its_cells_do(mark, texts, repeats):
    expected = np.array([number(text, mark) for text in texts], float)
    np.testing.assert_array_equal(plain_numbers(pa.array(texts * repeats), mark), np.tile(expected, repeats))


@pytest.mark.parametrize(
    ("mark", "text"),
    [("point", "1,5"), ("point", "0,123"), ("point", "1.234,567"), ("comma", "1.5"), ("comma", "5%")],
)
def test_a_doubtful_cell_leaves_the_column_to_the_slow_way(mark, text):
    assert plain_numbers(pa.array(["1"] * 3000 + ["", text]), mark) is None
