"""The whole program, in a process of its own."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

PRELUDE = """
import os, sys, traceback
from PySide6.QtCore import QTimer
from tcgui.data.edits import RenameMode
from tcgui.gui import app
from tests.gui.user import User, settle

launch = app.launch
app._warm_up = lambda window: None

def act(window):
    try:
        settle()
        script(User(window))
    except BaseException:
        traceback.print_exc()
        os._exit(1)

def launch_with_a_user():
    window = launch()
    QTimer.singleShot(50, lambda: act(window))
    return window

app.launch = launch_with_a_user
"""


@pytest.fixture
def environment(tmp_path):
    if sys.platform != "linux":
        pytest.skip("Only on Linux can the program's own folders be moved.")
    return os.environ | {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}


@pytest.fixture
def run(environment):
    """Runs the program on `paths` with `script` as its user, and returns what that prints."""

    def run(script, *paths):
        body = textwrap.indent(textwrap.dedent(script), "    ")
        code = f"{PRELUDE}\ndef script(user):\n{body}\napp.run(sys.argv[1:])"
        command, root = [sys.executable, "-u", "-c", code, *paths], Path(__file__).parents[2]
        return subprocess.run(
            command, env=environment, cwd=root, stdout=subprocess.PIPE, text=True, timeout=30
        ).stdout

    return run


def test_the_window_opens_without_the_heavy_libraries_and_survives_a_fault(run, tmp_path):
    printed = run("""
        print({"numba", "pandas", "xarray", "pyqtgraph"} & set(sys.modules))
        user.window.jobs.start("Dividing", lambda: 1 / 0, print)
        settle()
        user.click("Copy details")
        print("Traceback" in app.QApplication.clipboard().text())
        QTimer.singleShot(0, lambda: {}["in a view"])
        settle()
        print(user.message)
        user.click("OK")
        user.menu("File", "Quit")
    """)
    assert printed.splitlines() == ["{'pyqtgraph'}", "True", "KeyError: 'in a view'"]
    log = (tmp_path / "tcgui" / "tcgui" / "tcgui.log").read_text()
    assert "ZeroDivisionError" in log and "in a view" in log


@pytest.mark.parametrize(
    "method",
    [
        "views.numbers:NumbersView.__init__",
        "views.numbers:NumbersView.redraw",
        "views.numbers.model:NumbersModel.cell",
        "views.numbers.model:NumbersModel.fetch",
        "plots.frame:Frame.arrange",
        "plots.frame:Frame.paint",
        "maps.heatmap:Heatmap.paint_under",
        "maps.mask:MaskMap.text_at",
    ],
)
def test_a_view_that_fails_is_reported_and_the_work_goes_on(run, holey_file, tmp_path, method):
    script = f"""
        from pkgutil import resolve_name
        from unittest.mock import patch
        from PySide6.QtTest import QTest

        owner, _, name = "tcgui.gui.{method}".rpartition(".")
        with patch.object(resolve_name(owner), name, lambda *_: 1 / 0):
            for tab in ("Numbers", "Pattern"):
                user.window.commands[tab].trigger()
                user.window.resize(user.window.size() * 1.1)
                settle()
            if user.dialog is None:
                QTest.mouseMove(user.view.map.viewport())
                settle()
        print(user.message, "Traceback" in user.dialog.detailedText())
        user.click("OK")
        user.document.request_edit(RenameMode("mode 0", "site"))
        user.window.commands["Numbers"].trigger()
        settle()
        print(user.view.chooser.rows.currentText(), user.message)
        os._exit(0)
    """
    assert run(script, holey_file[0]) == "ZeroDivisionError: division by zero True\nsite None\n"
    assert "ZeroDivisionError" in (tmp_path / "tcgui" / "tcgui" / "tcgui.log").read_text()


def test_unsaved_work_is_offered_back_after_a_crash_and_only_then(run, holey_file, tmp_path):
    crash = """
        user.window.findChild(app.Recovery).timer.setInterval(0)
        user.document.request_edit(RenameMode("mode 0", "site"))
        settle()
        os.kill(os.getpid(), 9)
    """
    recover = """
        assert "as it was on" in user.message
        user.click("Recover")
        print(user.document.observations.axes[0].name, user.document.modified)
        user.menu("File", "Quit")
        user.click([each for each in user.dialog.buttons() if "Discard" in each.text()][0])
    """
    run(crash, holey_file[0])
    assert run(recover) == "site True\n"
    assert not list(tmp_path.rglob("*.tcgui"))


def test_a_file_sent_by_the_system_opens(run, holey_file):
    printed = run(f"""
        app.QApplication.sendEvent(app.QApplication.instance(), app.QFileOpenEvent({str(holey_file[0])!r}))
        settle()
        print(user.document.dataset.name)
        user.window.close()
    """)
    assert printed == "holey.h5\n"


def test_the_self_test_does_the_main_job(environment):
    command = [sys.executable, "-m", "tcgui", "--self-test"]
    ended = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True)
    assert [line.split()[0] for line in ended.stdout.splitlines()] == [
        "Opened",
        "Completed",
        "Drew",
        "Exported",
        "The",
    ]
