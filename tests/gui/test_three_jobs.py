"""Three analysts' jobs with the mouse alone, on look-alikes and, where they are at hand, the real files."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from tcgui.completion.status import Status
from tcgui.gui.plots.colours import MISSING
from tests.gui import lookalikes
from tests.gui.user import share_of


@pytest.fixture(params=["look-alike", "real"])
def either(request, tmp_path):
    def either(make, public):
        return (
            make(tmp_path)
            if request.param == "look-alike"
            else request.getfixturevalue("public_data") / public
        )

    return either


def click_cell(user, heatmap, row, column):
    user.click(heatmap.viewport(), heatmap.pixel_at(row, column).toPoint())


def test_traffic(user, either, tmp_path, pixels):
    user.open(either(lookalikes.traffic, "data/files/birmingham.mat"))
    cars = user.document.observations.to_array()
    assert user.document.report.missing == 0
    assert user.view.colouring.currentText() == "Values"
    user.click("Declare 0 missing")
    assert user.view.colouring.currentText() == "Holes"
    assert share_of(MISSING, pixels(user.view.map)) > 0.05

    lost_days = np.flatnonzero(~cars.any(axis=(0, 2)))
    assert f"{len(lost_days) * cars[:, 0].size:,} cells" in user.reads(user.window.findings)
    user.choose("Order", "By coverage")
    click_cell(user, user.view.map, 0, 0)
    worst, day, _ = user.document.selection
    assert worst == (cars > 0).sum(axis=(1, 2)).argmin()
    assert day in lost_days

    user.complete()
    user.click("Series")
    user.choose("Over", "mode 1")
    assert user.view.series.indices[0].index == worst
    assert user.view.series.count.value() == 7
    assert len(np.unique(pixels(user.view.series.fibre).reshape(-1, 3), axis=0)) > 50

    user.export(tmp_path / "filled.nc", "netCDF")
    with xr.open_dataset(tmp_path / "filled.nc") as exported:
        completed, lower, upper = (exported[name].to_numpy() for name in ("completed", "lower", "upper"))
    np.testing.assert_array_equal(completed[cars > 0], cars[cars > 0])
    assert np.isnan(completed[:, lost_days]).all()
    filled = (cars == 0) & np.isfinite(completed)
    assert filled.sum() > 0.9 * (np.delete(cars, lost_days, axis=1) == 0).sum()
    assert (lower[filled] >= 0).all() and (lower[filled] < upper[filled]).all()


def test_fluorescence(user, either, tmp_path):
    user.open(either(lookalikes.fluorescence, "formats/v5_sugar_nan.mat"))
    user.click("Label mode 1 with EmAx")
    user.click("Label mode 2 with ExAx")
    before = user.document.observations
    _, emission, excitation = (axis.coordinates for axis in before.axes)
    assert excitation.tolist() == [230, 240, 255, 290, 305, 325, 340]

    user.choose("Rows", "EmAx")
    user.choose("Columns", "ExAx")
    user.click("Band")
    chart = user.view.map
    ends = [chart.pixel_at(np.abs(emission - excitation[at] - 18).argmin(), at).toPoint() for at in (4, 6)]
    user.drag(chart.viewport(), *ends)
    user.click("Set aside")
    cut = np.isnan(user.document.observations.to_array()[0]) & np.isfinite(before.to_array()[0])
    shifts = (emission[:, None] - excitation)[cut]
    assert len(shifts) and (np.abs(shifts - 18) < 20).all()

    user.click("Manual")
    user.spin("Rank", 2)
    user.spin("Up to rank", 6)
    user.click("More settings")
    user.drop_down("Non-negative", "All modes")
    user.click("Complete")
    assert user.view.runs.table.model().rowCount() == 5
    user.click_row(user.window.model.runs, 1)

    user.tab("Factors")
    user.click("Outliers")
    user.choose("Mode", "mode 0")
    user.click_row(user.find("Outlying indices"), 0)
    odd = user.document.selection[0]
    assert odd == lookalikes.OUTLYING_SAMPLE or before.shape[0] > 100
    user.click("Drop the selected index")
    user.click("Refit it")
    assert [run.result.model.rank for run in user.document.runs] == [2, 3, 4, 5, 6, 3]

    user.write("Export factors", tmp_path / "loadings.xlsx")
    book = pd.read_excel(tmp_path / "loadings.xlsx", sheet_name=None, index_col=0, engine="openpyxl")
    sheets = {sheet.index.name: sheet for sheet in book.values()}
    np.testing.assert_array_equal(sheets["EmAx"].index, emission)
    assert sheets["mode 0"].shape == (before.shape[0] - 1, 3)
    assert odd not in sheets["mode 0"].index.astype(int)
    assert all((sheets[name] >= 0).all(axis=None) for name in ("mode 0", "EmAx", "ExAx"))


def test_panel(user, either, tmp_path):
    path = either(lookalikes.panel, "data/files/gapminder-unfiltered.tsv")
    user.open(path)
    user.complete()
    user.click("Support")
    support = user.view.support
    user.click_row(support.table, 0)
    doubted = np.isin(user.document.result.status, (Status.WEAK, Status.UNDETERMINED)).sum(axis=(1, 2))
    assert doubted[user.document.selection[0]] == doubted.max()

    user.export(tmp_path / "filled.csv", "CSV")
    given, filled = pd.read_csv(path, sep="\t"), pd.read_csv(tmp_path / "filled.csv")
    assert len(filled) == given["country"].nunique() * given["year"].nunique()
    assert len(given.astype({"pop": float}).merge(filled)) == len(given)
    people, fills = (table.pivot(index="year", columns="country", values="pop") for table in (given, filled))
    small = people.loc[:, people.max() < 1e6]
    between_censuses = np.exp(np.log(small).interpolate("index", limit_area="inside")).where(small.isna())
    misses = (fills / between_censuses - 1).abs().to_numpy()
    assert np.nanmedian(misses) < 0.03 and np.nanquantile(misses, 0.95) < 0.25

    user.write("Export report", tmp_path / "report.html")
    assert path.name in (tmp_path / "report.html").read_text("utf-8")
