import numpy as np

from tcgui.data.edits import RenameMode
from tests.gui.user import settle


def edit(user, name="site"):
    user.document.request_edit(RenameMode(user.document.observations.axes[0].name, name))
    settle()


def test_unsaved_work_is_marked_and_asked_about(user, holey_file):
    user.open(holey_file[0])
    assert not user.window.isWindowModified()
    edit(user)
    assert user.window.isWindowModified()
    assert user.window.data.datasets.item(0).text().endswith("•")
    user.menu("File", "Quit")
    user.click("Cancel")
    assert user.window.isVisible()


def test_saving_from_the_prompt_writes_the_project_and_then_quits(user, holey_file, tmp_path):
    user.open(holey_file[0])
    edit(user)
    user.menu("File", "Quit")
    with user.picking(tmp_path / "work"):
        user.click("Save")
    assert (tmp_path / "work.tcgui").exists()
    assert not user.window.isVisible()


def test_a_failed_save_keeps_the_window_and_the_work(user, holey_file, tmp_path):
    user.open(holey_file[0])
    edit(user)
    user.menu("File", "Quit")
    with user.picking(tmp_path / "no such folder" / "work.tcgui"):
        user.click("Save")
    assert "no such folder" in user.message
    user.click("OK")
    assert user.window.isVisible()
    assert user.document.modified


def test_closing_one_dataset_never_drops_it_from_the_saved_project(user, holey_file, tmp_path):
    np.save(tmp_path / "other.npy", np.ones((3, 4)))
    user.open(holey_file[0], tmp_path / "other.npy")
    user.write("Save project", tmp_path / "both.tcgui")
    saved = (tmp_path / "both.tcgui").read_bytes()
    user.menu("File", "Close dataset")
    user.write("Save project", tmp_path / "one.tcgui")
    assert (tmp_path / "both.tcgui").read_bytes() == saved
    assert (tmp_path / "one.tcgui").exists()


def test_a_reopened_project_can_still_undo(user, holey_file, tmp_path):
    user.open(holey_file[0])
    edit(user)
    user.write("Save project", tmp_path / "work.tcgui")
    user.menu("File", "Close dataset")
    user.click("work.tcgui")
    assert user.document.observations.axes[0].name == "site"
    user.menu("Edit", "Undo")
    assert user.document.observations.axes[0].name == "mode 0"
