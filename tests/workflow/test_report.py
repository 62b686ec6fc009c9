import base64
import html
import re
from dataclasses import replace
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure

from tcgui import Observations, Settings
from tcgui.data.areas import Box
from tcgui.data.edits import MarkNotApplicable
from tcgui.files.source import Source
from tcgui.progress import finish
from tcgui.workflow.dataset import Dataset
from tcgui.workflow.pipeline import running
from tcgui.workflow.report import reporting
from tcgui.workflow.report.figures import held_out_cells, observed_shares

pytestmark = pytest.mark.filterwarnings("error")


def report_of(dataset, run, folder):
    finish(reporting(dataset, run, folder / "report.html"))
    return (folder / "report.html").read_text("utf-8")


def figure_texts(page):
    pictures = re.findall(r'src="data:image/svg\+xml;base64,([^"]+)"', page)
    trees = (ElementTree.fromstring(base64.b64decode(picture)) for picture in pictures)
    return [{text.text for text in tree.findall(".//{*}text")} for tree in trees]


@pytest.fixture(scope="module")
def page(fitted, tmp_path_factory):
    return report_of(replace(fitted, name="<u>sales</u>"), fitted.runs[0], tmp_path_factory.mktemp("report"))


def test_the_report_states_the_run(fitted, page):
    result, text = fitted.runs[0].result, html.unescape(page)
    for fact in (result.method, "8 × 14 × 6", "84 undetermined", "A title row was skipped.", "edited since"):
        assert fact in text
    assert f"{result.validation.coverage:.0%} lay inside" in text
    assert result.findings
    assert all(finding.message in text for finding in result.findings)
    assert "Drop shop" not in text, "the edit was made after this run"


def test_the_report_is_one_file_with_labelled_figures(page):
    assert not re.search(r'<script|<link|href=|src="(?!data:)', page)
    pattern, fibre, validation, fit, factors = figure_texts(page)
    assert {"shop", "day", "size", "2024-01-01"} <= pattern & factors
    assert {"sales", "observed"} <= fibre
    assert "filled" in validation
    assert {"rank", "objective"} <= fit


def test_labels_stay_text(page):
    assert not re.search("<b>x|<i>|<u>", page)
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert {"=1+1", "<b>x</b>", "$a_1$", "東京"} <= figure_texts(page)[0]


def scattered():
    random = np.random.default_rng(0)
    shape = (100_000, 100_000, 2)
    return Observations(random.integers(shape, size=(1000, 3)), random.random(1000), shape)


@pytest.mark.parametrize(
    "build",
    [
        lambda: Observations.from_array([[3.0]]),
        lambda: Observations.from_array([[0.0, 0.0], [0.0, np.nan]]),
        lambda: Observations.from_array(1e150 * np.array([[1, 2, 3], [2, 4, np.nan]])),
        scattered,
    ],
    ids=["one cell", "zeros", "huge values", "huge shape"],
)
def test_odd_data_get_a_small_report(build, tmp_path):
    dataset = Dataset("odd", Source(build()))
    page = report_of(dataset, finish(running(dataset, Settings(rank=1, starts=1))), tmp_path)
    assert len(figure_texts(page)) >= 3
    assert len(page) < 1_000_000
    assert not re.search(r"\bnan\b", re.sub('src="[^"]*"', "", page))


def test_a_single_hole_shows_in_a_long_mode():
    array = np.ones((100_000, 3))
    array[54_321, 1] = np.nan
    assert np.argwhere(observed_shares(Observations.from_array(array), (0, 1)) < 1).tolist() == [[108, 1]]


def test_cells_that_do_not_apply_are_not_drawn_as_holes():
    whole = Observations.from_array(np.ones((2, 3, 4)))
    marked = MarkNotApplicable(Box.of(whole, {0: [0], 1: [0]})).apply(whole)
    np.testing.assert_array_equal(observed_shares(marked, (0, 1)), [[np.nan, 1, 1], [1, 1, 1]])
    np.testing.assert_array_equal(observed_shares(marked, (1, 2)), np.ones((3, 4)))


def test_a_cancelled_report_leaves_no_file(fitted, tmp_path):
    task = reporting(fitted, fitted.runs[0], tmp_path / "report.html")
    next(task)
    task.close()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("largest", "scale"), [(10, "linear"), (1e9, "log")])
def test_held_out_values_of_very_different_sizes_are_all_visible(largest, scale):
    values = np.geomspace(1, largest, 50)
    axes = Figure().subplots()
    held_out_cells(SimpleNamespace(measured=values, predicted=values), axes)
    assert axes.get_xscale() == axes.get_yscale() == scale
