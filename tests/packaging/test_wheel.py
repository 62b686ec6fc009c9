"""The wheel, unpacked where its user can write neither to it nor to a home folder."""

import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.processes import linux_only

pytestmark = linux_only

ROOT = Path(__file__).parents[2]
PROGRAM = """
import os, sys, tcgui.cli
installed = os.environ["PYTHONPATH"]
assert tcgui.__file__.startswith(installed) and not os.access(installed, os.W_OK)
{preparation}
sys.exit(tcgui.cli.main())
"""
CLOSE_AT_ONCE = """
from tcgui.gui import app
launch = app.launch
def launch_and_close():
    window = launch()
    app.QTimer.singleShot(0, window.close)
    return window
app.launch = launch_and_close
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    wheels, folder = tmp_path_factory.mktemp("wheels"), tmp_path_factory.mktemp("installed")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(wheels), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    paths = [folder, *folder.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    yield folder
    assert set(folder.rglob("*")) == set(paths[1:])
    for path in paths:
        path.chmod(0o755)


@pytest.fixture
def tcgui(start, installed):
    # Permissions bind the administrator only once it gives up the right to ignore them.
    bound = (shutil.which("setpriv"), "--bounding-set=-dac_override") if os.geteuid() == 0 else ()

    def run(*words, preparation="", **variables):
        program = PROGRAM.format(preparation=preparation)
        folders = {"PYTHONPATH": installed, "HOME": installed}
        return start(*bound, sys.executable, "-c", program, *words, **folders, **variables)

    return run


@pytest.fixture
def broken_libraries(tmp_path):
    """The loader finds these empty files before the system's libraries."""
    for name in ("libEGL.so.1", "libxcb-cursor.so.0"):
        (tmp_path / name).touch()
    return {"LD_LIBRARY_PATH": tmp_path}


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def test_it_carries_the_resources(installed):
    assert files_in(installed / "tcgui" / "resources") == files_in(ROOT / "resources")
    assert (installed / "tcgui" / "py.typed").exists()


def test_the_window_does_the_main_job(tcgui):
    ended = tcgui("--self-test", QT_QPA_PLATFORM="offscreen")
    assert ended.stdout.endswith("The self-test passed.\n"), ended.stderr


def test_the_window_opens_and_closes_with_nowhere_to_keep_its_log(tcgui):
    ended = tcgui(preparation=CLOSE_AT_ONCE, QT_QPA_PLATFORM="offscreen")
    assert ended.returncode == 0, ended.stderr
    assert "No log is kept" in ended.stderr and "Traceback" not in ended.stderr


def test_the_commands_need_no_display_and_no_library_of_qt(tcgui, installed, broken_libraries, tmp_path):
    sample = installed / "tcgui" / "resources" / "samples" / "il2.nc"
    ended = tcgui("complete", sample, "--rank", "1", "-o", "out.nc", "--report", "r.html", **broken_libraries)
    assert ended.returncode == 0, ended.stderr
    assert "<html" in (tmp_path / "r.html").read_text("utf-8")
    assert "13 × 4 × 12 × 8" in tcgui("inspect", "out.nc", **broken_libraries).stdout


def refusal(ended):
    assert ended.returncode == 2
    (message,) = ended.stderr.splitlines()
    return message


def test_a_missing_display_is_named_with_the_fix(tcgui):
    assert "ssh -X" in refusal(tcgui())


def test_a_wayland_session_that_has_ended_is_no_display(tcgui, tmp_path):
    assert "ssh -X" in refusal(tcgui(WAYLAND_DISPLAY="wayland-0", XDG_RUNTIME_DIR=tmp_path))


def test_missing_libraries_are_named_with_their_packages(tcgui, broken_libraries):
    # The libraries are checked before the display is tried.
    ended = tcgui(DISPLAY="none", **broken_libraries)
    assert "`sudo apt install libegl1 libxcb-cursor0`" in refusal(ended)
