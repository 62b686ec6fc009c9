import gzip
import tracemalloc

import numpy as np
import pytest

import tcgui
from tcgui.errors import AmbiguousInputError, InputError
from tcgui.files.formats import tns_lines
from tcgui.files.options import ReadOptions
from tcgui.files.reading import reading
from tcgui.progress import finish
from tests.files.examples import plain_result

CLEAN = "1 1 1 0.5\n2 3 1 0\n1 2 2 -4\n"


@pytest.fixture
def read(tmp_path):
    def read_text(content, name="data.tns", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tcgui.read(tmp_path / name, **options)

    return read_text


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\t"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        gzip.compress(CLEAN.encode(), mtime=0),
        "# Größe, in kg\n\n  1  1 1 .5 # first\n\n# more\n2 3 1 0 \n1 2 2 -4e0\n2 2 2 nan\n\n".encode(
            "cp1252"
        ),
        "0 0 0 0.5\n1 2 0 0\n0 1 1 -4\n",
        "1.0e+00 1.0e+00 1.0e+00 0.5\n2.0 3.0 1.0 0\n1 2 2 -4\n",
        "3\n2 3 2\n" + CLEAN,
        "3 3\n2 3 2\n" + CLEAN,
        "sptensor\n3\n2 3 2\n3\n" + CLEAN,
        "tensor\n3\n2 3 2\n0.5 NaN nan\nnan nan 0 nan nan -4 nan nan nan\n",
    ],
    ids=range(15),
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(read, content):
    found = read(content)
    assert found.shape == (2, 3, 2)
    assert (found.indices.tolist(), found.values.tolist()) == (
        [[0, 0, 0], [0, 1, 1], [1, 2, 0]],
        [0.5, -4, 0],
    )


def test_content_decides_and_not_the_name(read):
    assert read(CLEAN, "data.txt").shape == (2, 3, 2)


def test_a_stated_shape_keeps_its_empty_slices(read):
    assert read("sptensor\n3\n5 4 3\n1\n1 1 1 2\n").shape == (5, 4, 3)
    assert len(read("sptensor\n2\n5 4\n0\n")) == 0


def test_a_toolbox_matrix_goes_by_rows(read):
    assert read("matrix\n2\n2 3\n1 2 3\n4 5 6\n").to_array().tolist() == [[1, 2, 3], [4, 5, 6]]


def test_repeated_cells_are_asked_about(read):
    content = "2 1 2\n1 1 7\n2 1 4\n2 1 -9999\n"
    with pytest.raises(AmbiguousInputError, match="cell 2 1, counted from 1, has both 2 and 4") as question:
        read(content)
    assert question.value.option == "repeated"
    assert read(content, repeated="mean", missing=-9999).values.tolist() == [7, 3]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("# nothing\n", "holds no entries"),
        ("1 1 2\n# note\n1 2\n", "Line 3 of data.tns should hold 2 whole indices and a value, not '1 2'"),
        ("1 1 2\n1 2 3 4\n", "Line 2 "),
        ("1 1 2\n1 2 high\n", "Line 2 "),
        ("1 1.5 2\n", "Line 1 "),
        ("1 1 2\n-1 1 2\n", "Line 2 "),
        ("1 1 2\n99999999999 1 2\n", "Line 2 "),
        ("1 1 2\n1 2 inf\n", "mode 1 = 1 is infinite"),
        ("1 " * 12, "2 to 8 modes"),
        ("1 200000000 3\n", "Modes need 1 to 100,000,000"),
        ("ktensor\n3\n2 2 2\n1\n", "factors of a model"),
        ("sptensor\n3\n", "cut short"),
        ("sptensor\n3\n2 2\n", "Line 3 of data.tns should hold the lengths of 3 modes"),
        ("sptensor\n2\n2 2\n2\n1 1 5\n", "states 2 values and has 1"),
        ("sptensor\n2\n2 2\n1\n3 1 5\n", "states the shape 2 × 2, but its indices reach 3 × 1"),
        ("tensor\n2\n2 2\n1\n2\n3\n", "states 4 values and has 3"),
        ("tensor\n2\n1 2\n1\n2\n3\n", "more values than its shape"),
    ],
)
def test_a_bad_file_names_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_line_is_named_far_into_a_file(read):
    with pytest.raises(InputError, match="Line 100,002 "):
        read("# title\n" + "1 1 1\n" * 100_000 + "1 x 1\n")


def test_an_endless_line_is_refused(read, monkeypatch):
    monkeypatch.setattr(tns_lines, "MAX_LINE_LENGTH", 1000)
    with pytest.raises(InputError, match="line past the limit"):
        read(gzip.compress(b"1" * 10**6))


def test_an_export_that_lost_its_last_lines_is_refused(read, tmp_path):
    tcgui.write(plain_result((3, 4)), tmp_path / "out.tns")
    with pytest.raises(InputError, match="cut short"):
        read("".join((tmp_path / "out.tns").read_text().splitlines(keepends=True)[:-3]))


def test_memory_follows_the_entries_and_progress_the_file(tmp_path):
    count, seen = 100_000, []
    cells = np.random.default_rng(0).integers(1, 10**7, (count, 3))
    (tmp_path / "wide.tns").write_text("".join(f"{i} {j} {k} 1.5\n" for i, j, k in cells.tolist()))
    finish(reading([tmp_path / "wide.tns"], ReadOptions()), seen.append)
    fractions = [progress.fraction or 0 for progress in seen]
    assert len(set(fractions)) > 5
    assert fractions == sorted(fractions)
    tracemalloc.start()
    try:
        assert len(tcgui.read(tmp_path / "wide.tns")) == count
        assert tracemalloc.get_traced_memory()[1] < 120 * count
    finally:
        tracemalloc.stop()
