from dataclasses import replace

import numpy as np
import pytest

from tcgui.files.tables import records, threads
from tcgui.files.tables.column import differ_loosely, loosely


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    monkeypatch.setattr(records, "PIECE_SIZE", 600)
    monkeypatch.setattr(threads, "CELLS_AT_ONCE", 40)


@pytest.mark.parametrize("headers", [["7"], ["7", "8", "9"], ["9", "7", "8"]])
@pytest.mark.parametrize("order", ["sorted", "shuffled", "repeated"])
@pytest.mark.parametrize("rows", [300, 270, 60])
@pytest.mark.parametrize("blank", [0, 0.3])
def test_each_value_reaches_its_cell(read, by_label, headers, order, rows, blank):
    random = np.random.default_rng(rows)
    keys = random.choice(300, rows, replace=order == "repeated")
    lines, expected = [",".join(["site", "step", *headers])], {}
    for key in np.sort(keys) if order == "sorted" else keys:
        cell = str(key // 2), str(key % 2)
        values = [None if random.random() < blank else int(random.integers(1000)) for _ in headers]
        lines.append(",".join([*cell, *("" if value is None else str(value) for value in values)]))
        for header, value in zip(headers, values, strict=True):
            if value is not None:
                place = (*cell, header) if len(headers) > 1 else cell
                expected[place] = expected.get(place, 0) + value
    found = read("\n".join(lines), modes=["site", "step"], value=headers, header_line=1, repeated="sum")
    assert by_label(found) == expected
    np.testing.assert_array_equal(replace(found).indices, found.indices)


def test_rows_of_one_key_may_fill_each_others_blanks(read):
    assert read("site,p,q\nb,1,\na,3,4\nb,,2\n", modes="site").to_array().tolist() == [[1, 2], [3, 4]]


def test_many_whole_numbers_as_labels_stay_as_typed(read):
    def labels(last):
        rows = "".join(f"{label},1.5,2\n" for label in [*range(200, 0, -1), last])
        return read("user,p,q\n" + rows, modes="user").axes[0].labels

    assert labels(0).tolist() == list(range(201))
    assert "0201" in labels("0201").tolist()


def test_the_quick_look_for_two_spellings_agrees_with_the_full_one():
    random = np.random.default_rng(0)
    for _ in range(500):
        texts = list({"".join(random.choice(list("aA1.0 é"), random.integers(1, 4))) for _ in range(6)})
        assert differ_loosely(texts) == (len(set(map(loosely, texts))) == len(texts))
