import math
import threading
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tcgui
from tcgui.data.observations import Observations
from tcgui.data.planted import PlantedSpec, plant
from tcgui.diagnostics.determinacy import null_space
from tcgui.diagnostics.determinacy.corner import decisive_corner
from tcgui.diagnostics.determinacy.fixedness import Fixedness
from tcgui.diagnostics.determinacy.free_cells import determinacy
from tcgui.diagnostics.determinacy.reduction import core
from tcgui.errors import InputError
from tcgui.progress import CancelledError, cancellable

PRIME = 2**31 - 1


def outside_the_span(rows, observed, prime):
    """Which rows are no combination of the observed ones, by exact elimination modulo a prime."""
    rows = rows % prime
    for column in range(rows.shape[1]):
        pivots = np.flatnonzero(observed & (rows[:, column] != 0))
        if len(pivots):
            pivot = rows[pivots[0]] * pow(int(rows[pivots[0], column]), -1, prime) % prime
            touched = np.flatnonzero(rows[:, column])
            rows[touched] = (rows[touched] - np.outer(rows[touched, column], pivot)) % prime
    return rows.any(axis=1).astype(bool)


def dense_jacobian(shape, factors):
    cells, blocks = np.argwhere(np.ones(shape)), []
    for mode, factor in enumerate(factors):
        design = np.ones((len(cells), factor.shape[1]), np.int64)
        for other in set(range(len(shape))) - {mode}:
            design = design * factors[other][cells[:, other]] % PRIME
        block = np.zeros((len(cells), *factor.shape), np.int64)
        block[np.arange(len(cells)), cells[:, mode]] = design
        blocks.append(block.reshape(len(cells), -1))
    return np.hstack(blocks)


def densely_undetermined(mask, rank):
    factors = [np.random.default_rng(mode).integers(1, PRIME, (n, rank)) for mode, n in enumerate(mask.shape)]
    return outside_the_span(dense_jacobian(mask.shape, factors), mask.ravel(), PRIME).reshape(mask.shape)


def fixedness(observations, rank, **options):
    cells = np.argwhere(np.ones(observations.shape))
    return determinacy(observations, rank, **options).at(cells).reshape(observations.shape)


def random_mask(shape, rank, kind, surplus, seed):
    """About `surplus` observations a parameter, so that most patterns lie near the threshold."""
    random = np.random.default_rng(seed)
    share = min(surplus * rank * sum(shape) / math.prod(shape), 0.9)
    if kind == "fibres":
        return np.broadcast_to(random.random((*shape[:-1], 1)) < max(share, 0.5), shape).copy()
    if kind == "cells":
        return random.random(shape) < share
    sides = np.meshgrid(*(random.integers(2, size=n) for n in shape), indexing="ij")
    within = np.all([side == sides[0] for side in sides], axis=0)
    return random.random(shape) < np.where(within, 0.9, share / 8)


shapes = st.one_of(
    st.lists(st.integers(1, longest), min_size=modes, max_size=modes).map(tuple)
    for modes, longest in [(2, 14), (3, 8), (4, 5), (5, 3)]
)
kinds = st.sampled_from(["cells", "fibres", "blocks"])


@settings(max_examples=200)
@given(shapes, st.integers(1, 4), kinds, st.floats(0.3, 2), st.integers(0, 1000))
def test_agrees_with_a_dense_null_space(observed_where, shape, rank, kind, surplus, seed):
    mask = random_mask(shape, rank, kind, surplus, seed)
    assert np.array_equal(tcgui.undetermined(observed_where(mask), rank), densely_undetermined(mask, rank))


@settings(max_examples=100)
@given(shapes, kinds, st.floats(0.5, 2), st.integers(0, 1000))
def test_sign_flips_agree_with_dense_elimination(observed_where, shape, kind, surplus, seed):
    mask = random_mask(shape, 1, kind, surplus, seed)
    if seed % 2:
        mask = (mask | np.roll(mask, 1, 0)) & (np.indices(shape).sum(axis=0) % 2 == 0)
    incidence = dense_jacobian(shape, [np.ones((n, 1), np.int64) for n in shape])
    flips = outside_the_span(incidence, mask.ravel(), 2).reshape(shape)
    found = fixedness(observed_where(mask), 1) == Fixedness.SIGN_FREE
    assert np.array_equal(found & ~mask, flips & ~densely_undetermined(mask, 1))


@pytest.mark.parametrize("seed", range(6))
def test_a_corner_never_hides_a_loose_part(observed_where, seed):
    """A dense block, and beside it slices that see more and more of it."""
    random = np.random.default_rng(seed)
    mask = np.zeros((14, 14, 8), bool)
    mask[:10, :10, :6] = random.random((10, 10, 6)) < 0.9
    mask[10:, 10:, 6:] = True
    mask |= random.random(mask.shape) < 0.012 * seed
    assert np.array_equal(tcgui.undetermined(observed_where(mask), 2), densely_undetermined(mask, 2))


def test_a_well_sampled_tensor_is_settled_from_a_small_corner():
    observations = plant(PlantedSpec(shape=(200, 30, 40))).observations
    assert len(decisive_corner(core(observations, 10), 10).indices) < len(observations) / 10
    assert not tcgui.undetermined(observations, 10).any()


def test_an_empty_slice_is_undetermined(observed_where):
    mask = np.ones((3, 3, 3), bool)
    mask[2] = False
    assert np.array_equal(tcgui.undetermined(observed_where(mask), 1), ~mask)


def test_connected_is_not_determined(observed_where, diagonal_blocks):
    assert tcgui.undetermined(observed_where(diagonal_blocks), 1).sum() == 48
    diagonal_blocks[0, 2, 2] = True
    assert tcgui.undetermined(observed_where(diagonal_blocks), 1).sum() == 32


def test_a_chequerboard_fixes_sizes_but_not_signs(observed_where):
    mask = np.indices((10, 10, 10)).sum(axis=0) % 2 == 0
    observations = observed_where(mask)
    assert not tcgui.undetermined(observations, 1).any()
    assert (fixedness(observations, 1)[~mask] == Fixedness.SIGN_FREE).all()
    assert (fixedness(observations, 1, signs=False)[~mask] == Fixedness.FIXED).all()


def test_a_long_chain_fixes_every_cell(observed_where):
    mask = np.eye(1000, dtype=bool) | np.eye(1000, k=1, dtype=bool)
    assert (fixedness(observed_where(mask), 1) == Fixedness.FIXED).all()
    mask[499, 500] = False
    assert tcgui.undetermined(observed_where(mask), 1).sum() == 2 * 500 * 500


def test_a_test_that_runs_out_of_work_says_so(observed_where, monkeypatch):
    monkeypatch.setattr(null_space, "_WORK", 0)
    mask = np.abs(np.subtract.outer(range(200), range(200))) <= 2
    assert (fixedness(observed_where(mask), 2)[~mask] == Fixedness.NOT_CHECKED).all()


@pytest.mark.parametrize("shape", [(100_000, 100_000, 2), (10**6,) * 4])
def test_a_huge_shape_is_tested_from_its_entries(shape):
    random = np.random.default_rng(0)
    used = [random.choice(n, min(n, 7), replace=False) for n in shape]
    cells = np.stack(np.meshgrid(*used), axis=-1).reshape(-1, len(shape))
    observations = Observations(cells[1:], np.ones(len(cells) - 1), shape)
    elsewhere = [np.setdiff1d(range(8), used[0])[0], *cells[0, 1:]]
    for rank in (1, 2):
        answers = determinacy(observations, rank).at(np.array([cells[0], elsewhere]))
        assert answers.tolist() == [Fixedness.FIXED, Fixedness.FREE]
    with pytest.raises(InputError, match="chosen cells"):
        tcgui.undetermined(Observations(cells, np.ones(len(cells)), (10**7,) * len(shape)), 1)


def test_memory_follows_the_entries():
    observations = plant(PlantedSpec(shape=(20_000, 2000, 500), missing=1 - 1e-5)).observations
    determinacy(observations, 1)
    tracemalloc.start()
    answer = determinacy(observations, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert answer.checked
    assert peak < 120 * len(observations)


def test_the_ratings_are_checked(public_data):
    ratings = tcgui.read(public_data / "data/files/ratings.tns")
    answer = determinacy(ratings, 1)
    assert answer.checked
    assert (answer.at(ratings.indices) == Fixedness.FIXED).all()
    anywhere = np.random.default_rng(0).integers(ratings.shape, size=(1000, 3))
    assert {Fixedness.FIXED, Fixedness.FREE} <= set(answer.at(anywhere).tolist())


@pytest.mark.parametrize("rank", [0, 1.5, True, None, 10**6])
def test_a_bad_rank_is_refused(rank):
    with pytest.raises(InputError, match="rank must be"):
        tcgui.undetermined(np.ones((2, 2)), rank)


def test_it_can_be_cancelled(observed_where, diagonal_blocks):
    token = threading.Event()
    token.set()
    with cancellable(token), pytest.raises(CancelledError):
        determinacy(observed_where(diagonal_blocks), 2)
