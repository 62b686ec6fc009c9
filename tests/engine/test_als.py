from collections import deque

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcgui import InputError, Observations, als
from tcgui.engine.model import StopReason

T = np.einsum("i,j,k", *[[1.0, 2.0, 3.0]] * 3)
shapes = st.lists(st.integers(1, 6), min_size=2, max_size=4).map(tuple)
seeds = st.integers(0, 1000)
shares = st.floats(0.1, 1.0)


def fit(*arguments, **options):
    return deque(als(*arguments, **options), maxlen=1)[0]


def without(tensor, cells):
    holed = tensor.astype(float)
    holed[cells] = np.nan
    return Observations.from_array(holed)


@pytest.mark.usefixtures("either_way")
class TestWorkedNumbers:
    def test_the_unregularised_row_is_thirteen_fourteenths(self):
        observations = Observations([[0, 0, 0], [0, 1, 0], [0, 0, 1]], [2, 1, 3], (1, 2, 2))
        sweep = fit(observations, 1, 0, start=[[[5]], [[1], [2]], [[1], [3]]], fixed=(1, 2))
        assert sweep.factors[0].item() == pytest.approx(13 / 14, rel=1e-14)
        assert 2 * sweep.objective == pytest.approx(189 / 98, rel=1e-14)

    def test_the_ridge_row_is_one_and_zero(self):
        observations = Observations.from_array([[2.0, 1.0]])
        sweep = fit(observations, 2, 1, start=[[[7, 7]], [[1, 0], [1, 2]]], fixed=[1])
        np.testing.assert_allclose(sweep.factors[0], [[1, 0]], atol=1e-15)

    def test_a_row_with_condition_number_1e20_is_solved(self):
        sweep = fit(Observations.from_array([[3e10]]), 2, 1, start=[[[7, 7]], [[1e10, 0]]], fixed=[1])
        np.testing.assert_allclose(sweep.factors[0], [[3, 0]], rtol=1e-14)

    @pytest.mark.parametrize("ridge", [0, 1e-9])
    def test_an_unobserved_row_is_zero(self, reference, ridge):
        sweep = fit(Observations.from_array([[1, 2], [np.nan, np.nan]]), 1, ridge)
        np.testing.assert_allclose(reference.tensor(sweep.factors), [[1, 2], [0, 0]], rtol=1e-6)

    def test_a_singular_row_at_ridge_zero_has_the_least_norm(self):
        sweep = fit(Observations.from_array([[10.0]]), 2, 0, start=[[[10, 0]], [[1, 2]]], fixed=[1])
        np.testing.assert_allclose(sweep.factors[0], [[2, 4]])

    def test_a_new_slice_is_scored_on_fixed_factors(self, reference):
        start = [np.ones((1, 1)), np.array([[1.0], [2.0]]), np.array([[1.0], [3.0]])]
        sweep = fit(Observations.from_array([[[4, np.nan], [8, np.nan]]]), 1, 0, start=start, fixed=(1, 2))
        np.testing.assert_allclose(reference.tensor(sweep.factors)[0, :, 1], [12, 24])
        assert [factor.ravel().tolist() for factor in sweep.factors[1:]] == [[1, 2], [1, 3]]
        assert sweep.factors[0].item() == pytest.approx(4)


class TestKnownAnswers:
    @pytest.mark.parametrize("accelerate", [True, False])
    def test_the_fill_is_27_for_every_seed(self, reference, accelerate):
        for seed in range(40):
            sweep = fit(without(T, (2, 2, 2)), 1, 0, seed=seed, accelerate=accelerate)
            assert reference.tensor(sweep.factors)[2, 2, 2] == pytest.approx(27, rel=1e-8)

    def test_what_a_masked_cell_holds_changes_nothing(self):
        tensors = [np.ma.array(np.where(T == 27, held, T), mask=T == 27) for held in (0, 27, -9999, np.nan)]
        fits = [np.vstack(fit(Observations.from_array(tensor), 1, 0).factors) for tensor in tensors]
        assert all(np.array_equal(fits[0], other) for other in fits[1:])

    def test_measured_zeros_are_data(self, reference):
        sweep = fit(without(np.einsum("i,j,k", [1, 2], [0, 1, 2], [1, 2]), (1, 2, 1)), 1, 0)
        assert reference.tensor(sweep.factors)[1, 2, 1] == pytest.approx(8)

    @pytest.mark.parametrize("seed", range(4))
    @pytest.mark.parametrize("shape", [(7,) * 5, (3,) * 8])
    def test_many_modes_are_recovered(self, reference, shape, seed):
        truth = reference.tensor(reference.factors(shape, 3, seed))
        sweep = fit(reference.holed(truth, 0.5, seed), 3, 1e-8, seed=seed)
        assert np.linalg.norm(reference.tensor(sweep.factors) - truth) < 1e-4 * np.linalg.norm(truth)

    @pytest.mark.parametrize("rank", [2, 5, 30])
    def test_too_high_a_rank_at_ridge_zero_stays_finite(self, rank):
        sweep = fit(without(T, (2, 2, 2)), rank, 0, max_sweeps=40)
        assert np.isfinite(np.vstack(sweep.factors)).all()
        assert sweep.rmse < 1e-4

    def test_a_huge_shape_needs_no_dense_array(self):
        shape, random = (100_000, 100_000, 2), np.random.default_rng(0)
        observations = Observations(random.integers(shape, size=(1000, 3)), random.random(1000), shape)
        assert fit(observations, 2, 1e-4, max_sweeps=5).rmse < 0.05


@pytest.mark.usefixtures("either_way")
class TestProperties:
    @given(shape=shapes, rank=st.integers(1, 18), share=shares, ridge=st.floats(0.01, 10), seed=seeds)
    def test_a_sweep_equals_the_reference(self, reference, shape, rank, share, ridge, seed):
        observations, start = reference.noise(shape, share, seed), reference.factors(shape, rank, seed)
        sweep = fit(observations, rank, ridge, start=start, max_sweeps=1, accelerate=False)
        expected = reference.sweep(observations, start, ridge)
        np.testing.assert_allclose(np.vstack(sweep.factors), np.vstack(expected), atol=1e-8)

    @given(shape=shapes, rank=st.integers(1, 6), share=shares, seed=seeds)
    def test_rows_at_ridge_zero_equal_the_reference(self, reference, shape, rank, share, seed):
        observations, start = reference.noise(shape, share, seed), reference.factors(shape, rank, seed)
        sweep = fit(observations, rank, 0, start=start, fixed=range(1, len(shape)), max_sweeps=1)
        expected = reference.sweep(observations, start, 0)[0]
        np.testing.assert_allclose(sweep.factors[0], expected, rtol=1e-6, atol=1e-8)

    @given(
        shape=shapes,
        rank=st.integers(1, 5),
        share=shares,
        ridge=st.sampled_from([0, 1e-6, 0.1, 100]),
        nonnegative=st.sampled_from([False, True, [0]]),
        accelerate=st.booleans(),
        seed=seeds,
    )
    def test_the_objective_is_j_and_descends(
        self, reference, shape, rank, share, ridge, nonnegative, accelerate, seed
    ):
        observations = reference.noise(shape, share, seed)
        options = {"nonnegative": nonnegative, "accelerate": accelerate, "tolerance": 0, "max_sweeps": 15}
        sweeps = list(als(observations, rank, ridge, seed, **options))
        objectives, size = [sweep.objective for sweep in sweeps], observations.values @ observations.values
        recomputed = [reference.objective(observations, sweep.factors, ridge) for sweep in sweeps]
        np.testing.assert_allclose(objectives, recomputed, rtol=1e-9, atol=1e-12 * size)
        assert np.diff(objectives).max() <= 1e-12 * size

    @given(shape=shapes, share=shares, seed=seeds)
    def test_permuting_the_indices_permutes_the_result(self, reference, shape, share, seed):
        observations, start = reference.noise(shape, share, seed), reference.factors(shape, 3, seed)
        orders = [np.random.default_rng(seed).permutation(length) for length in shape]
        permuted = Observations.from_array(observations.to_array()[np.ix_(*orders)])

        def shuffled(factors):
            return [factor[order] for factor, order in zip(factors, orders, strict=True)]

        plain = fit(observations, 3, 0.1, start=start, max_sweeps=5, tolerance=0)
        moved = fit(permuted, 3, 0.1, start=shuffled(start), max_sweeps=5, tolerance=0)
        np.testing.assert_allclose(np.vstack(moved.factors), np.vstack(shuffled(plain.factors)), atol=1e-7)

    @pytest.mark.parametrize("seed", range(5))
    def test_slices_1e8_apart_do_not_make_j_rise(self, reference, seed):
        sizes = np.logspace(0, 8, 5)[:, None, None]
        observations = reference.holed(sizes * reference.noise((5, 4, 4), 1, seed).to_array(), 0.6, seed)
        objectives = [sweep.objective for sweep in als(observations, 4, 0, seed, tolerance=0, max_sweeps=40)]
        assert np.diff(objectives).max() <= 1e-12 * observations.values @ observations.values

    @pytest.mark.parametrize("scale", [1e-300, 1e-150, 1e-9, 1e9, 1e150, 1e300])
    @pytest.mark.parametrize("nonnegative", [False, True])
    def test_extreme_values_rescale_the_fit(self, reference, scale, nonnegative):
        sweep = fit(without(T * scale, (2, 2, 2)), 1, 0, nonnegative=nonnegative)
        np.testing.assert_allclose(reference.tensor(sweep.factors), T * scale, rtol=1e-8)

    @pytest.mark.parametrize(("scale", "kept"), [(1e-150, 0), (1e150, 1)])
    def test_an_ordinary_ridge_on_extreme_values(self, reference, scale, kept):
        sweep = fit(without(T * scale, (2, 2, 2)), 1, 0.1)
        np.testing.assert_allclose(reference.tensor(sweep.factors) / scale, T * kept, atol=1e-6)

    @pytest.mark.parametrize("shape", [(1, 1), (1, 5), (4, 1, 3), (1,) * 8, (3, 4, 5)])
    @pytest.mark.parametrize("value", [0.0, -7.0])
    @pytest.mark.parametrize("rank", [1, 3])
    def test_constant_data_and_modes_of_length_one(self, reference, shape, value, rank):
        sweep = fit(Observations.from_array(np.full(shape, value)), rank, 0)
        np.testing.assert_allclose(reference.tensor(sweep.factors), value, atol=1e-9)


class TestSweeps:
    def test_only_the_last_has_a_stop_reason(self, reference):
        observations = reference.noise((6, 6, 6), 0.7)
        limited = [sweep.stop_reason for sweep in als(observations, 2, 0.1, tolerance=0, max_sweeps=3)]
        assert limited == [None, None, StopReason.MAX_SWEEPS]
        assert fit(observations, 2, 0.1).stop_reason is StopReason.CONVERGED

    def test_the_start_and_yielded_factors_never_change(self, reference):
        start = reference.factors((6, 6, 6), 2)
        sweeps = als(reference.noise((6, 6, 6), 0.7), 2, 0.1, start=start, max_sweeps=10)
        seen = [(sweep.factors, np.vstack(sweep.factors)) for sweep in sweeps]
        assert all(np.array_equal(np.vstack(factors), copy) for factors, copy in seen)
        assert np.array_equal(start, reference.factors((6, 6, 6), 2))

    def test_acceleration_saves_sweeps_on_collinear_factors(self, reference):
        truth = reference.tensor([factor + 2 for factor in reference.factors((12, 12, 12), 3)])
        observations, start = reference.holed(truth, 0.6, noise=0.05), reference.factors((12, 12, 12), 3, 1)
        quick, plain = (
            fit(observations, 3, 0.01, start=start, accelerate=choice) for choice in (True, False)
        )
        assert quick.number < plain.number / 2
        assert quick.objective <= plain.objective

    def test_with_every_mode_fixed_the_start_is_only_measured(self, reference):
        observations, start = reference.noise((4, 4), 0.8), reference.factors((4, 4), 2)
        sweep = fit(observations, 2, 0.5, start=start, fixed=(0, 1))
        assert sweep.objective == pytest.approx(reference.objective(observations, start, 0.5))

    @pytest.mark.parametrize(
        ("options", "cause"),
        [
            ({"rank": 0}, "rank"),
            ({"rank": 2.5}, "rank"),
            ({"rank": 10**6}, "rank"),
            ({"ridge": -1}, "ridge"),
            ({"ridge": np.nan}, "ridge"),
            ({"seed": -1}, "seed"),
            ({"tolerance": "small"}, "tolerance"),
            ({"max_sweeps": 0}, "sweep limit"),
            ({"fixed": [0]}, "need a start"),
            ({"nonnegative": [7]}, "mode"),
            ({"nonnegative": [0.5]}, "non-negative modes"),
            ({"start": [np.ones((3, 1))]}, "each of the 3 modes"),
            ({"start": [np.ones((3, 2))] * 3}, "must be 3 × 1"),
            ({"start": [np.full((3, 1), np.nan)] * 3}, "not finite"),
            ({"observations": T}, "from_array"),
        ],
    )
    def test_a_bad_argument_is_refused_before_the_first_sweep(self, options, cause):
        with pytest.raises(InputError, match=cause):
            als(**{"observations": Observations.from_array(T), "rank": 1, "ridge": 0} | options)


@pytest.mark.filterwarnings("error")
def test_a_vast_start_is_fitted_or_refused_before_it_overflows():
    observations = Observations.from_array(T)
    *_, last = als(observations, 2, 0.0, start=[np.full((3, 2), 1e40)] * 3)
    assert last.rmse < 1e-6
    with pytest.raises(InputError, match="times as large as the observations"):
        als(observations, 2, 0.0, start=[np.full((3, 2), 1e60)] * 3)
