"""Each export reopens in tcgui as it was."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import tcgui
from tcgui.data.axis import Axis
from tcgui.data.observations import Observations
from tests.files.examples import WRITERS, KnownResult, assert_same_axes, labelled_observations, plain_result

LABELLED = [suffix for suffix in WRITERS if suffix != ".npy"]

texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=6)
names = st.sampled_from(["completed", "status", "cell", "tcgui", "a/b", "a b", "a_b", "", "é" * 200]) | texts
numbers = st.floats(allow_infinity=False)


def labels(size):
    counts = arrays.arrays(np.int64, size, elements=st.integers(-300, 300))
    time_types = st.sampled_from(["M8[Y]", "M8[M]", "M8[D]", "M8[m]", "M8[s]", "M8[ns]", "m8[m]", "m8[ms]"])
    return st.one_of(
        st.lists(texts, min_size=size, max_size=size).map(lambda items: np.array(items, str)),
        arrays.arrays(
            st.sampled_from(["i8", "u1", "f8", "f4"]), size, elements={"min_value": 0, "max_value": 200}
        ),
        st.builds(np.ndarray.astype, counts, time_types),
    )


@st.composite
def tensors(draw):
    shape = draw(arrays.array_shapes(min_dims=2, max_dims=4, max_side=3))
    axes = tuple(
        Axis(
            name,
            size,
            draw(st.none() | labels(size)),
            draw(st.booleans()),
            annotations=draw(st.dictionaries(names.filter(bool), labels(size), max_size=1)),
        )
        for name, size in zip(draw(st.lists(names, min_size=4, unique=True)), shape, strict=False)
    )
    values = draw(arrays.arrays(np.float64, shape, elements=numbers))
    return Observations.from_array(
        values, axes=axes, name=draw(texts.filter(bool)), attributes={"units": draw(texts)}
    )


def expected_values(result, cells):
    whole = result.whole()
    if cells is None:
        return whole.values
    chosen = np.isin(whole.status, (1, 2))
    if not isinstance(cells, str):
        chosen[...] = False
        chosen[tuple(np.reshape(cells, (-1, chosen.ndim)).astype(int).T)] = True
    return np.where(chosen, whole.values, np.nan)


@pytest.mark.parametrize("suffix", WRITERS)
@given(data=st.data())
def test_any_tensor_survives(tmp_path_factory, suffix, data):
    result = KnownResult(original := data.draw(tensors()))
    cell = st.tuples(*(st.integers(0, length - 1) for length in original.shape))
    cells = data.draw(st.sampled_from([None, "filled"]) | st.lists(cell, max_size=4))
    path = tmp_path_factory.getbasetemp() / f"any{suffix}"
    tcgui.write(result, path, cells, overwrite=True)
    found = tcgui.read(path)
    np.testing.assert_array_equal(found.to_array(), expected_values(result, cells), strict=True)
    if suffix in LABELLED:
        assert_same_axes(found, original)
        assert (found.name, found.attributes) == (original.name, original.attributes)


@pytest.mark.parametrize("cells", [None, "filled", [(2, 3, 4), (0, 0, 0), (2, 3, 4)], []], ids=str)
@pytest.mark.parametrize("suffix", LABELLED)
def test_labels_units_and_attributes_survive(tmp_path, suffix, cells):
    result = KnownResult(original := labelled_observations())
    tcgui.write(result, tmp_path / f"out{suffix}", cells)
    found = tcgui.read(tmp_path / f"out{suffix}")
    assert_same_axes(found, original)
    assert (found.name, found.attributes) == (original.name, original.attributes)
    np.testing.assert_array_equal(found.to_array(), expected_values(result, cells))


@pytest.mark.parametrize("cells", [None, "filled"])
@pytest.mark.parametrize("suffix", WRITERS)
def test_blocks_join_up(tmp_path, suffix, cells):
    result = plain_result((2, 301, 233))
    tcgui.write(result, tmp_path / f"out{suffix}", cells)
    np.testing.assert_array_equal(
        tcgui.read(tmp_path / f"out{suffix}").to_array(), expected_values(result, cells)
    )


@pytest.mark.parametrize("suffix", WRITERS)
def test_listed_cells_of_a_tensor_too_large_to_count(tmp_path, suffix):
    cells = np.array([[0, 5, 7], [10**8 - 1, 10**8 - 1, 10**8 - 1]])
    tcgui.write(KnownResult(Observations(cells, [1.5, 2.5], (10**8,) * 3)), tmp_path / f"out{suffix}", cells)
    found = tcgui.read(tmp_path / f"out{suffix}")
    assert (found.shape, found.indices.tolist(), found.values.tolist()) == (
        (10**8,) * 3,
        cells.tolist(),
        [1.5, 2.5],
    )


@pytest.mark.parametrize("suffix", LABELLED)
def test_attributes_that_would_hide_values_do_not_go_out(tmp_path, suffix):
    original = Observations.from_array(np.array([[1.0, 2.0], [3.0, 4.0]]))
    original = replace(original, attributes={"fill_value": 1.0, "scale_factor": 2.0, "valid_max": 3.0})
    tcgui.write(KnownResult(original), tmp_path / f"out{suffix}")
    found = tcgui.read(tmp_path / f"out{suffix}")
    assert (found.values.tolist(), found.attributes) == ([1, 2, 3, 4], {"source_valid_max": 3.0})
