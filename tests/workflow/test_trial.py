from dataclasses import replace

import numpy as np
import pytest

from tcgui import InputError, Settings
from tcgui.data.areas import Box
from tcgui.progress import finish
from tcgui.workflow.trial import trying

BLOCK = {0: [0, 1, 2], 1: [4, 5, 6, 7]}


def tried(observations, sides, report=None):
    region = Box.of(observations, sides).region(observations)
    return finish(trying(observations, region, Settings(rank=2)), report)


def test_a_hidden_region_is_refilled_and_scored(sales):
    seen = []
    trial = tried(sales, BLOCK, seen.append)
    assert len(trial.indices) == np.isfinite(sales.to_array()[:3, 4:8]).sum()
    assert trial.error == pytest.approx(np.sqrt(np.mean((trial.refilled.values - trial.measured) ** 2)))
    assert 0.005 < trial.error < 0.05
    assert trial.coverage > 0.6
    assert f"{trial.coverage:.0%} lay inside" in trial.description
    assert all(progress.detail is None for progress in seen)


def test_the_hidden_values_do_not_reach_the_fit(sales):
    inside = Box.of(sales, BLOCK).entries(sales)
    shifted = replace(sales, values=sales.values + 100 * inside)
    np.testing.assert_array_equal(tried(shifted, BLOCK).refilled.values, tried(sales, BLOCK).refilled.values)


def test_a_hidden_slice_stays_missing(sales):
    trial = tried(sales, {0: [2]})
    assert (trial.error, trial.coverage, trial.unfilled) == (None, None, len(trial.indices))
    assert "determine none" in trial.description


@pytest.mark.parametrize(
    ("sides", "message"), [({0: [7]}, "no observed"), ({0: range(7)}, "every observation")]
)
def test_a_region_that_tests_nothing_is_refused(sales, sides, message):
    with pytest.raises(InputError, match=message):
        tried(sales, sides)
