import io
from itertools import product

import numpy as np
import pandas as pd
import pytest

import tcgui
from tcgui.errors import AmbiguousInputError

GRID = pd.date_range("2024-01-01", periods=96, freq="30min")
VALUES = np.arange(96) + np.array([[97], [98], [99]]) / 8


def logged(sites, most_seconds=200):
    random = np.random.default_rng(0)
    shifts = pd.to_timedelta(random.integers(-most_seconds, most_seconds, 96 * len(sites)), "s")
    rows = (
        f"{site},{time + shift},{n + ord(site) / 8},1.5\n"
        for (site, (n, time)), shift in zip(product(sites, enumerate(GRID)), shifts, strict=True)
    )
    return "site,time,p,q\n" + "".join(rows)


def test_loggers_that_are_a_little_off_a_grid_are_asked_about(read, notes):
    with pytest.raises(AmbiguousInputError, match="near steps of 30 minutes") as error:
        read(logged("abc"))
    assert list(error.value.choices.values()) == ["30-minutes", "exact"]
    found = read(logged("abc"), time_step="30-minutes")
    np.testing.assert_array_equal(found.axes[1].labels, GRID.to_numpy())
    assert (found.to_array()[..., 0] == VALUES).all()
    assert "moved to steps of 30 minutes" in notes(logged("abc"), time_step="30-minutes")


def test_one_series_keeps_its_times_unless_it_is_folded(read):
    content = logged("a").replace("site,", "").replace("a,", "")
    assert read(content).shape == (96, 2)
    with pytest.raises(AmbiguousInputError, match="'time_step'"):
        read(content, fold="day")
    assert read(content, fold="day", time_step="30-minutes").shape == (2, 48, 2)


def test_times_all_over_the_clock_are_not_asked_about(read):
    assert len(read(logged("abc", 900))) == 3 * 96 * 2


def test_bursts_of_measurements_are_not_asked_about(read):
    rows = (
        f"{site},{time + pd.Timedelta(seconds=n)},1.5\n" for site in "ab" for time in GRID for n in range(5)
    )
    assert len(read("site,time,value\n" + "".join(rows))) == 2 * 96 * 5


def test_rounded_times_keep_their_offsets(read):
    rows = "".join(f"{site},2024-01-01T0{hour}:0{site}+02:00,1.5\n" for site in "12" for hour in "345")
    axis = read("site,time,value\n" + rows, time_step="hour").axes[1]
    assert axis.texts.tolist()[0] == "2024-01-01 03:00" and axis.attributes["UTC offset"] == "+02:00"


def test_a_coarser_step_combines_values(read):
    content = "time,p,q\n" + "".join(f"{time},{n},1\n" for n, time in enumerate(GRID))
    assert read(content, time_step="day", repeated="max").to_array().tolist() == [[47, 1], [95, 1]]


def test_an_export_with_exact_times_reopens_unasked(read, completed, tmp_path):
    found = read(logged("abc"), time_step="exact")
    tcgui.write(completed(found), tmp_path / "out.csv")
    np.testing.assert_array_equal(tcgui.read(tmp_path / "out.csv").axes[1].labels, found.axes[1].labels)


@pytest.mark.parametrize("layout", ["date and time", "numbered loggers", "Unix times"])
def test_other_layouts_are_asked_about_and_line_up(read, layout):
    frame = pd.read_csv(io.StringIO(logged("abc")), parse_dates=["time"]).drop(columns="q")
    options = {} if layout == "date and time" else {"fold": "day"}
    if layout == "date and time":
        frame.insert(1, "date", frame.time.dt.date)
        frame["time"] = frame.time.dt.time
    elif layout == "numbered loggers":
        frame = frame.assign(site=frame.site.map(ord)).rename(columns={"site": "logger"})
    else:
        frame.insert(1, "timestamp", frame.pop("time").astype("M8[s]").astype("int64"))
    with pytest.raises(AmbiguousInputError, match="near steps of 30 minutes"):
        read(frame.to_csv(index=False), **options)
    found = read(frame.to_csv(index=False), time_step="30-minutes", **options)
    np.testing.assert_array_equal(found.to_array(), VALUES.reshape(3, 2, 48))


@pytest.mark.parametrize("start", ["2024-03-30", "2024-10-26"])
def test_an_early_logger_meets_a_clock_change_at_the_right_hour(read, start):
    def folded(seconds):
        times = pd.date_range(start, periods=72, freq="h", tz="Europe/Berlin") - pd.Timedelta(seconds=seconds)
        content = "time,p,q\n" + "".join(f"{time},{n},1\n" for n, time in enumerate(times))
        return read(content, time_step="hour", fold="day", repeated="mean").to_array()

    np.testing.assert_array_equal(folded(3), folded(0))
