import numpy as np
import pytest

import tcgui
from tcgui.data.axis import Axis
from tcgui.data.observations import Observations
from tcgui.data.planted import PlantedSpec, plant
from tcgui.diagnostics.conditioning import condition_numbers
from tcgui.diagnostics.findings.finding import Severity, View
from tcgui.diagnostics.findings.model import model_findings
from tcgui.engine.model import CPModel, StopReason

SHAPE = (30, 20, 16)
AXES = (Axis("country", 30, np.array([f"C{n}" for n in range(30)])), Axis("year", 20), Axis("series", 16))


@pytest.fixture
def factors():
    return [np.random.default_rng(length).standard_normal((length, 2)) for length in SHAPE]


@pytest.fixture
def mask():
    return np.random.default_rng(0).random(SHAPE) < 0.6


def findings_of(factors, mask, ridge=0.0, noise=0.01, **details):
    """By name, for a model that fits its observations to within `noise`."""
    model, cells = CPModel(tuple(factors)), np.argwhere(mask)
    values = model.at(cells) + np.random.default_rng(1).normal(0, noise, len(cells))
    observations = Observations(cells, values, SHAPE, AXES)
    conditions = condition_numbers(observations, model, ridge)
    return {found.name: found for found in model_findings(observations, model, ridge, conditions, **details)}


def with_component(factors, *columns):
    return [np.column_stack([factor, column]) for factor, column in zip(factors, columns, strict=True)]


def warnings_of(result):
    return [finding.message for finding in result.findings if finding.severity is Severity.WARNING]


@pytest.mark.parametrize("scale", [1e-50, 1, 1e50])
def test_a_sound_model_has_no_findings(factors, mask, scale):
    factors = [factor * scale for factor in factors]
    rival = CPModel(tuple(factor[:, ::-1] for factor in factors))
    assert findings_of(factors, mask, noise=0.01 * scale**3, rivals=[rival]) == {}


@pytest.mark.parametrize("noise", [0, 0.05, 0.5])
@pytest.mark.parametrize("options", [{}, {"rank": 3}, {"rank": 3, "ridge": 0}])
def test_clean_well_sampled_data_raise_no_warning(noise, options):
    observations = plant(PlantedSpec(shape=(15, 20, 25), noise=noise, missing=0.4)).observations
    assert warnings_of(tcgui.complete(observations, **options)) == []


@pytest.mark.parametrize("options", [{"ridge": 1e9}, {"nonnegative": True}])
def test_a_model_that_explains_nothing_is_named(options):
    values = -np.random.default_rng(0).uniform(1, 2, (6, 7, 8))
    assert "empty-model" in {finding.name for finding in tcgui.complete(values, rank=2, **options).findings}


def test_a_real_tensor_raises_no_warning_under_automatic(public_data):
    values = np.load(public_data / "data/tensors/amino.npz")["y"]
    values[np.random.default_rng(0).random(values.shape) < 0.4] = np.nan
    assert warnings_of(tcgui.complete(values)) == []


@pytest.mark.parametrize("noise", [0, 0.05])
@pytest.mark.parametrize("rank", [3, 6])
def test_too_high_a_rank_with_no_ridge_is_a_finite_fit_and_a_warning(noise, rank):
    observations = plant(PlantedSpec(shape=(10, 11, 12), rank=2, noise=noise, missing=0.3)).observations
    result = tcgui.complete(observations, rank=rank, ridge=0)
    assert all(np.isfinite(factor).all() for factor in result.model.factors)
    warned = {finding.name for finding in result.findings if finding.severity is Severity.WARNING}
    assert warned & {"surplus-components", "ill-conditioned-rows", "diverging-components"}


def test_a_component_that_the_ridge_removed_is_only_a_note(factors, mask):
    found = findings_of(with_component(factors, *map(np.zeros, SHAPE)), mask, ridge=1e-7)
    assert {name: finding.severity for name, finding in found.items()} == {
        "surplus-components": Severity.NOTE
    }


@pytest.mark.parametrize(("ridge", "severity"), [(0.0, Severity.WARNING), (0.1, Severity.NOTE)])
def test_cancelling_components_are_named(factors, mask, ridge, severity):
    near = [np.column_stack([10 * f[:, 0], -10 * f[:, 0] + 0.3 * f[:, 1]]) for f in factors]
    finding = findings_of(near, mask, ridge)["cancelling-components"]
    assert "Components 1 and 2" in finding.message
    assert (finding.severity, finding.place.view) == (severity, View.FACTORS)


@pytest.fixture
def unseen_block(mask):
    """The columns of a component that lies wholly in a hole."""
    mask[:10, :8, :8] = False
    return [1.0 * (np.arange(length) < part) for length, part in zip(SHAPE, (10, 8, 8), strict=True)]


def test_a_component_that_grows_in_a_hole_diverges(factors, mask, unseen_block):
    grown = with_component(factors, *(10 * column for column in unseen_block))
    assert findings_of(grown, mask)["diverging-components"].severity is Severity.WARNING


def test_starts_that_differ_only_in_a_hole_disagree(factors, mask, unseen_block):
    rival = CPModel(tuple(with_component(factors, *(1.5 * column for column in unseen_block))))
    finding = findings_of(factors, mask, rivals=[rival])["starts-disagree"]
    assert (finding.severity, finding.place.view) == (Severity.WARNING, View.RESULT)
    assert all(column[index] for column, index in zip(unseen_block, finding.place.cell, strict=True))


def test_concentration_is_a_warning_where_the_slice_is_thin(factors, mask):
    factors[0][7] *= 50
    finding = findings_of(factors, mask)["concentrated-factors"]
    assert "country C7" in finding.message
    assert (finding.severity, finding.place.modes, finding.place.cell) == (
        Severity.NOTE,
        (0,),
        (7, None, None),
    )
    mask[7, 3:] = False
    assert findings_of(factors, mask)["concentrated-factors"].severity is Severity.WARNING


def test_a_singular_row_is_named_and_an_empty_one_is_not(factors, mask):
    mask[[4, 5]] = False
    mask[4, 0, 0] = True
    finding = findings_of(factors, mask)["ill-conditioned-rows"]
    assert "for country C4:" in finding.message
    assert (finding.severity, finding.place.cell) == (Severity.WARNING, (4, None, None))
    assert "ill-conditioned-rows" not in findings_of(factors, mask, ridge=0.1)


def test_few_observations_per_parameter(factors):
    mask = np.random.default_rng(0).random(SHAPE) < 0.018
    assert findings_of(factors, mask)["observations-per-parameter"].severity is Severity.WARNING
    assert findings_of(factors, mask, ridge=0.1)["observations-per-parameter"].severity is Severity.NOTE


@pytest.mark.parametrize(("rate", "severity"), [(0.95, Severity.WARNING), (0.9999, Severity.NOTE)])
def test_the_sweep_limit_matters_while_the_objective_falls(factors, mask, rate, severity):
    found = findings_of(factors, mask, stop_reason=StopReason.MAX_SWEEPS, objectives=rate ** np.arange(50))
    assert (found["not-converged"].severity, found["not-converged"].place.view) == (severity, View.FIT)


def test_a_model_of_zeros_has_no_findings_about_its_components(factors, mask):
    assert findings_of([0 * factor for factor in factors], mask, ridge=1.0, noise=0).keys() == set()
