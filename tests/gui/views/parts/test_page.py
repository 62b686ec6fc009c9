"""What every view of a result owes the user."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QSlider, QSpinBox, QTableView

from tcgui.completion.settings import Settings
from tcgui.data.observations import Observations
from tcgui.files.source import Source
from tcgui.gui.plots.plot import Plot
from tcgui.gui.theme import DARK, Appearance, theme
from tcgui.gui.views.compare import CompareView
from tcgui.gui.views.factors import FactorsView
from tcgui.gui.views.fit import FitView
from tcgui.gui.views.parts.page import Page
from tcgui.gui.views.result import ResultView
from tcgui.gui.views.validation import ValidationView
from tcgui.workflow.dataset import Dataset
from tcgui.workflow.recipe import Recipe
from tests.gui.looking import area_pixels, shown
from tests.gui.user import settle
from tests.gui.views.completed import AUTOMATIC, MANUAL, opened, panel, run_of, traffic, turn

pytestmark = pytest.mark.parametrize("kind", [FitView, FactorsView, ResultView, ValidationView, CompareView])


def on_view(view, kind):
    return [widget for widget in view.findChildren(kind) if widget.isVisible()]


def test_an_empty_view_says_what_to_do_next(qtbot, document, add_data, kind):
    view = shown(qtbot, kind(document))
    assert "Open a file" in view.placeholder.text()
    add_data(traffic())
    settle()
    assert view.placeholder.isVisible() and "Press Complete" in view.placeholder.text()


def test_every_page_is_drawn_named_and_explained_in_the_dark_and_fits_a_small_window(qtbot, document, kind):
    view = opened(qtbot, document, kind, traffic(), MANUAL, AUTOMATIC)
    theme().choose(Appearance.DARK)
    for name in view.pages.keys() - {"Test me"}:
        turn(view, name)
        assert on_view(view, Plot)
        for plot in on_view(view, Plot):
            assert plot.accessibleName() and plot.accessibleDescription() and not plot.message
            assert plot.grab().toImage().pixelColor(1, 1).name() == DARK.surface
            assert len(np.unique(area_pixels(plot))) > 2
        for control in (QAbstractButton, QComboBox, QSlider, QSpinBox, QTableView):
            assert all(widget.accessibleName() for widget in on_view(view, control))
    assert all(label.textFormat() is Qt.TextFormat.PlainText for label in on_view(view, QLabel))
    assert view.minimumSizeHint().width() <= 640 and view.minimumSizeHint().height() <= 420


def test_another_dataset_s_result_is_gone_before_the_next_is_ready(qtbot, document, kind):
    view = opened(qtbot, document, kind, traffic(), MANUAL)
    answered = [page for page in view.findChildren(Page) if page.answer is not None]
    document.add(Dataset("next", Source(panel()), Recipe(), (run_of(panel(), MANUAL),)), panel())
    assert answered and all(page.answer is None for page in answered)
    settle()
    assert all(page.answer is not None for page in answered)


ODD = {
    "one cell": Observations.from_array([[3.0]]),
    "zeros and a mode of one": Observations.from_array([[[0, 0, np.nan]], [[0, 0, 0]]]),
    "huge values": traffic(1e150),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", ODD)
def test_odd_data_are_drawn_without_a_fault(qtbot, document, kind, case):
    view = opened(qtbot, document, kind, ODD[case], Settings(rank=1, ridge=0.0), Settings(rank=2, ridge=0.0))
    document.select((0,) * ODD[case].ndim)
    for name in view.pages:
        turn(view, name)
        view.grab()
        for plot in on_view(view, Plot):
            assert plot.message != "Working…" and np.isfinite(plot.box.viewRange()).all()
