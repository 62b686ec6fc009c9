import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.processes import linux_only


@pytest.fixture
def desktop(monkeypatch):
    """An X11 desktop with every library, whose window only notes what it was given."""
    opened = []

    def run(paths, self_test):
        opened.append((paths, self_test))
        return 0

    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.delenv("QT_QPA_PLATFORM", raising=False)
    monkeypatch.setattr("tcgui.cli.window._loads", lambda _: True)
    monkeypatch.setattr("tcgui.cli.window._display_answers", lambda: True)
    monkeypatch.setitem(sys.modules, "tcgui.gui.app", SimpleNamespace(run=run))
    return opened


def test_files_go_to_the_window(command, desktop):
    assert command("in.npy").status == 0
    assert command("--self-test").status == 0
    assert desktop == [([Path("in.npy")], False), ([], True)]


def test_a_mistyped_command_opens_no_window(refusal, desktop):
    assert "no file or command named compleet" in refusal("compleet in.npy")


@linux_only
def test_a_missing_display_is_named_with_the_fix(refusal, desktop, monkeypatch):
    monkeypatch.delenv("DISPLAY")
    assert "ssh -X" in refusal("")


@linux_only
def test_a_display_that_does_not_answer_is_named(refusal, desktop, monkeypatch):
    monkeypatch.setattr("tcgui.cli.window._display_answers", lambda: False)
    assert "cannot open the display :0" in refusal("")


@linux_only
def test_missing_libraries_are_named_with_their_packages(refusal, desktop, monkeypatch):
    monkeypatch.setattr(
        "tcgui.cli.window._loads", lambda name: not name.startswith(("libEGL", "libxcb-cursor"))
    )
    assert "`sudo apt install libegl1 libxcb-cursor0`" in refusal("")


def test_qt_that_does_not_load_is_named_with_the_fix(refusal, desktop, monkeypatch):
    monkeypatch.setitem(sys.modules, "tcgui.gui.app", None)
    assert "Reinstall" in refusal("")
