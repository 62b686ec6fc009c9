from typing import get_args

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcgui import Axis, InputError, Observations
from tcgui.data.areas import Band, Box, CellList, Labels, Span, ValueRule
from tcgui.data.cells import block_cells
from tcgui.data.edits import (
    AttachLabels,
    Crop,
    DeclareMissing,
    DeclareOrdered,
    DropIndices,
    Edit,
    FoldMode,
    MarkNotApplicable,
    RenameMode,
    ReorderModes,
    SetAside,
    apply_edits,
)
from tcgui.data.layout import TableLayout

VALUES = np.arange(72.0).reshape(3, 4, 6)
EXCITATION, EMISSION = np.array([250, 260, 270, 300]), np.array([250.0, 260, 270, 280, 290, 520])
SOURCE = Observations.from_array(
    VALUES,
    axes=(
        Axis("sample", 3, ["a", "b", "c"], annotations={"batch": np.array([1, 1, 2])}),
        Axis("ex", 4, EXCITATION),
        Axis("em", 6, EMISSION),
    ),
    layout=TableLayout(header_mode="em"),
)
DESCRIPTIONS = {
    DeclareMissing((-9999, 0.5)): "Declare -9999, 0.5 missing",
    RenameMode("em", "emission"): "Rename em to emission",
    ReorderModes(("em", "sample", "ex")): "Order the modes as em, sample, ex",
    AttachLabels("sample", (1, 2.5, 4)): "Label sample with 1, 2.5, 4",
    DeclareOrdered("ex"): "Declare ex ordered",
    FoldMode("em", 4): "Fold em into cycles of 4",
    Crop("ex", "260", "300"): "Crop ex from 260 to 300",
    DropIndices("sample", ("b",)): "Drop sample b",
    SetAside(Band("ex", "em", -10, 10)): "Set aside the band where em − ex is from -10 to 10",
    SetAside(ValueRule(1, 5, outside=True)): "Set aside values below 1 or above 5",
    MarkNotApplicable(Box((Span("ex", "250", "270"),))): "Mark ex 250 to 270 as not applicable",
}


def excluded(observations):
    cells, shape = block_cells([slice(None)] * observations.ndim, observations.shape)
    return observations.is_excluded(cells).reshape(shape)


def test_every_edit_is_described_and_survives_json():
    assert {type(edit) for edit in DESCRIPTIONS} == set(get_args(Edit))
    for edit, description in DESCRIPTIONS.items():
        assert edit.description == description
        assert msgspec.json.decode(msgspec.json.encode(edit), type=Edit) == edit
        edit.apply(SOURCE)
    assert np.array_equal(SOURCE.to_array(), VALUES)


def test_a_missing_code_also_matches_its_single_precision_form():
    observations = Observations.from_array(np.float32([[-999.9, 1e20], [0, -999.8]]))
    left = DeclareMissing((-999.9, 1e20, 1e-60, 1e300)).apply(observations)
    assert left.indices.tolist() == [[1, 0], [1, 1]]


def test_renaming_follows_the_table_layout():
    renamed = RenameMode("em", "emission").apply(SOURCE)
    assert renamed.axes[2].name == renamed.layout.header_mode == "emission"
    assert RenameMode("ex", "excitation").apply(SOURCE).layout.header_mode == "em"


def test_dropping_and_cropping_keep_labels_with_their_values():
    edited = apply_edits(SOURCE, [DropIndices("sample", ("b",)), Crop("em", "280", "260")])
    assert np.array_equal(edited.to_array(), VALUES[[0, 2], :, 1:4])
    assert edited.axes[0].annotations["batch"].tolist() == [1, 2]
    assert edited.describe((1, 0, 0)) == "sample c, ex 250, em 260"


def test_positions_stay_the_names_of_unlabelled_indices():
    drops = [DropIndices("mode 2", ("1",)), DropIndices("mode 2", ("2",))]
    assert np.array_equal(
        apply_edits(Observations.from_array(VALUES), drops).to_array(), VALUES[..., [0, 3, 4, 5]]
    )


def test_one_of_two_indices_with_one_label_can_be_dropped():
    twins = AttachLabels("sample", ("x", "y", "x")).apply(SOURCE)
    assert np.array_equal(DropIndices.of(twins.axes[0], [2]).apply(twins).to_array(), VALUES[:2])


@pytest.mark.parametrize(
    ("labels", "texts", "ordered"),
    [
        (np.float32([250.1, 240, 230]), ["250.1", "240.0", "230.0"], True),
        (np.array([2, 1, 3]), ["2", "1", "3"], False),
        (np.array(["007", "1.10", "NA"]), ["007", "1.10", "NA"], False),
        (
            np.arange("2024-02-28", "2024-03-02", dtype="M8[D]"),
            ["2024-02-28", "2024-02-29", "2024-03-01"],
            True,
        ),
    ],
)
def test_attached_labels_keep_their_type(labels, texts, ordered):
    axis = AttachLabels.of(SOURCE.axes[0], labels).apply(SOURCE).axes[0]
    assert (axis.texts.tolist(), axis.labels.dtype.kind, axis.ordered) == (texts, labels.dtype.kind, ordered)


@pytest.mark.parametrize(
    ("area", "inside"),
    [
        (
            Box.of(SOURCE, {0: [0, 2], 2: [1, 2, 3]}),
            np.isin(VALUES // 24, [0, 2]) & np.isin(VALUES % 6, [1, 2, 3]),
        ),
        (Band("ex", "em", -10, 10), np.abs(EMISSION - EXCITATION[:, None]) <= 10),
        (Band("ex", "em", -5, 5, slope=2), np.outer(EXCITATION == 260, EMISSION == 520)),
        (Band("ex", "em", high=-1), EXCITATION[:, None] > EMISSION),
        (CellList(("em", "ex"), (("520", "250"), ("250", "260"))), np.isin(VALUES % 24, [5, 6])),
        (ValueRule(low=70), VALUES >= 70),
        (ValueRule(2, 60, outside=True), (VALUES < 2) | (VALUES > 60)),
        (ValueRule(high=30, within=Box((Labels("sample", ("b",)),))), (VALUES >= 24) & (VALUES <= 30)),
    ],
)
def test_an_area_becomes_holes_or_not_applicable(area, inside):
    inside = np.broadcast_to(inside, VALUES.shape)
    for edit, void in ((SetAside(area), np.zeros_like(inside)), (MarkNotApplicable(area), inside)):
        edited = edit.apply(SOURCE)
        assert np.array_equal(np.isnan(edited.to_array()), inside)
        assert np.array_equal(excluded(edited), void)


@given(st.permutations(range(3)), st.sets(st.integers(0, 5), max_size=2), st.integers(2, 3))
def test_excluded_regions_move_with_their_cells(order, dropped, period):
    marks = [MarkNotApplicable(Band("ex", "em", 0, 10)), MarkNotApplicable(Box.of(SOURCE, {0: [1], 2: [4]}))]
    moves = [
        DropIndices.of(SOURCE.axes[2], sorted(dropped)),
        ReorderModes(tuple(SOURCE.axes[mode].name for mode in order)),
        FoldMode("em", period),
        Crop("sample", "b", "c"),
    ]
    edited = apply_edits(SOURCE, marks + moves)

    expected = np.delete(apply_edits(SOURCE, marks).to_array(), sorted(dropped), axis=2)[1:]
    padding = [(0, 0), (0, 0), (0, -expected.shape[2] % period)]
    expected = np.pad(expected, padding, constant_values=np.nan).transpose(order).reshape(edited.shape)
    np.testing.assert_array_equal(edited.to_array(), expected)
    assert np.array_equal(excluded(edited), np.isnan(expected))


def test_edits_of_a_huge_shape_touch_only_the_entries():
    observations = Observations([[5, 7, 9], [8, 8, 1], [999_999, 0, 0]], [1, 2, 3], (10**6, 10**5, 10**3))
    edits = [SetAside(Band("mode 0", "mode 1", 0, 0)), Crop("mode 0", "5", "999999")]
    assert apply_edits(observations, edits).indices.tolist() == [[0, 7, 9], [999_994, 0, 0]]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (DropIndices("sample", ("z",)), "\"Drop sample z\" cannot be made. Mode 'sample' has no label 'z'"),
        (DropIndices("sample", ("a", "b", "c")), "every index of sample"),
        (Crop("year", "1", "2"), "no mode 'year'; the modes are sample, ex, em"),
        (RenameMode("ex", "em"), "one name"),
        (ReorderModes(("ex", "em")), "each mode once"),
        (AttachLabels("sample", (1, 2)), "3 indices but 2 labels"),
        (AttachLabels("sample", ("a", "b", "c"), times=True), "ISO 8601"),
        (FoldMode("em", "day"), "cannot be folded by day"),
    ],
)
def test_an_edit_that_does_not_fit_the_data_says_why(edit, message):
    with pytest.raises(InputError, match=message):
        apply_edits(SOURCE, [edit])


@pytest.mark.parametrize(
    "build",
    [
        lambda: DeclareMissing((np.nan,)),
        lambda: ValueRule(),
        lambda: ValueRule(2, 1),
        lambda: Band("ex", "ex", 0, 1),
        lambda: RenameMode("ex", " "),
        lambda: CellList(("ex", "em"), (("250",), ())),
    ],
)
def test_a_meaningless_edit_cannot_be_built(build):
    with pytest.raises(InputError):
        build()
