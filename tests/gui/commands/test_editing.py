import numpy as np
import pytest

from tcgui.data.edits import DeclareMissing, RenameMode
from tests.gui.user import settle

VALUES = np.arange(1.0, 121).reshape(4, 5, 6)


@pytest.fixture
def opened(user, tmp_path):
    np.save(tmp_path / "counts.npy", VALUES)
    user.open(tmp_path / "counts.npy")
    return user


def declare_missing(user):
    user.type("Values", "7 8")
    return lambda data: len(data) == 118


def set_aside_a_range(user):
    user.find("mode 0 from").setValue(3)
    return lambda data: len(data) == 90 and data.values.max() == 90


def set_aside_a_band(user):
    user.choose("Choose by", "A diagonal band")
    user.type("Lower limit", "0")
    user.type("Upper limit", "0")
    return lambda data: (np.isnan(data.to_array()) == np.eye(5, 6)).all()


def set_aside_by_value(user):
    user.choose("Choose by", "A rule on values")
    user.type("Lower limit", "101")
    return lambda data: data.values.max() == 100


def mark_not_applicable(user):
    user.find("mode 2 to").setValue(0)
    return lambda data: len(data) == 100 and data.is_excluded(np.array([[1, 1, 0]], np.int32)).all()


def rename(user):
    user.type("New name", "<b>x</b>")
    return lambda data: data.axes[0].name == "<b>x</b>"


def attach_labels(user):
    user.find("Labels").setPlainText("007\nNA\n1.10\n=1+1")
    return lambda data: data.axes[0].texts.tolist() == ["007", "NA", "1.10", "=1+1"]


def declare_ordered(user):
    user.click("Order")
    return lambda data: data.axes[0].ordered


def crop(user):
    user.choose("Mode", "mode 1")
    user.spin(user.dialog.first.box, 2)
    return lambda data: np.array_equal(data.to_array(), VALUES[:, 2:])


def drop(user):
    user.click_row(user.dialog.table, 1)
    return lambda data: np.array_equal(data.to_array(), VALUES[[0, 2, 3]])


def fold(user):
    user.spin("Period", 3)
    settle()
    assert user.dialog.preview.map.shape == (2, 3), "The preview shows the new modes."
    return lambda data: np.array_equal(data.to_array(), VALUES.reshape(4, 5, 2, 3))


def reorder(user):
    user.click("Move down")
    return lambda data: np.array_equal(data.to_array(), VALUES.transpose(1, 0, 2))


@pytest.mark.parametrize(
    ("title", "fill_in"),
    [
        ("Declare values missing", declare_missing),
        ("Set cells aside", set_aside_a_range),
        ("Set cells aside", set_aside_a_band),
        ("Set cells aside", set_aside_by_value),
        ("Mark cells as not applicable", mark_not_applicable),
        ("Rename a mode", rename),
        ("Attach labels", attach_labels),
        ("Declare ordered", declare_ordered),
        ("Crop", crop),
        ("Drop indices", drop),
        ("Fold a mode", fold),
        ("Reorder the modes", reorder),
    ],
)
def test_each_edit_is_made_recorded_undone_and_redone(opened, title, fill_in):
    source = opened.document.observations
    opened.drop_down("Prepare", title)
    is_edited = fill_in(opened)
    settle()
    opened.click(opened.dialog.ok)
    assert is_edited(opened.document.observations)
    (edit,) = opened.document.dataset.recipe.edits
    assert edit.description in opened.reads()
    assert "as read" not in opened.reads()
    opened.click("Undo")
    assert opened.document.observations is source
    opened.click("Redo")
    assert is_edited(opened.document.observations)


def test_an_impossible_edit_is_refused_in_its_dialog(opened):
    opened.menu("Edit", "Rename a mode")
    opened.type("New name", "mode 1")
    assert "one name" in opened.dialog.problem.text()
    assert not opened.dialog.ok.isEnabled()


def test_one_edit_can_be_withdrawn_from_among_others(opened):
    for edit in (DeclareMissing((1.0,)), RenameMode("mode 0", "site")):
        opened.document.request_edit(edit)
    settle()
    opened.click("Undo: Declare 1 missing")
    data = opened.document.observations
    assert (len(data), data.axes[0].name) == (120, "site")


def test_an_edit_makes_a_run_stale_until_it_is_undone(opened):
    opened.complete(1)
    opened.document.request_edit(DeclareMissing((1.0,)))
    settle()
    assert "before your latest edits" in opened.reads()
    opened.click("Undo")
    assert "before your latest edits" not in opened.reads()
