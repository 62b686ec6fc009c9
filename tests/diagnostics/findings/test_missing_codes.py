import numpy as np
import pytest

import tcgui
from tcgui.data.observations import Observations
from tcgui.diagnostics.findings.missing_codes import missing_code_findings

SHAPE = (12, 15, 20)
HONEST = {
    "normal": lambda random: random.normal(0, 1, SHAPE),
    "temperatures": lambda random: random.normal(5, 8, SHAPE).round(),
    "heavy tails": lambda random: random.lognormal(3, 2, SHAPE),
    "counts": lambda random: random.poisson(random.lognormal(0, 2, (*SHAPE[:2], 1)), SHAPE),
    "ratings": lambda random: random.integers(1, 6, SHAPE),
    "flags": lambda random: random.integers(-1, 2, SHAPE),
    "yes or no": lambda random: random.integers(0, 2, SHAPE),
    "mask": lambda random: 255 * random.integers(0, 2, SHAPE),
    "percentages": lambda random: random.normal(90, 15, SHAPE).clip(0, 100).round(),
    "pixels": lambda random: random.normal(150, 80, SHAPE).clip(0, 255).round(),
    "rain": lambda random: (
        random.exponential(5, SHAPE).round(1)
        * (random.random((12, 15, 1)) < 0.5)
        * (random.random(SHAPE) < 0.5)
    ),
    "constant": lambda random: np.zeros(SHAPE),
    "huge": lambda random: random.normal(0, 1e150, SHAPE),
    "tiny": lambda random: random.normal(0, 1e-150, SHAPE),
}


def findings_of(values):
    return list(missing_code_findings(Observations.from_array(values)))


@pytest.mark.parametrize("kind", HONEST)
def test_honest_values_are_not_codes(kind):
    for seed in range(5):
        assert findings_of(HONEST[kind](np.random.default_rng(seed))) == []


@pytest.mark.parametrize("kind", ["normal", "temperatures", "ratings", "percentages"])
@pytest.mark.parametrize("code", [-9999, -999.9, 9999, 32767, 1e20, -12345])
def test_a_spike_is_offered_as_a_code(kind, code):
    random = np.random.default_rng(0)
    values = np.where(random.random(SHAPE) < 0.05, code, HONEST[kind](random))
    (finding,) = findings_of(values)
    assert finding.missing_code == code
    assert values[finding.place.cell] == code
    assert f"{np.count_nonzero(values == code)} times" in finding.message


@pytest.mark.parametrize(
    ("kind", "code"), [("yes or no", -9999), ("yes or no", 255), ("flags", 99), ("heavy tails", -200)]
)
def test_a_code_is_found_among_few_levels_and_below_positive_values(kind, code):
    random = np.random.default_rng(0)
    values = np.where(random.random(SHAPE) < 0.05, code, HONEST[kind](random))
    assert [finding.missing_code for finding in findings_of(values)] == [code]


def test_one_customary_code_is_enough():
    values = HONEST["heavy tails"](np.random.default_rng(0))
    values[1, 2, 3] = -9999
    assert [finding.missing_code for finding in findings_of(values)] == [-9999]


def test_zeros_that_fill_fibres_are_offered_as_a_code():
    values = np.random.default_rng(0).uniform(1, 500, SHAPE)
    values[[1, 4, 4], [2, 0, 9]] = 0
    (finding,) = findings_of(values)
    assert finding.missing_code == 0
    assert "All 60 zeros lie in 3 all-zero fibres along mode 2" in finding.message


def test_the_car_parks_zeros_are_a_code(public_data):
    (finding,) = missing_code_findings(tcgui.read(public_data / "data/files/birmingham.mat"))
    assert finding.missing_code == 0
    assert "94% of the 6,191 zeros" in finding.message


@pytest.mark.parametrize("name", ["RA_DataFrame.csv", "gapminder-unfiltered.tsv", "air_quality_long.csv"])
def test_real_measurements_are_not_codes(public_data, name):
    assert list(missing_code_findings(tcgui.read(public_data / "data/files" / name))) == []
