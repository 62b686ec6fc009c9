import pytest

from tcgui.errors import AmbiguousInputError


def table(labels, name="label"):
    rows = (f'"{label}",{kind},{n}.5' for n, label in enumerate(labels) for kind in "uv")
    return "\n".join([f"{name},kind,value", *rows])


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (["NA", "null", "n/a", "-"], None),
        (["007", "010", "7"], ["007", "7", "010"]),
        (["1.1", "1.10", "1.2"], None),
        (["10", "9", "-1"], ["-1", "9", "10"]),
        (["2019.0", "2020.0"], ["2019", "2020"]),
        (["10", "0.5", "2"], ["0.5", "2", "10"]),
        (["12345678901234567890", "12345678901234567891"], None),
        (["low", "medium", "high"], None),
        (["Mar", "Jan", "Feb"], ["Jan", "Feb", "Mar"]),
        (["10:00", "9:30", "1:00 PM"], ["9:30", "10:00", "1:00 PM"]),
        (["=1+1", "<b>x</b>", "'=2"], None),
        (["Co", "CO"], None),
        (["1-2", "3-4", "5-10"], None),
    ],
)
def test_labels_stay_as_typed_and_sort_as_what_they_are(read, by_label, typed, shown):
    found = read(table(typed))
    assert found.axes[0].texts.tolist() == (shown or typed)
    if sorted(shown or typed) == sorted(typed):
        assert [by_label(found)[label, "u"] for label in typed] == [n + 0.5 for n in range(len(typed))]


def test_numbers_are_coordinates_unless_they_name_things(read):
    axis = read(table([250, 255, 265, 290])).axes[0]
    assert axis.ordered and axis.coordinates.tolist() == [250, 255, 265, 290]
    assert not read(table([250, 255, 265], "store_id")).axes[0].ordered


def test_the_user_has_the_last_word_on_letter_case(read):
    content = "a,b,value\nx,u,1\nX,v,2\ny,u,3\ny,v,4\n"
    assert read(content).shape == (2, 2)
    assert read(content, letter_case="keep").shape == (3, 2)
    assert read(table(["Co", "CO", "Ni"]), letter_case="merge", repeated="mean").shape == (2, 2)


def test_a_blank_label_is_asked_about(read, notes):
    content = "region,kind,value\nnorth,u,1\n,v,2\n,w,3\nsouth,u,4\n"
    with pytest.raises(AmbiguousInputError, match="'region' is blank on lines 3 and 4") as error:
        read(content)
    counts = {
        rule: read(content, blank_labels=rule).counts[0].tolist() for rule in error.value.choices.values()
    }
    assert counts == {"above": [3, 1], "keep": [1, 2, 1], "drop": [1, 1]}
    assert "lines 3 and 4" in notes(content, blank_labels="drop")


@pytest.mark.parametrize(
    "labels",
    [("2023Q4", "2024Q1", "2024Q2"), ("Q3 2023", "Q4 2023", "Q1 2024"), ("2024-W2", "2024-W10", "2025-W1")],
)
def test_periods_of_years_sort_as_such(read, labels):
    axis = read("period,p,q\n" + "".join(f"{labels[n]},1.5,2.5\n" for n in (2, 0, 1))).axes[0]
    assert tuple(axis.texts) == labels and axis.ordered


@pytest.mark.parametrize("scale", [1, 1000])
def test_unix_times_can_be_folded(read, scale):
    rows = "".join(f"{(1704067200 + 3600 * hour) * scale},{hour}.5\n" for hour in range(48))
    found = read(f"timestamp,level\n{rows}", fold="day")
    assert found.shape == (2, 24) and found.axes[0].label(0) == "2024-01-01"


@pytest.mark.parametrize(
    ("listed", "order"), [("bc abc", "abc"), ("cb cab", "cba"), ("b a c", "bac"), ("bC abC", "abC")]
)
def test_a_hole_in_the_first_rows_of_a_sorted_file_does_not_reorder_its_labels(read, by_label, listed, order):
    cells = {(f"s{n}", kind): n + ord(kind) / 2 for n, kinds in enumerate(listed.split()) for kind in kinds}
    rows = "".join(f"{site},{kind},{value}\n" for (site, kind), value in cells.items())
    found = read("site,kind,value\n" + rows, modes=["site", "kind"])
    assert "".join(found.axes[1].texts) == order and by_label(found) == cells
