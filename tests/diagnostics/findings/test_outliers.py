import numpy as np
import pytest

from tcgui.data.observations import Observations
from tcgui.diagnostics.pattern.report import pattern_findings

SHAPE = (12, 15, 20)


def findings_of(values):
    return pattern_findings(Observations.from_array(values))


@pytest.mark.parametrize("scale", [1e-150, 1, -1e150])
def test_a_mistyped_value_is_named_with_its_place(scale):
    values = np.random.default_rng(0).normal(5, 1, SHAPE)
    values[1, 2, 3], values[4, 5, 6] = 5123, 512
    (finding,) = findings_of(values * scale)
    assert (finding.name, finding.place.cell) == ("outlying-values", (1, 2, 3))
    assert "as does one more" in finding.message


def test_a_missing_code_is_not_named_twice():
    values = np.random.default_rng(0).normal(5, 1, SHAPE)
    values[1, 2, 3] = -9999
    assert [finding.name for finding in findings_of(values)] == ["missing-code"]


@pytest.mark.parametrize("seed", range(10))
def test_heavy_tails_and_rare_events_are_not_outliers(seed):
    random = np.random.default_rng(seed)
    assert findings_of(random.lognormal(0, 2, SHAPE)) == ()
    assert findings_of(random.poisson(0.001, SHAPE)) == ()
