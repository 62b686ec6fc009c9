from dataclasses import replace

import numpy as np
import pytest

import tcgui
from tcgui.completion.analysis.comparing import (
    align,
    component_match,
    factor_match,
    fill_difference,
    in_order,
    result_match,
    stability,
)
from tcgui.completion.records import Fit, Trace
from tcgui.data.axis import Axis
from tcgui.data.observations import Observations
from tcgui.engine.model import CPModel


def planted(rank=3, seed=0):
    rng = np.random.default_rng(seed)
    return CPModel(tuple(rng.normal(size=(size, rank)) for size in (20, 15, 10)))


def whole(model):
    return np.einsum("ir,jr,kr->ijk", *model.factors)


def named(array, **labels):
    axes = tuple(Axis(name, len(each), np.array(list(each))) for name, each in labels.items())
    return Observations.from_array(array, axes=axes)


def test_putting_components_in_order_keeps_the_tensor():
    ordered = in_order(planted())
    assert np.allclose(whole(ordered), whole(planted()))
    assert (np.diff(ordered.weights) <= 0).all()
    assert (np.sum([factor.sum(axis=0) < 0 for factor in ordered.factors], axis=0) <= 1).all()


def test_a_non_negative_mode_stays_so_when_put_in_order():
    first, second, third = (np.abs(factor) for factor in planted().factors)
    ordered = in_order(CPModel((first, -second, third)))
    assert (ordered.factors[0] >= 0).all() and (ordered.factors[2] >= 0).all()


def test_the_match_ignores_order_scale_and_signs_that_cancel():
    first, second, third = (factor[:, ::-1] for factor in planted().factors)
    assert factor_match(planted(), CPModel((-4 * first, -second, third))) == pytest.approx(1)
    assert factor_match(planted(), CPModel((-first, second, third))) < 0.2
    assert factor_match(planted(), planted(seed=1)) < 0.2


def test_a_component_without_a_partner_is_left_out():
    smaller = CPModel(tuple(factor[:, 1:] for factor in planted().factors))
    assert component_match(planted(), smaller) == pytest.approx([np.nan, 1, 1], nan_ok=True)
    assert factor_match(planted(), smaller) == pytest.approx(1)


def test_tensors_are_aligned_by_names_and_labels():
    first = named(np.ones((3, 2)), site="abc", day="xy")
    alignment = align(first, named(np.ones((2, 2)), day="yx", site="ca"))
    assert alignment.carry(np.array([[0, 0], [1, 1]])).tolist() == [[1, 1], [0, -1]]
    assert align(first, named(np.ones((2, 2)), site="pq", day="xy")) is None
    assert align(first, named(np.ones((2, 2)), other="ab", day="xy")) is None


def test_starts_are_set_beside_the_one_that_was_kept():
    traces = tuple(Trace(np.array([9.0, end]), np.zeros(2), np.ones(2)) for end in (3.0, 2.0))
    kept, other = stability(Fit(planted(), 0.0, traces, 1, None, (planted(seed=1),)))
    assert (kept.number, kept.excess, other.number, other.excess) == (1, 0, 0, 0.5)
    assert kept.match == pytest.approx(1) and other.match < 0.2


def test_fills_are_compared_only_where_both_runs_filled():
    array = np.outer([1.0, 2, 3], [1, 2, 3])
    array[2, 2] = np.nan
    data = named(array, site="abc", day="xyz")
    first, second = (tcgui.complete(replace(data, values=k * data.values), 1, 0.0) for k in (1, 2))
    difference = fill_difference(first, second, align(data, data), np.array([[2, 2], [0, 0]]))
    assert difference == pytest.approx([-9, np.nan], nan_ok=True, rel=1e-3)
    assert result_match(first, second) == pytest.approx(1)
