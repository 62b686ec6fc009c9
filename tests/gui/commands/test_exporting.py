import numpy as np
import pytest
from PySide6.QtCore import QTimer

from tcgui.data.edits import DeclareMissing
from tests.gui.user import settle


@pytest.fixture
def completed(user, holey_file):
    user.open(holey_file[0])
    user.complete(2)
    return user


def test_the_size_is_stated_first_and_only_the_filled_cells_can_go(completed, holey_file, tmp_path):
    completed.click("Export")
    assert "504 cells" in completed.dialog.volume.text()
    completed.choose("Format", "CSV")
    completed.choose("Cells", "Only the filled")
    with completed.picking(tmp_path / "out.csv"):
        completed.click("Export")
    fillable = np.isnan(np.delete(holey_file[1], 3, axis=0)).sum()
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 1 + fillable


def test_a_suffix_that_is_added_never_replaces_a_file_unasked(completed, tmp_path):
    (tmp_path / "mine.json").write_text("precious")
    QTimer.singleShot(0, lambda: completed.click("No", wait=False))
    with completed.picking(tmp_path / "mine"):
        completed.window.commands["save_recipe"].trigger()
    settle()
    assert (tmp_path / "mine.json").read_text() == "precious"


def test_a_stale_run_says_so_before_it_is_exported(completed):
    completed.document.request_edit(DeclareMissing((float(completed.document.observations.values[0]),)))
    settle()
    completed.click("Export")
    assert "before your latest edits" in completed.reads()
