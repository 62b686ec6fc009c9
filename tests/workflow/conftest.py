from dataclasses import replace

import numpy as np
import pytest

from tcgui import Axis, Observations, Settings
from tcgui.data.edits import DropIndices
from tcgui.files.source import Source
from tcgui.progress import finish
from tcgui.workflow.dataset import Dataset
from tcgui.workflow.pipeline import running
from tcgui.workflow.recipe import Recipe


@pytest.fixture(scope="session")
def sales():
    """Shop × day × product with one empty shop, and labels of every kind."""
    random = np.random.default_rng(0)
    array = np.einsum("ir,jr,kr->ijk", *(random.random((length, 2)) + 0.2 for length in (8, 14, 6)))
    array += 0.01 * random.standard_normal(array.shape)
    array[random.random(array.shape) < 0.25] = np.nan
    array[7] = np.nan
    shops = np.array(["=1+1", "<b>x</b>", "007", "NA", "Zürich", "東京", "$a_1$", "<i>closed</i>"])
    axes = (
        Axis("shop", 8, shops, annotations={"region": np.array(list("nnnnssss"))}),
        Axis("day", 14, np.datetime64("2024-01-01") + np.arange(14), ordered=True),
        Axis("size", 6, np.linspace(0.5, 3, 6), ordered=True, attributes={"units": "kg"}),
    )
    return Observations.from_array(array, axes=axes, name="sales", attributes={"units": "€"})


@pytest.fixture(scope="session")
def fitted(sales):
    """A dataset with an automatic run, and a manual one made after an edit."""
    dataset = Dataset("sales.csv", Source(sales, notes=("A title row was skipped.",)))
    dataset = replace(dataset, runs=(finish(running(dataset, Settings())),))
    dataset = replace(dataset, recipe=Recipe(edits=(DropIndices("shop", ("007",)),)))
    settings = Settings(rank=2, smooth=("day",), nonnegative=("shop",), transform="sqrt", scale_modes=(0,))
    return replace(dataset, runs=(*dataset.runs, finish(running(dataset, settings))))
