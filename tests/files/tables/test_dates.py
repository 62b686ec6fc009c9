import numpy as np
import pandas as pd
import pytest

from tcgui.errors import AmbiguousInputError, InputError


def table(times, name="date"):
    rows = (f'{site},"{time}",{n}' for site in "ab" for n, time in enumerate(times))
    return "\n".join([f"site,{name},value", *rows])


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%dT%H:%M:%S", "%Y/%m/%d %H:%M", "%d/%m/%Y %H:%M", "%m/%d/%y %I:%M %p", "%d.%m.%Y %H:%M:%S"),
        *(
            "%d %b %Y %H:%M",
            "%d-%b-%y %H:%M",
            "%B %d, %Y, %H:%M",
            "%a, %d %b %Y %H:%M:%S GMT",
            "%Y-%m-%d %H:%MZ",
        ),
    ],
)
def test_spellings_of_a_time(read, spelling):
    times = pd.date_range("2024-01-30 00:30", periods=6, freq="12h")
    found = read(table(times.strftime(spelling)[::-1]))
    np.testing.assert_array_equal(found.axes[1].labels, times.to_numpy())
    assert found.to_array()[0].tolist() == [5, 4, 3, 2, 1, 0]


@pytest.mark.parametrize(
    "typed",
    [
        ["20240131", "20240201"],
        ["45322", "45323"],
        ["31st January 2024", "2024-02-01"],
        ["31. Januar 2024", "1. Februar 2024"],
        ["31 janv. 2024", "1 févr. 2024"],
        ["31-ene-24", "01-feb-24"],
        ["31 de enero de 2024", "1 de febrero de 2024"],
        ["31 janvier 2024", "1er février 2024"],
    ],
)
def test_other_spellings_of_a_day(read, typed):
    assert read(table(typed)).axes[1].texts.tolist() == ["2024-01-31", "2024-02-01"]


def test_day_or_month_first_is_asked_not_guessed(read):
    content = table(["01/02/24", "03/04/24"])
    with pytest.raises(AmbiguousInputError, match=r"'01/02/24' .* line 2") as error:
        read(content)
    assert error.value.option == "date_order"
    assert read(content, date_order="day-first").axes[1].label(0) == "2024-02-01"
    assert read(content, date_order="month-first").axes[1].label(0) == "2024-01-02"


def test_a_year_of_two_digits_in_front_is_not_taken_for_a_day(read):
    with pytest.raises(AmbiguousInputError) as error:
        read(table(["24/01/15", "24/01/16"]))
    assert set(error.value.choices.values()) == {"day-first", "year-first"}


@pytest.mark.parametrize("odd", ["2024-02-30", "unknown"])
def test_one_label_that_is_no_date_is_named(read, odd):
    with pytest.raises(InputError, match=f"'{odd}' in column 'date' on line 8"):
        read(table([*(f"2024-02-0{day}" for day in range(1, 7)), odd]))


@pytest.mark.parametrize(
    ("typed", "name", "gap"),
    [
        (["2024-01-01 00:00", "2024-01-01 00:15", "2024-01-01 00:45"], "date", "2024-01-01 00:30"),
        (["Nov 2023", "Dec 2023", "Feb 2024"], "date", "2024-01-01"),
        (["2023-12-31", "2024-01-31", "2024-03-31"], "date", "2024-02-29"),
        (["2021-07-01", "2022-07-01", "2024-07-01"], "date", "2023-07-01"),
        (["1990", "1995", "2005"], "year", "2000"),
        (["2023Q3", "2023Q4", "2024Q2"], "quarter", "2024Q1"),
        (["H1 2023", "H2 2023", "H2 2024"], "half", "H1 2024"),
        (["2023M11", "2023M12", "2024M02"], "period", "2024M01"),
        (["2020-W51", "2020-W52", "2021-W01"], "week", "2020-W53"),
        (["Nov-99", "Dec-99", "Feb-00"], "month", "2000-01-01"),
    ],
)
def test_steps_with_no_rows_stay_as_gaps(read, typed, name, gap):
    found = read(table(typed, name))
    assert found.axes[1].label(2) == gap and found.counts[1].tolist() == [2, 2, 0, 2]
    assert read(table(typed, name), time_gaps="close").shape == (2, 3)


@pytest.mark.parametrize("spelling", ["%Y-%m-%d %H:%M", "%d.%m.%Y %H:%M", " %Y-%m-%d %H:%M"])
def test_a_long_series_whose_times_stay_in_arrow(read, monkeypatch, spelling):
    monkeypatch.setattr("tcgui.files.tables.column.MOST_PYTHON_TEXTS", 10)
    times = pd.date_range("2024-01-30", periods=200, freq="h")
    found = read("time,p,q\n" + "".join(f"{time},{n},1\n" for n, time in enumerate(times.strftime(spelling))))
    np.testing.assert_array_equal(found.axes[0].labels, times.to_numpy())
    assert found.to_array()[:, 0].tolist() == list(range(200))


def test_irregular_visits_get_no_gaps(read):
    assert read(table(["2024-01-01", "2024-01-02", "2024-02-11", "2024-03-30"])).shape == (2, 4)


@pytest.mark.parametrize("spelling", ["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M%z"])
def test_three_in_the_morning_stays_slot_12_across_both_clock_changes(read, notes, spelling):
    times = pd.date_range("2024-03-30", "2024-10-28", freq="15min", tz="Europe/Berlin")
    content = "time,load\n" + "".join(f"{time:{spelling}},{time.hour + time.minute / 60}\n" for time in times)
    with pytest.raises(AmbiguousInputError, match="2024-10-27 02:00 until 2024-10-27 03:00 are repeated"):
        read(content, fold="day")
    found = read(content, fold="day", repeated="mean")
    assert found.shape == (213, 96) and (found.values == found.indices[:, 1] / 4).all()
    told = notes(content, fold="day", repeated="mean")
    assert "2024-03-31 02:00 until 2024-03-31 03:00 are skipped" in told
    assert "2024-10-27 02:00 until 2024-10-27 03:00 are repeated" in told


@pytest.mark.parametrize(
    ("fold", "step", "shape"),
    [("day", "6h", (2, 7, 4)), ("week", "D", (2, 4, 7)), ("year", "MS", (2, 3, 12))],
)
def test_timestamps_fold_into_modes(read, fold, step, shape):
    assert read(table(pd.date_range("2024-01-01", periods=28, freq=step)), fold=fold).shape == shape


@pytest.mark.parametrize(
    ("zone", "offset"),
    [
        ("Z", "+00:00"),
        (" UTC", "+00:00"),
        (" CET", "+01:00"),
        (" UTC+1", "+01:00"),
        (" GMT-3:30", "-03:30"),
        ("-0330", "-03:30"),
        ("+01:00", "+01:00"),
    ],
)
def test_times_with_one_offset_keep_their_wall_clock(read, zone, offset):
    times = ["2024-01-30T00:30:00", "2024-01-30T01:30:00", "2024-01-30T02:30:00"]
    axis = read(table([time + zone for time in times])).axes[1]
    np.testing.assert_array_equal(axis.labels, np.array(times, "M8"))
    assert axis.attributes["UTC offset"] == offset


@pytest.mark.parametrize("spelling", ["%Y-%m-%d %H:%M:%S %Z", "%d %b %Y %I:%M %p %Z"])
@pytest.mark.parametrize(
    ("zone", "change"),
    [("Europe/Berlin", "2024-10-27"), ("America/Chicago", "2024-11-03"), ("Europe/Dublin", "2024-10-27")],
)
def test_names_of_zones_tell_the_repeated_hour_apart(read, spelling, zone, change):
    times = pd.date_range(change, periods=6, freq="h", tz=zone)
    found = read(table(times.strftime(spelling)))
    np.testing.assert_array_equal(found.axes[1].labels, times.tz_convert(None).to_numpy())


@pytest.mark.parametrize("zone", ["IST", "CST"])
def test_a_name_that_several_zones_share_gives_no_offset(read, zone):
    axis = read(table([f"2024-01-30 0{hour}:30 {zone}" for hour in range(3)])).axes[1]
    assert axis.label(0) == "2024-01-30 00:30" and not axis.attributes


def test_months_as_a_spreadsheet_saves_them_head_a_wide_table(read):
    axis = read("site,Nov-23,Dez-23,Jan-24\na,1,2,3\nb,4,5,6\n").axes[1]
    assert axis.name == "date" and axis.texts.tolist() == ["2023-11-01", "2023-12-01", "2024-01-01"]


@pytest.mark.parametrize(
    "typed",
    [
        ["Jan-30", "Jan-31", "Feb-01", "Feb-02"],
        ["Jan-01", "Feb-01", "Mar-01"],
        ["Jan 15", "Feb 15", "Mar 15"],
        ["Apr-28", "May-28", "Jun-28", "Jul-26"],
        list(pd.date_range("2023-01-01", "2023-12-31").strftime("%b-%d")),
        list(pd.date_range("2023-01-02", "2023-12-31", freq="7D").strftime("%b-%d")),
        ["OUT-01-01", "OUT-01-02", "OUT-02-01"],
        ["Set 2001", "Set 2002", "Set 2004"],
        ["Marco", "Julio", "Jan", "April"],
        ["1001M1", "1001M2", "1001M3", "1002M1", "1002M2"],
        ["W1-2023", "W2-2023", "W3-2023", "W1-2024", "W2-2024"],
        ["2024-03-09 12:00 ABT", "2024-03-10 12:00 XYT"],
    ],
)
def test_labels_that_only_look_like_dates_stay_as_typed(read, typed):
    assert read(table(typed, "batch")).axes[1].texts.tolist() == typed


@pytest.mark.parametrize("typed", [["Jan-15", "Feb-15", "Mar-15"], ["1.2.10", "1.1.10", "3.1.11"]])
def test_labels_can_be_declared_no_dates(read, typed):
    assert read(table(typed), date_order="not-dates").axes[1].texts.tolist() == typed


@pytest.mark.parametrize("spelling", ["%b-%y", "%d-%b-%y"])
@pytest.mark.parametrize(
    ("first", "last"),
    [
        (1949, 1960),
        (1960, 1979),
        (1990, 2024),
        (2023, 2024),
        (2025, 2060),
        (1930, 1975),
        (1928, 2020),
        (1950, 2040),
    ],
)
def test_years_of_two_digits_make_one_stretch_in_any_order(read, spelling, first, last):
    months = pd.date_range(f"{first}-01", f"{last}-12", freq="MS")
    found = read(table(sorted(months.strftime(spelling))))
    np.testing.assert_array_equal(found.axes[1].labels, months.to_numpy())


def test_years_of_two_digits_that_lie_far_apart_are_announced(read, notes):
    content = table(["15/06/65", "15/06/68", "15/06/20"])
    assert [text[:4] for text in read(content).axes[1].texts] == ["1965", "1968", "2020"]
    assert "read as 1965 to 2020" in notes(content)
