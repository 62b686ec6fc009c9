import numpy as np

import tcgui

EXPECTED = np.array([[[1, 2], [5, 6]], [[3, 4], [7, 8]]])


def test_blocks_under_captions_make_a_mode(read):
    found = read("North\nshop,p,q\na,1,2\nb,3,4\n\nSouth\nshop,p,q\nb,7,8\na,5,6\n\nSource: the tills\n")
    assert found.axes[1].texts.tolist() == ["North", "South"]
    assert np.array_equal(found.to_array(), EXPECTED)


def test_blocks_on_a_sheet(workbook):
    header = ["shop", "p", "q"]
    rows = [
        ["Sales"],
        [],
        [2021],
        header,
        ["a", 1, 2],
        ["b", 3, 4],
        [],
        [2022],
        header,
        ["a", 5, 6],
        ["b", 7, 8],
    ]
    found = tcgui.read(workbook(data=rows))
    assert [axis.name for axis in found.axes] == ["shop", "year", "variable"]
    assert np.array_equal(found.to_array(), EXPECTED)


def test_pages_that_continue_each_other_make_none(read):
    for second in ("Page 1", "Page 2"):
        assert read(f"Page 1\nshop,p,q\na,1,2\nb,3,4\n{second}\nshop,p,q\nc,5,6\nd,7,8\n").shape == (4, 2)
