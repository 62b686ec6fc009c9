import numpy as np
import pytest
from PySide6.QtCore import Qt

from tcgui.completion.settings import Settings
from tcgui.data.edits import MarkNotApplicable, SetAside
from tcgui.gui.plots.colours import HIGHLIGHT, MISSING, NOT_APPLICABLE, OBSERVED
from tcgui.gui.views.pattern import PatternView
from tcgui.progress import finish
from tcgui.workflow.trial import trying
from tests.gui.looking import area_pixels, cell_colour, click, drag, has, labelled, pick, press, shown
from tests.gui.user import settle


@pytest.fixture
def view(qtbot, document):
    """Its requests are carried out, as the window would."""

    def edit(edit):
        edits = (*document.dataset.recipe.edits, edit)
        document.set_edits(document.current, edits, edit.apply(document.observations))

    def refill(region):
        document.set_trial(document.current, finish(trying(document.observations, region, Settings(rank=1))))

    document.edit_requested.connect(edit)
    document.trial_requested.connect(refill)
    return shown(qtbot, PatternView(document))


@pytest.fixture
def cube(view, add_data):
    array = np.einsum("i,j,k->ijk", *(np.linspace(1, 2, size) for size in (8, 10, 3)))
    array[6, 0] = np.nan
    add_data(array)
    settle()
    return array


def use(button):
    assert button.isEnabled()
    button.click()
    settle()


def test_a_dragged_region_is_set_aside_in_the_slice_on_view(view, document, cube):
    assert not view.area_bar.set_aside.isEnabled()
    press(view.chooser.indices[2].slider, "Right")
    drag(view.map, (4, 6), (2, 3))
    assert has(HIGHLIGHT, area_pixels(view.map))
    assert view.area_bar.summary.text() == "12 observations in mode 0 = 2 to 4; mode 1 = 3 to 6; mode 2 = 1"
    use(view.area_bar.set_aside)
    cube[2:5, 3:7, 1] = np.nan
    assert isinstance(document.dataset.recipe.edits[0], SetAside)
    assert np.array_equal(document.observations.to_array(), cube, equal_nan=True)
    assert [cell_colour(view.map, row, 3) for row in (1, 2)] == [OBSERVED, MISSING]
    assert not has(HIGHLIGHT, area_pixels(view.map))


def test_on_a_sorted_map_a_region_takes_the_indices_under_it(view, document, cube):
    pick(view.order, "By coverage")
    drag(view.map, (0, 0), (1, 1))
    use(view.area_bar.not_applicable)
    assert isinstance(document.dataset.recipe.edits[0], MarkNotApplicable)
    cube[[0, 6], :2] = np.nan
    assert np.array_equal(document.observations.to_array(), cube, equal_nan=True)
    pick(view.order, "As stored")
    assert [cell_colour(view.map, row, 0) for row in (0, 1, 6)] == [NOT_APPLICABLE, OBSERVED, NOT_APPLICABLE]


def test_a_region_can_be_outlined_zoomed_to_and_cleared_from_the_keyboard(view, cube):
    click(view.map, view.map.pixel_at(1, 1))
    press(view.map, "Right", "Right", "Down", modifier=Qt.KeyboardModifier.ShiftModifier)
    assert view.area_bar.summary.text().startswith("18 observations")
    press(view.map, "Escape")
    assert not view.area_bar.set_aside.isEnabled()
    press(view.map, "Down", modifier=Qt.KeyboardModifier.ShiftModifier)
    use(view.area_bar.zoom)
    assert np.allclose(view.map.ranges, [(2.5, 3.5), (1.5, 3.5)])


@pytest.mark.parametrize("direction", [1, -1])
def test_a_scatter_band_shows_in_the_values_and_is_cut_out(view, document, add_data, direction):
    emission, excitation = np.arange(250, 400, 5)[::direction], np.array([250, 260, 275, 300, 310, 340, 350])
    scatter = np.abs(emission[:, None] - excitation) <= 5
    add_data(
        labelled(np.dstack([1.0 + 9 * scatter] * 2), emission=emission, excitation=excitation, sample=[1, 2])
    )
    settle()
    use(view.tools["Band"])
    rows = {label: row for row, label in enumerate(emission)}
    assert cell_colour(view.map, rows[300], 3) != cell_colour(view.map, rows[350], 3)
    before = view.map.grab().toImage()
    drag(view.map, (rows[260], 1), (rows[340], 5))
    assert view.area_bar.slope.value() == 1
    view.area_bar.band_width.setValue(14)
    settle()
    view.map.readout.hide()
    after = view.map.grab().toImage()
    middles = [[view.map.pixel_at(row, column).toPoint() for column in range(7)] for row in range(30)]
    assert [[before.pixel(at) != after.pixel(at) for at in line] for line in middles] == scatter.tolist()
    use(view.area_bar.set_aside)
    assert (np.isnan(document.observations.to_array()) == scatter[..., None]).all()


def test_test_me_maps_the_errors_and_leaves_the_data_alone(view, document, cube):
    observations = document.observations
    drag(view.map, (1, 1), (3, 4))
    use(view.area_bar.test)
    assert document.observations is observations
    assert view.trial.isVisible()
    assert view.trial.verdict.text().startswith("36 hidden cells were refilled")
    untested = cell_colour(view.map, 7, 9)
    assert untested == cell_colour(view.map, 0, 8) != cell_colour(view.map, 2, 2)
    use(view.trial.dismiss)
    assert not view.trial.isVisible()
    assert cell_colour(view.map, 7, 9) == OBSERVED


def test_a_region_of_holes_offers_nothing_to_test(view, cube):
    drag(view.map, (5.8, -0.2), (6.2, 0.2))
    bar = view.area_bar
    assert [each.isEnabled() for each in (bar.test, bar.set_aside, bar.not_applicable)] == [
        False,
        False,
        True,
    ]
