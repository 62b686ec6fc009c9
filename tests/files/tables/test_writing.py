import csv
import datetime
import threading
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import tcgui
from tcgui.data.axis import Axis
from tcgui.data.layout import TableLayout
from tcgui.errors import InputError
from tcgui.files.tables import rows
from tcgui.files.tables.column import cleaned
from tcgui.files.writing import require_exportable, writing
from tcgui.progress import CancelledError, cancellable, finish

SUFFIXES = ["csv", "tsv", "xlsx", "parquet"]
LONG = (
    "land,site,year,mass\nN,007,2020,0.30000000000000004\nN,007,2021,2\nN,NA,2020,3\nS,é,2020,4\nS,é,2021,8\n"
)
WIDE = "site,year,p,q\na,2020,1,2\na,2021,2,4\nb,2020,3,\nb,2021,6,12\n"


def independently(path):
    texts = {"keep_default_na": False, "na_values": [""], "dtype": {"site": str}}
    if path.suffix == ".parquet":
        return pd.read_parquet(path)
    if path.suffix == ".xlsx":
        return pd.read_excel(path, engine="openpyxl", **texts)
    return pd.read_csv(path, sep="," if path.suffix == ".csv" else "\t", **texts)


@pytest.fixture
def exported(tmp_path, completed):
    def export(observations, suffix="csv", cells=None):
        tcgui.write(completed(observations), tmp_path / f"out.{suffix}", cells)
        return tmp_path / f"out.{suffix}"

    return export


def assert_reopens(path, original, **options):
    again = tcgui.read(path, **options)
    assert [axis.texts.tolist() for axis in again.axes] == [axis.texts.tolist() for axis in original.axes]
    np.testing.assert_array_equal(again.at(original.indices), original.values)
    return again


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_long_table_goes_back_long_with_its_labels(read, exported, suffix):
    original = read(LONG)
    path = exported(original, suffix)
    assert assert_reopens(path, original).axes[0].annotations["land"].tolist() == ["N", "N", "S"]
    frame = independently(path)
    assert list(frame) == ["land", "site", "year", "completed", "lower", "upper", "status"]
    assert frame["site"].tolist() == ["007", "007", "NA", "NA", "é", "é"]
    assert frame["year"].tolist() == [2020, 2021] * 3
    assert frame["completed"][frame["status"] == "observed"].tolist() == original.values.tolist()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_wide_table_goes_back_wide(read, exported, suffix, monkeypatch):
    monkeypatch.setattr(rows, "CELLS_AT_ONCE", 2)
    original = read(WIDE)
    path = exported(original, suffix)
    assert_reopens(path, original)
    frame = independently(path)
    assert list(frame)[:6] == ["site", "year", "p", "q", "p lower", "q lower"]
    np.testing.assert_allclose(frame["q"], [2, 4, 6, 12], rtol=0.02)
    assert (frame["q status"] == "observed").tolist() == [True, True, False, True]


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("zone", ["", "+05:30"])
def test_timestamps_are_unfolded(read, exported, suffix, zone):
    times = pd.date_range("2024-01-01 06:00", periods=9, freq="6h").strftime("%Y-%m-%d %H:%M") + zone
    content = "site,time,y\n" + "".join(
        f"{s},{t},{n + 1}\n" for s in "ab" for n, t in enumerate(times) if n != 4
    )
    original = read(content, fold="day")
    path = exported(original, suffix)
    assert_reopens(path, original, fold="day")
    assert pd.to_datetime(independently(path)["time"]).tolist() == pd.to_datetime(times).tolist() * 2


def test_times_across_a_clock_change_go_back_with_their_offsets(read, exported):
    times = ["2024-10-27 01:00+02:00", "2024-10-27 02:00+02:00", "2024-10-27 02:00+01:00"]
    original = read("time,p,q\n" + "".join(f"{time},1,2\n" for time in times))
    path = exported(original)
    assert independently(path)["time"].tolist() == times
    assert_reopens(path, original)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_array_reopens_with_its_order_and_its_modes_of_length_one(exported, suffix):
    axes = (
        Axis("depth", 1),
        Axis("lat", 3, np.array([0.3, 0.2, 0.1], np.float32), annotations={"kind": np.array(["sea"] * 3)}),
        Axis("status", 3, np.array(["2024-01-01", "2024-01-02", "2024-01-04"], "M8[ns]")),
    )
    original = tcgui.Observations.from_array(np.arange(9.0).reshape(1, 3, 3), axes=axes)
    assert_reopens(exported(original, suffix), original)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_chosen_cells_are_listed_long(read, exported, suffix):
    frame = independently(exported(read(WIDE), suffix, "filled"))
    assert frame[["site", "year", "variable"]].to_numpy().tolist() == [["b", 2020, "q"]]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_no_cells_leave_the_header(read, exported, suffix):
    frame = independently(exported(read(WIDE), suffix, []))
    assert frame.empty and "completed" in frame


def test_undetermined_cells_are_blank(read, exported):
    path = exported(read(LONG + "S,empty,2020,\n"))
    assert path.read_text("utf-8-sig").splitlines()[-1] == "S,empty,2021,,,,undetermined"


FORMULAS = [
    "=1+1",
    "<b>x</b>",
    "+A1",
    "-2+3",
    "@SUM(1)",
    "'=x",
    "a;=2",
    "<r>x</r>",
    "https://example.org",
    "-5",
]


@pytest.fixture
def with_formulas():
    axes = (Axis("=row", len(FORMULAS), np.array(FORMULAS)), Axis("k", 2))
    return tcgui.Observations.from_array(np.ones((len(FORMULAS), 2)), axes=axes)


def test_labels_are_text_in_a_workbook(with_formulas, exported):
    path = exported(with_formulas, "xlsx")
    cells = openpyxl.load_workbook(path)["completed"]["A"]
    assert [cell.value for cell in cells[::2]] == ["=row", *FORMULAS]
    assert {cell.data_type for cell in cells} == {"s"} and not any(cell.hyperlink for cell in cells)
    assert_reopens(path, with_formulas)


def test_labels_are_text_when_a_spreadsheet_opens_the_csv(with_formulas, exported):
    path = exported(with_formulas)
    labels = [row[0] for row in csv.reader(path.read_text().splitlines())]
    assert {label for label in labels if label[0] in "=+-@"} == {"-5"} and "'=1+1" in labels
    assert assert_reopens(path, with_formulas).axes[0].name == "=row"


def test_dates_are_dates_in_a_workbook(read, exported):
    path = exported(read("day,p,q\n2024-01-01,1,2\n2024-01-02,3,4\n"), "xlsx")
    assert openpyxl.load_workbook(path)["completed"]["A2"].value == datetime.datetime(2024, 1, 1)


def test_units_and_the_method_are_recorded(read, exported):
    original = replace(
        read(WIDE, header_mode="gas"), name="mass", attributes={"units": "kg", "range": (0.0, 9.0)}
    )
    again = tcgui.read(exported(original, "parquet"))
    assert (again.name, again.attributes, again.axes[2].name) == ("mass", original.attributes, "gas")
    facts = dict(openpyxl.load_workbook(exported(original, "xlsx"))["About this export"].values)
    assert facts["units"] == "kg" and "rank 1" in facts["method"]


@pytest.mark.parametrize("cells", [None, "filled"])
def test_more_rows_than_excel_holds_are_refused_at_once(tmp_path, cells):
    require_exportable(tcgui.Observations([[0, 0]], [1.0], (1025, 1023)), tmp_path / "out.xlsx", cells)
    with pytest.raises(InputError, match="an Excel sheet holds 1,048,576"):
        require_exportable(tcgui.Observations([[0, 0]], [1.0], (1025, 1024)), tmp_path / "out.xlsx", cells)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_cancelled_export_leaves_nothing(completed, tmp_path, suffix, monkeypatch):
    monkeypatch.setattr(rows, "CELLS_AT_ONCE", 2)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    result, token = completed(tcgui.Observations.from_array(np.ones((300, 3)))), threading.Event()
    with cancellable(token), pytest.raises(CancelledError):
        finish(
            writing(result, tmp_path / f"out.{suffix}"), lambda progress: progress.fraction and token.set()
        )
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("name", ["RA_DataFrame.csv", "gapminder-unfiltered.tsv", "air_quality_long.csv"])
def test_the_real_files_reopen(public_data, exported, name, suffix):
    original = tcgui.read(public_data / "data" / "files" / name)
    assert_reopens(exported(original, suffix), original)


LABEL = st.text(st.sampled_from("ab AB,;\t\"'=-+@#<é01.\n"), min_size=1, max_size=5).map(cleaned).filter(bool)
MODE = st.lists(LABEL, min_size=1, max_size=3, unique=True)


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(phases=[Phase.generate], max_examples=15)
@given(st.lists(MODE, min_size=2, max_size=3), st.booleans(), st.integers(-100, 100), st.integers(0, 99))
def test_any_labels_and_values_come_back(
    tmp_path_factory, completed, by_label, suffix, modes, is_wide, power, seed
):
    axes = tuple(Axis(f"m{mode}", len(labels), np.array(labels)) for mode, labels in enumerate(modes))
    random = np.random.default_rng(seed)
    array = random.normal(size=[axis.size for axis in axes]) * 10.0**power
    array.flat[1 + np.flatnonzero(random.random(array.size - 1) < 0.2)] = np.nan
    layout = TableLayout(axes[-1].name) if is_wide else None
    original = tcgui.Observations.from_array(array, axes=axes, layout=layout)
    path = tmp_path_factory.mktemp("round") / f"out.{suffix}"
    tcgui.write(completed(original), path)
    again = tcgui.read(path)
    assert again.shape == original.shape
    assert by_label(original).items() <= by_label(again).items()


def test_folded_times_go_back_with_their_offsets(read, completed, by_label, tmp_path):
    times = pd.date_range("2024-03-30", "2024-04-01 23:00", freq="h", tz="Europe/Berlin")
    content = pd.DataFrame({"time": times, "p": times.hour + 1.5, "q": times.day + 0.5}).to_csv(index=False)
    tcgui.write(completed(read(content, fold="day")), tmp_path / "out.csv")
    written = pd.read_csv(tmp_path / "out.csv").dropna()
    assert pd.to_datetime(written["time"], utc=True).tolist() == times.tolist()
    assert by_label(tcgui.read(tmp_path / "out.csv")) == by_label(read(content))


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_units_and_modes_come_back_from_the_record(completed, tmp_path, suffix):
    names = {"name": np.array(["a", "b", "c"])}
    depth = tcgui.Axis("depth", 2, np.array([5, 10]), attributes={"units": "m"})
    source = replace(
        tcgui.Observations.from_array(np.ones((3, 2))),
        axes=(tcgui.Axis("station", 3, annotations=names), depth),
        attributes={"units": "K"},
    )
    tcgui.write(completed(source), tmp_path / f"out.{suffix}")
    found = tcgui.read(tmp_path / f"out.{suffix}")
    assert [axis.name for axis in found.axes] == ["station", "depth"]
    assert (found.attributes["units"], found.axes[1].attributes["units"]) == ("K", "m")


def test_the_dates_of_a_model_calendar_reopen(completed, tmp_path):
    days = np.array([f"2000-{month:02}-30 00:00:00" for month in range(1, 13)])
    axes = (tcgui.Axis("time", 12, days), tcgui.Axis("site", 2))
    tcgui.write(
        completed(replace(tcgui.Observations.from_array(np.ones((12, 2))), axes=axes)), tmp_path / "out.csv"
    )
    assert tcgui.read(tmp_path / "out.csv").axes[0].texts.tolist() == days.tolist()


def test_a_station_does_not_reopen_as_its_longitude(read, completed, tmp_path):
    places = ("a,50.1,4.2", "b,51.3,5.5", "c,49.9,3.3")
    body = "".join(f"{place},{day},{n + day}.5\n" for n, place in enumerate(places) for day in (1, 2, 3))
    tcgui.write(completed(read(f"station,lat,lon,day,rain\n{body}")), tmp_path / "out.csv")
    station = tcgui.read(tmp_path / "out.csv").axes[0]
    assert (station.name, list(station.annotations)) == ("station", ["lat", "lon"])
