"""Small completed tensors for the views of a result. Each is fitted once."""

from functools import cache

import numpy as np
from PySide6.QtCore import QPointF

from tcgui.completion.settings import Settings
from tcgui.files.source import Source
from tcgui.progress import finish
from tcgui.workflow.dataset import Dataset
from tcgui.workflow.pipeline import running
from tcgui.workflow.recipe import Recipe
from tests.gui.looking import LEFT, labelled, shown
from tests.gui.user import settle

SITES = ["<b>x</b>", "=1+1", *(f"site {number}" for number in range(2, 12))]
HOLE, SPIKE, LOST_DAY, NOISY_SITE = (1, 2, 3), (4, 5, 1), 7, 9
MANUAL, AUTOMATIC = Settings(rank=2, ridge=0.01), Settings()


@cache
def traffic(scale=1.0):
    """Site × day × hour of rank 2, with scattered holes, a lost day, one spike and one noisy site."""
    rng = np.random.default_rng(1)
    values = np.einsum("ir,jr,kr->ijk", *(rng.uniform(0.5, 3, (size, 2)) for size in (12, 10, 8)))
    values += rng.normal(0, 0.05, values.shape)
    values[NOISY_SITE] += rng.normal(0, 0.8, values.shape[1:])
    spike = values[SPIKE] + 4
    values[rng.random(values.shape) < 0.2] = values[:, LOST_DAY] = values[HOLE] = np.nan
    values[SPIKE] = spike
    return labelled(scale * values, site=SITES, day=range(1, 11), hour=range(8, 16))


@cache
def panel():
    """Three variables whose sizes lie a thousand times apart."""
    rng = np.random.default_rng(2)
    values = np.einsum("i,j,k->ijk", rng.uniform(1, 3, 14), np.linspace(1, 2, 10), [1, 1e3, 1e6])
    values *= rng.normal(1, 0.01, values.shape)
    values[rng.random(values.shape) < 0.2] = np.nan
    return labelled(values, country=range(14), year=range(2000, 2010), variable=["age", "income", "people"])


@cache
def run_of(observations, settings):
    return finish(running(Dataset("test", Source(observations), Recipe()), settings))


def opened(qtbot, document, kind, observations, *settings, page=None):
    """A view of that kind on these runs, once it has drawn."""
    runs = tuple(run_of(observations, each) for each in settings)
    document.add(Dataset("test", Source(observations), Recipe(), runs), observations)
    # qtbot holds its widgets weakly, and many tests keep only one page of the view.
    qtbot.view = view = kind(document)
    if page is not None:
        view.open_page(page)
    return shown(qtbot, view)


def turn(view, page):
    view.switch[page].click()
    settle()
    return view.pages[page]


def pixel_of(chart, x, y):
    return QPointF(*chart.pixels(chart.positions(x, y))[0])


def click_row(qtbot, table, row):
    qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(row, 0)).center())
    settle()
