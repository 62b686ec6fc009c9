"""Whatever the text, reading ends in a tensor or in a message."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tcgui
from tcgui.errors import InputError

CELLS = ["", "1", "-2.5", "a", "A", "2020", "2024-01-01", "01/02/24", "Total", "NA", "<1", "inf", "year", '"']


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("a,year,y\nx,inf,1\nx,1,2\nz,1,inf\n", {}, "infinite"),
        ("a,b,1\ninf,0,1\ninf,-1,2\ninf,1.5,2\n", {}, "infinite|needs two modes"),
        ("a,b,y\nx,u,1e308\nx,u,1e308\nz,v,1\n", {"repeated": "sum"}, "a x, b u is infinite"),
        ("a,4.5,1e308\nx,1e308,0\nz,1e308,<1\n", {}, "names or data|only a limit"),
    ],
)
def test_extreme_numbers_do_not_upset_the_guesses(read, content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


def test_the_median_of_huge_values_is_finite(read):
    assert read("a,b,y\nx,u,1e308\nx,u,1e308\nz,v,1\n", repeated="median").values[0] == 1e308


@given(st.lists(st.lists(st.sampled_from(CELLS), min_size=3, max_size=3), max_size=6))
def test_any_cells_give_finite_values_or_a_message(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("any") / "table.csv"
    path.write_text("\n".join(map(",".join, rows)))
    with suppress(InputError):
        assert np.isfinite(tcgui.read(path, repeated="mean", text_values="missing").values).all()


def test_python_is_told_of_rows_that_are_left_out(read, caplog):
    read("site,p,q\na,1,2\nb,3,5\nTotal,4,7\n")
    assert caplog.messages == ["Left out as a row of totals: line 4 of table.csv."]
