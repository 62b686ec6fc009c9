import itertools

import numpy as np
import pytest

import tcgui
from tcgui.errors import AmbiguousInputError, InputError

RANDOM = np.random.default_rng(0)


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]).strip() + "\n"


def grid(*modes):
    return list(itertools.product(*modes))


def measured(rows, count=1):
    return [(*row, *RANDOM.normal(size=count).round(4)) for row in rows]


def rated(rows, count=1):
    return [(*row, *RANDOM.integers(1, 6, count)) for row in rows]


def scattered(count, *lengths):
    return np.unique(RANDOM.integers(0, lengths, (count, len(lengths))), axis=0).tolist()


PLAIN = {
    "numeric modes": (table("dose,temp,y", measured(grid([0.5, 1.5, 5], [20, 30]))), "dose temp"),
    "fine steps": (table("s,nm,y", measured(grid("xy", np.arange(1500) / 2))), "s nm"),
    "two columns of counts": (table("site,p,q", rated(grid("abcdefghijkl"), 2)), "site variable"),
    "names as in an export": (table("a,lower,upper,status,completed", measured(grid("xy"), 4)), "a variable"),
    "whole values": (table("a,b,c,n", rated(grid(range(4), range(3), range(5)))), "a b c"),
    "values first": (table("y,b,a", [r[::-1] for r in measured(grid("xyz", [10, 20]))]), "b a"),
    "ratings": (table("who,film,stars", rated(scattered(300, 40, 50))), "who film"),
    "very sparse": (table("i,j,k,value", measured(scattered(200, 900, 900, 4))), "i j k"),
    "very sparse, any names": (table("a,b,c,y", measured(scattered(200, 900, 900, 4))), "a b c"),
    "no header": (table("", measured(grid(range(3), range(4), range(2)))), "column_1 column_2 column_3"),
    "row counter": (table(",a,b,y", [(n, *r) for n, r in enumerate(measured(grid("xy", "uvw")))]), "a b"),
    "named counter": (table("n,a,b,y", [(n + 1, *r) for n, r in enumerate(rated(grid("xy", "uvw")))]), "a b"),
    "text identifier": (
        table("key,a,b,y", [(f"r{n}", *r) for n, r in enumerate(rated(grid("xy", "uvw")))]),
        "a b",
    ),
    "flag after counts": (
        table("a,dept,sold,flag", [(*r, "yn"[r[0] == "x"]) for r in rated(grid("xyz", range(4)))]),
        "a dept",
    ),
    "decimals of the value": (
        table("a,b,OBS_VALUE,DECIMALS", [(*r, 4) for r in measured(grid("xy", "uvw"))]),
        "a b",
    ),
    "constant column": (table("a,b,unit,y", measured(grid("xy", "uvw", ["kg"]))), "a b"),
    "remarks": (
        table("a,b,y,remark", [(*r, "odd" * (r[1] == "v")) for r in measured(grid("xy", "uvw"))]),
        "a b",
    ),
    "several values": (table("a,t,p,q", measured(grid("xy", [1, 2, 3]), 2)), "a t variable"),
    "several counts": (table("a,t,p,q", rated(grid("xyz", [1, 2, 3]), 2)), "a t variable"),
    "years as headers": (table("land,2001,2002,2003", rated(grid("abcd"), 3)), "land year"),
    "dates as headers": (table("land,2001-01-01,2001-01-02", measured(grid("abcd"), 2)), "land date"),
    "wavelengths": (table(",250,255,265,290", measured(grid([300, 310, 330]), 4)), "column_1 column"),
    "numbers down the side": (table("nm,p,q,r", measured(grid([300, 310, 330]), 3)), "nm variable"),
    "bare matrix": (table("", measured([()] * 5, 4)), "row column"),
    "bare matrix of counts": (table("", rated([()] * 30, 8)), "row column"),
    "features only": (table("p,q,r", measured([()] * 9, 3)), "row variable"),
    "questionnaire": (table("id,q1,q2,q3,q4,q5", rated(grid(range(1, 21)), 5)), "id variable"),
    "names and groups": (
        table("name,sex,p,q", measured(zip("abcdef", "mfmfmf", strict=True), 2)),
        "name variable",
    ),
    "sensors as headers": (
        table("time,sensor 1,sensor 2", rated(grid(["06:00", "07:00"]), 2)),
        "time variable",
    ),
}


@pytest.mark.parametrize("kind", PLAIN)
def test_a_plain_table_needs_no_choices(read, kind):
    content, modes = PLAIN[kind]
    assert [axis.name.replace(" ", "_") for axis in read(content).axes] == modes.split()


def test_columns_that_depend_on_a_mode_are_its_labels(read):
    places = [("Oslo", "a", 59.9), ("Oslo", "b", 59.8), ("Rome", "c", 41.9)]
    found = read(table("city,site,lat,t,y", measured([(*p, t) for p in places for t in (1, 2, 3)])))
    assert found.shape == (3, 3) and found.name == "y"
    labels = {name: entries.tolist() for name, entries in found.axes[0].annotations.items()}
    assert labels == {"city": ["Oslo", "Oslo", "Rome"], "lat": [59.9, 59.8, 41.9]}


def test_a_sensor_that_is_stuck_or_silent_is_still_a_value(read):
    found = read(table("a,t,p,stuck,silent", [(*r, 0, "") for r in measured(grid("xy", [1, 2, 3]))]))
    assert found.counts[2].tolist() == [6, 6, 0]


def test_a_column_of_totals_is_left_out(notes):
    assert "not used: 'Total'" in notes("a,p,q,Total\nx,1,2,3\ny,5,3,8\n")


def test_either_choice_leaves_the_other_to_be_guessed(read):
    content = table("a,t,p,q", measured(grid("xy", [1, 2, 3]), 2))
    assert read(content, value="Q").shape == read(content, variable="q").shape == (2, 3)
    assert read(content, modes=["t", "a"]).shape == (3, 2, 2)
    assert read(content, header_mode="gas").axes[2].name == "gas"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"modes": ["a", "z"]}, "no column 'z'; its columns are 'a', 'b', 'y'"),
        ({"modes": ["a", "b"], "value": "b"}, "'b' is named twice"),
        ({"modes": ["a", "b", "y"]}, "holds numbers"),
        ({"modes": ["a"], "value": "y"}, "needs two modes"),
        ({"fold": "day"}, "needs a mode of dates"),
        ({"header_line": 99}, "no line 99"),
        ({"mask": "m"}, "no mask"),
    ],
)
def test_wrong_choices_are_named(read, options, message):
    with pytest.raises(InputError, match=message):
        read(table("a,b,y", measured(grid("xy", "uv"))), **options)


def test_two_rows_with_one_key_are_asked_about(read):
    content = "a,b,value\nx,u,2\nx,v,1\ny,u,5\nx,u,4\n"
    with pytest.raises(AmbiguousInputError, match=r"\(a x, b u\) on lines 2 and 5") as error:
        read(content)
    assert error.value.option == "repeated"
    combined = {rule: read(content, repeated=rule).values[0] for rule in error.value.choices.values()}
    assert combined == {"mean": 3, "median": 3, "sum": 6, "min": 2, "max": 4, "first": 2, "last": 4}


@pytest.mark.parametrize("header", ["a,t,score,count", ",a,t,score,count"])
def test_neither_a_measurement_nor_a_counter_hides_a_repeated_row(read, header):
    rows = [*rated(grid("wxyz", [10, 20, 30]), 2), ("x", 10, 9, 9)]
    rows = [(n, *row) for n, row in enumerate(rows)] if header[0] == "," else rows
    with pytest.raises(AmbiguousInputError, match="lines 5 and 14"):
        read(table(header, rows))


def test_replicates_are_repeats_and_their_counts_no_mode(read):
    rows = [(*cell, n % 8, 40 - n) for n, cell in enumerate(grid("abc", "uv") * 3)]
    assert read(table("gene,state,p,q", rows), repeated="mean").shape == (3, 2, 2)


def test_stations_may_be_named_by_numbers_in_no_order(read):
    assert read("day,101,57,230\n2020-01-01,150,20,300\n2020-01-02,25,30,100\n").shape == (2, 3)
    with pytest.raises(AmbiguousInputError, match="names or data"):
        read("site,101,57,230\na,150,20,300\nb,25,30,100\n")


def test_numbers_that_may_be_names_or_data_are_asked_about(read):
    content = "Oslo,3,7,12\nRome,9,2,11\nBern,4,8,6\n"
    with pytest.raises(AmbiguousInputError, match="line 1") as error:
        read(content)
    assert [read(content, header_line=line).shape for line in error.value.choices.values()] == [
        (2, 3),
        (3, 3),
    ]


@pytest.mark.parametrize("last", ["rain", "flag"])
def test_a_full_grid_with_many_repeated_rows_gains_no_mode(read, last):
    first, again = (0, 1) if last == "rain" else ("first", "redo")
    cells = grid("ab", "uvwx")
    rows = [(*row, first) for row in measured(cells)] + [(*row, again) for row in measured(cells[:2])]
    with pytest.raises(AmbiguousInputError, match="lines 2 and 10"):
        read(table(f"site,day,temp,{last}", rows))


def test_a_few_counts_that_happen_to_differ_do_not_displace_the_labels(read):
    assert read("site,a,b,c\nx,1,2,3\ny,1,5,3\nz,2,2,4\n").axes[0].texts.tolist() == ["x", "y", "z"]


@pytest.mark.parametrize(
    ("name", "modes", "labels", "count"),
    [
        (
            "RA_DataFrame.csv",
            {"Stimulant": 4, "Inhibitor": 6, "Donor": 7, "Cytokine": 51},
            ("Donor", "Status"),
            8568,
        ),
        (
            "gapminder-unfiltered.tsv",
            {"country": 187, "year": 58, "variable": 3},
            ("country", "continent"),
            9939,
        ),
        ("air_quality_long.csv", {"location": 3, "date": 1752, "parameter": 2}, ("location", "city"), 5272),
    ],
)
def test_the_real_files_need_no_options(public_data, name, modes, labels, count):
    found = tcgui.read(public_data / "data" / "files" / name)
    assert [(axis.name, axis.size) for axis in found.axes] == list(modes.items())
    assert [(axis.name, label) for axis in found.axes for label in axis.annotations] == [labels]
    assert len(found) == count
