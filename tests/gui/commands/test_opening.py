import h5py
import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from tcgui.workflow.samples import SAMPLES
from tests.gui.user import LEFT, settle


@pytest.mark.parametrize(("sample", "shape"), [(SAMPLES[0], (13, 4, 12, 8)), (SAMPLES[1], (438, 6, 11))])
def test_a_sample_opens_from_the_start_screen_with_its_credit(user, sample, shape):
    user.click(sample.title)
    assert user.document.observations.shape == shape
    assert sample.credit in user.reads()


def test_a_planted_tensor_is_compared_with_its_truth(user):
    user.click("Planted tensor")
    user.type("Shape", "9 by 9")
    user.click("Generate")
    assert "whole numbers" in user.dialog.problem.text()
    user.type("Shape", "12 x 10 x 8")
    user.click("Generate")
    user.complete(3)
    assert user.find("True rank").text() == "3"
    assert float(user.find("Factor match").text()) > 0.95


def test_a_dropped_file_opens_and_becomes_recent(user, holey_file):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(holey_file[0])])
    how = Qt.DropAction.CopyAction, content, LEFT, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(400, 300), *how))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(400, 300), *how))
    settle()
    user.menu("File", "Close dataset")
    user.menu("File", "Recent files", str(holey_file[0]))
    assert user.document.observations.shape == (9, 8, 7)


def test_a_damaged_file_gets_one_message_and_leaves_open_work(user, holey_file, tmp_path):
    user.open(holey_file[0])
    (tmp_path / "cut.h5").write_bytes(holey_file[0].read_bytes()[:900])
    user.open(tmp_path / "cut.h5")
    assert "cut.h5" in user.message
    assert not user.dialog.detailedText()
    user.click("OK")
    assert [each.dataset.name for each in user.document.opened] == ["holey.h5"]


def test_several_tensors_are_offered_as_a_tree_with_their_masks(user, tmp_path):
    values, flags = np.arange(24.0).reshape(2, 3, 4), np.ones((2, 3, 4), np.uint8)
    flags[0, 0, 1] = 0
    with h5py.File(tmp_path / "many.h5", "w") as file:
        file["a/first"], file["b/second"], file["b/good"] = -values, values, flags
    user.open(tmp_path / "many.h5")
    tree = user.dialog.tree
    (item,) = tree.findItems("second", Qt.MatchFlag.MatchRecursive)
    assert item.text(1) == "2 × 3 × 4"
    user.click(tree.viewport(), tree.visualItemRect(item).center())
    user.choose("Mask", "b/good")
    user.choose("Its ones mark", "the measured cells")
    user.type("Missing values", "23")
    user.click("Open")
    assert user.document.observations.values.tolist() == [0, *range(2, 23)]


def test_a_recipe_repeats_the_edits_and_settings_on_new_data(user, holey_file, tmp_path):
    user.open(holey_file[0])
    user.menu("Edit", "Rename a mode")
    user.type("New name", "site")
    user.click("Rename")
    user.click("Manual")
    user.spin("Rank", 2)
    user.write("Save recipe", tmp_path / "recipe.json")
    np.save(tmp_path / "next.npy", holey_file[1][:5])
    with user.picking(tmp_path / "next.npy") as _, pytest.MonkeyPatch.context() as patch:
        patch.setattr("tcgui.gui.files.ask_open_path", lambda *_: tmp_path / "recipe.json")
        user.menu("File", "Open with a recipe")
    assert (user.document.observations.axes[0].name, user.document.observations.shape[0]) == ("site", 5)
    assert user.window.form.settings().rank == 2


def test_a_cell_given_twice_in_a_tns_file_is_asked_about(user, tmp_path):
    (tmp_path / "twice.tns").write_text("1 1 1 2\n2 2 2 5\n1 1 1 4\n")
    user.open(tmp_path / "twice.tns")
    user.click(next(each for each in user.dialog.buttons() if "mean" in each.text().lower()))
    assert user.document.observations.values.tolist() == [3, 5]


def test_the_sea_is_left_out_by_an_announced_edit_that_can_be_undone(user, public_data):
    user.open(public_data / "formats" / "nc3_bcsd_obs_1999.nc")
    user.click("Open")
    assert "Done on opening" in user.reads()
    assert (user.document.report.excluded, user.document.report.missing) == (7116, 0)
    user.click("Undo")
    assert (user.document.report.excluded, user.document.report.missing) == (0, 7116)
