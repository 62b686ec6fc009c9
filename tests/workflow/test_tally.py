import numpy as np
import pytest

from tcgui import Status
from tcgui.workflow.summary import statuses_text
from tcgui.workflow.tally import tally


def test_the_counts_are_those_of_the_whole_result(fitted):
    result = fitted.runs[0].result
    counts = tally(result)
    assert counts.exact
    assert counts.statuses == dict(zip(*np.unique(result.status, return_counts=True), strict=True))
    assert "84 undetermined" in statuses_text(counts)


def test_listed_cells_are_counted_alone(fitted, sales):
    listed = np.array([[7, 0, 0], [7, 1, 0], sales.indices[0]])
    assert tally(fitted.runs[0].result, listed).statuses == {Status.OBSERVED: 1, Status.UNDETERMINED: 2}


def test_counts_from_a_sample_say_so(fitted, monkeypatch):
    monkeypatch.setattr("tcgui.workflow.thinning.MOST_HOLES", 120)
    counts = tally(fitted.runs[0].result)
    assert counts.statuses[Status.UNDETERMINED] == pytest.approx(84, abs=25)
    assert "observed; about" in statuses_text(counts)
