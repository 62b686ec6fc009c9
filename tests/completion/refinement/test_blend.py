import numpy as np
import pytest

from tcgui.completion.refinement.blend import Blend


def fit(errors, kinds):
    return Blend.fit(errors, kinds.astype(np.uint8), np.arange(len(kinds)) // 2)


def test_independent_parts_are_weighed_by_their_precision():
    rng = np.random.default_rng(0)
    blend = fit({"fine": rng.normal(0, 1, 8000), "coarse": rng.normal(0, 2, 8000)}, np.zeros(8000))
    assert blend.shares == pytest.approx({"fine": 0.8, "coarse": 0.2}, abs=0.03)


def test_each_kind_of_hole_has_its_own_weights():
    rng, kinds = np.random.default_rng(0), np.arange(4000) % 2
    blend = fit({"a": rng.normal(0, 1 + 4 * kinds), "b": rng.normal(0, 5 - 4 * kinds)}, kinds)
    assert blend.weights[0, 0] > 0.85 and blend.weights[1, 1] > 0.85


def test_a_part_that_runs_wild_is_held_to_what_was_tested():
    rng = np.random.default_rng(0)
    blend = fit({"steady": rng.normal(0, 1, 2000), "wild": rng.normal(0, 2, 2000)}, np.zeros(2000))
    (mixed,) = blend.mixed({"steady": np.zeros(1), "wild": np.full(1, 1e6)}, np.zeros(1, np.uint8))
    assert 0 < mixed < 2


def test_a_lucky_cell_of_a_rare_kind_decides_nothing():
    rng, kinds = np.random.default_rng(0), np.arange(2000) == 0
    good, poor = rng.normal(0, 1, 2000), rng.normal(0, 5, 2000)
    good[0], poor[0] = 1, 1e-6
    assert fit({"good": good, "poor": poor}, kinds).weights[:2, 0].min() > 0.9


def test_a_part_that_is_exact_for_one_kind_does_not_take_over_the_others():
    rng, kinds = np.random.default_rng(0), np.arange(2000) < 100
    blend = fit({"good": rng.normal(0, 1, 2000), "poor": rng.normal(0, 5, 2000) * ~kinds}, kinds)
    assert blend.weights[0, 0] > 0.9
