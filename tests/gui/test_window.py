import subprocess
import sys

import numpy as np
import pytest
import xarray as xr
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit

import tcgui
from tcgui.data.edits import RenameMode
from tcgui.gui.panels.tabs import TABS
from tcgui.gui.plots.colours import MISSING
from tcgui.gui.theme import DARK, LIGHT
from tests.gui.user import settle, share_of


def test_open_complete_save_reopen_export(user, holey_file, tmp_path, pixels):
    path, values = holey_file
    user.open(path)
    assert "9 × 8 × 7" in user.reads()
    assert share_of(MISSING, pixels(user.view)) > 0.02, "The empty slice is drawn as missing."

    user.complete(2)
    assert user.view is user.window.tabs.view("Result")
    drawn, selected = pixels(user.view), user.document.selection
    assert len(np.unique(drawn.reshape(-1, 3), axis=0)) > 100

    user.write("Save project", tmp_path / "work.tcgui")
    assert not user.window.isWindowModified()
    user.menu("File", "Close dataset")
    user.open(tmp_path / "work.tcgui")
    assert user.window.status.message.text() == "Opened work.tcgui: holey.h5."
    user.document.select(selected)
    user.tab("Result")
    np.testing.assert_array_equal(pixels(user.view), drawn)

    user.export(tmp_path / "out.h5", "HDF5")
    with xr.open_dataset(tmp_path / "out.h5") as exported:
        completed = exported["completed"].to_numpy()
    seen = np.isfinite(values)
    np.testing.assert_array_equal(completed[seen], values[seen])
    assert np.isnan(completed[3]).all()
    np.testing.assert_allclose(completed, tcgui.complete(values, rank=2).values, rtol=1e-9)


def test_plain_fills_are_one_click_away_and_are_what_is_exported(user, holey_file, tmp_path):
    user.open(holey_file[0])
    user.complete()
    run = user.document.run
    user.click("Plain CP fills")
    user.export(tmp_path / "plain.npy", "NumPy array")
    np.testing.assert_array_equal(np.load(tmp_path / "plain.npy"), run.result.plain().values)
    assert user.document.result.fills.refinement is None


def test_a_finding_leads_to_its_cell_which_explains_itself(user, holey_file):
    user.open(holey_file[0])
    user.complete(2)
    finding = next(each for each in user.window.findings.findings if each.name == "empty-slices")
    user.click(f"Show: {finding.message}")
    assert user.view is user.window.tabs.view("Pattern")
    assert user.document.selection[0] == 3
    assert "undetermined" in user.reads(user.window.cell)


def test_dark_is_remembered_with_the_layout(user, pixels):
    assert share_of(LIGHT.window, pixels(user.window)) > 0.3
    user.menu("View", "Appearance", "Dark")
    assert share_of(DARK.window, pixels(user.window)) > 0.3
    user.menu("View", "Panels", "Selected cell")
    user.window.close()
    again = type(user.window)()
    again.show()
    assert not again.cell.isVisible()
    again.reset_layout()
    assert again.cell.isVisible()
    again.close()
    again.deleteLater()


def test_every_tab_fits_a_small_screen_and_every_control_has_a_name(user, holey_file):
    user.open(holey_file[0])
    user.document.request_edit(RenameMode("mode 0", "a mode with a very long name " * 4))
    settle()
    user.click("More settings")
    user.complete(2)
    for name in TABS:
        user.tab(name)
        assert user.window.size().toTuple() == (1280, 720), name
    panels = (user.window.data, user.window.model, user.window.findings)
    for kind in (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QAbstractItemView):
        for control in (each for panel in panels for each in panel.findChildren(kind)):
            if control.isVisible() and not isinstance(control.parent(), QAbstractSpinBox | QAbstractItemView):
                assert control.accessibleName() and control.toolTip(), control


def test_no_two_commands_share_a_shortcut_or_a_letter_in_a_menu(user):
    keys = [key.toString() for action in user.window.commands.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    for heading in user.window.menuBar().actions():
        texts = [action.text().lower() for action in heading.menu().actions()]
        letters = [text.partition("&")[2][0] for text in texts if "&" in text]
        assert len(letters) == len(set(letters)), texts


@pytest.mark.parametrize(
    ("name", "kind", "suffix"),
    [
        ("RA_DataFrame.csv", "Excel", ".xlsx"),
        ("air_quality_long.csv", "CSV", ".csv"),
        ("birmingham.mat", "MATLAB", ".mat"),
        ("gapminder-unfiltered.tsv", "Parquet", ".parquet"),
    ],
)
def test_a_real_file_goes_from_the_window_to_an_export(user, public_data, tmp_path, name, kind, suffix):
    user.open(public_data / "data" / "files" / name)
    assert user.dialog is None
    user.complete(2)
    user.export(tmp_path / f"out{suffix}", kind)
    source, back = user.document.observations, tcgui.read(tmp_path / f"out{suffix}")
    assert back.shape == source.shape
    np.testing.assert_allclose(back.at(source.indices), source.values, rtol=1e-15)


def test_huge_sparse_ratings_export_chosen_cells_within_their_range(user, public_data, tmp_path):
    user.open(public_data / "data" / "files" / "ratings.tns")
    user.click("More settings")
    for name, text in (("Minimum", "1"), ("Maximum", "5"), ("Starts", "1"), ("Sweep limit", "5")):
        user.type(name, text)
    user.complete(1)
    user.click(user.window.model.export)
    assert "chosen cells" in user.dialog.problem.text()
    assert not user.dialog.ok.isEnabled()

    data = user.document.observations
    cells = np.column_stack([np.roll(data.indices[::5000, mode], mode) for mode in range(3)])
    lines = [[axis.name for axis in data.axes]]
    lines += [[axis.label(at) for axis, at in zip(data.axes, cell, strict=True)] for cell in cells]
    (tmp_path / "cells.csv").write_text("\n".join(map(",".join, lines)))
    user.choose("Format", "CSV")
    user.choose("Cells", "Cells listed")
    with user.picking(tmp_path / "cells.csv", tmp_path / "out.csv"):
        user.click("List")
        user.click("Export")
    written = np.genfromtxt(tmp_path / "out.csv", delimiter=",", names=True, encoding="utf-8-sig")
    assert len(written) == len(cells)
    assert 1 <= np.nanmin(written["lower"]) <= np.nanmax(written["upper"]) <= 5


def test_hangzhou_gives_the_command_lines_numbers(user, public_data, tmp_path):
    values = np.load(public_data / "data" / "tensors" / "hangzhou.npz")["y"].astype(float)
    values[np.random.default_rng(0).random(values.shape) < 0.4] = np.nan
    xr.DataArray(values, name="y").to_netcdf(tmp_path / "metro.h5", engine="h5netcdf")
    user.open(tmp_path / "metro.h5")
    user.complete(3)
    user.export(tmp_path / "window.h5", "HDF5")
    command = ["complete", tmp_path / "metro.h5", "-o", tmp_path / "command.h5", "--rank", "3"]
    subprocess.run([sys.executable, "-m", "tcgui", *command], check=True)
    window, line = (xr.load_dataset(tmp_path / name) for name in ("window.h5", "command.h5"))
    xr.testing.assert_equal(window, line)
    seen = np.isfinite(values)
    np.testing.assert_array_equal(window["completed"].to_numpy()[seen], values[seen])
