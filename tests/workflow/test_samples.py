from dataclasses import replace

import pytest

from tcgui import Settings
from tcgui.data.edits import AttachLabels, DropIndices, ReorderModes
from tcgui.data.planted import PlantedSpec
from tcgui.progress import finish
from tcgui.workflow.pipeline import running
from tcgui.workflow.recipe import Recipe
from tcgui.workflow.samples import SAMPLES, opening_sample, planting
from tcgui.workflow.truth import compare_with_truth


@pytest.mark.parametrize(
    ("sample", "shape", "holes"), [(SAMPLES[0], (13, 4, 12, 8), 192), (SAMPLES[1], (438, 6, 11), 0)]
)
def test_a_sample_opens_labelled_and_credited(sample, shape, holes):
    dataset = finish(opening_sample(sample))
    observations = dataset.edited()
    assert (observations.shape, observations.size - len(observations)) == (shape, holes)
    assert observations.excluded == ()
    assert all(axis.labels is not None for axis in observations.axes[1:])
    assert sample.credit in dataset.source.notes
    assert sample.path.name in sample.path.with_name("LICENSE").read_text()


def compared(*edits):
    dataset = finish(planting(PlantedSpec(shape=(12, 10, 8), rank=2, noise=0.01, missing=0.3)))
    dataset = replace(dataset, recipe=Recipe(edits=edits))
    return compare_with_truth(dataset, finish(running(dataset, Settings(rank=2))).result)


@pytest.mark.parametrize(
    "edits", [(), (DropIndices("mode 0", ("3",)), ReorderModes(("mode 2", "mode 0", "mode 1")))]
)
def test_a_planted_tensor_is_compared_with_its_truth_through_edits(edits):
    comparison = compared(*edits)
    assert comparison.error < 0.01
    assert comparison.factor_match > 0.99
    assert comparison.true_rank == 2


def test_no_comparison_is_made_where_cells_cannot_be_traced(fitted):
    assert compared(AttachLabels("mode 2", tuple(range(7, -1, -1)))) is None
    assert compare_with_truth(fitted, fitted.runs[0].result) is None
