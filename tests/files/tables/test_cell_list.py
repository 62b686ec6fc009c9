import pytest

import tcgui
from tcgui.errors import InputError
from tcgui.files.tables.cell_list import read_cells

TIMES = ["2024-01-13 00:00", "2024-01-13 12:00", "2024-01-14 00:00", "2024-01-14 12:00"]
TABLE = "site,time,y\n" + "".join(f"{site},{time},1\n" for site in ("007", "=b") for time in TIMES)[:-22]


@pytest.mark.parametrize(
    "listed",
    [
        "site,time\n=b,2024-01-14 12:00\n007,2024-01-13\n",
        "Time;why;SITE\n14.01.2024 12:00;odd;=b\n13.01.2024 00:00;;007\n",
        "=b,2024-01-14T12:00\n007,2024-01-13T00:00\n",
    ],
)
def test_cells_are_found_by_their_labels(read, saved, listed):
    path = saved(listed, "cells.csv")
    assert read_cells(path, read(TABLE)).tolist() == [[1, 3], [0, 0]]
    assert read_cells(path, read(TABLE, fold="day")).tolist() == [[1, 1, 1], [0, 0, 0]]


def test_modes_without_labels_take_positions(saved):
    observations = tcgui.Observations([[0, 0, 0]], [1.0], (100_000, 100_000, 2))
    assert read_cells(saved("99999,5,1\n0,7,0\n"), observations).tolist() == [[99999, 5, 1], [0, 7, 0]]


def test_an_export_of_the_filled_cells_is_such_a_list(read, completed, tmp_path):
    observations = read(TABLE)
    tcgui.write(completed(observations), tmp_path / "filled.csv", "filled")
    assert read_cells(tmp_path / "filled.csv", observations).tolist() == [[1, 3]]


@pytest.mark.parametrize(
    ("listed", "message"),
    [
        ("site,time\n007,2024-01-13\nc,2024-01-13\n", "no label 'c'.* line 3"),
        ("site,x\n007,1\n", "none for 'time'"),
    ],
)
def test_what_cannot_be_found_is_named(read, saved, listed, message):
    with pytest.raises(InputError, match=message):
        read_cells(saved(listed, "cells.csv"), read(TABLE))
