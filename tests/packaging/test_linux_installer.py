import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tcgui.bundled import RESOURCES
from tcgui.cli import window
from tcgui.workflow.project import PROJECT_SUFFIX
from tests.processes import linux_only

pytestmark = linux_only

PACKAGING = Path(__file__).parents[2] / "packaging"


@pytest.fixture
def bundle(tmp_path):
    folder = shutil.copytree(PACKAGING / "linux", tmp_path / "my $programs 100%" / "tcgui")
    shutil.copytree(RESOURCES / "icons", folder / "_internal/tcgui/resources/icons")
    (folder / "tcgui").touch(0o755)
    return folder


@pytest.fixture
def local(tmp_path):
    return tmp_path / ".local"


@pytest.fixture
def install(start, bundle, local):
    return lambda *words: start(bundle / "install.sh", *words, HOME=local.parent, PATH=os.defpath).returncode


def test_it_adds_a_command_an_entry_and_an_icon_and_removes_them(install, bundle, local):
    assert install() == install() == 0
    entry = local / "share/applications/tcgui.desktop"
    assert f'Exec="{bundle.parents[1]}/my \\\\$programs 100%%/tcgui/tcgui" %F' in entry.read_text()
    assert (local / "bin/tcgui").resolve() == bundle / "tcgui"
    assert (local / "share/icons/hicolor/scalable/apps/tcgui.svg").exists()
    assert install("--remove") == 0
    assert not list(local.rglob("*tcgui*"))


@pytest.mark.skipif(
    not all(map(shutil.which, ("desktop-file-validate", "update-mime-database"))),
    reason="needs desktop-file-utils and shared-mime-info",
)
def test_the_desktop_learns_to_open_projects(install, local):
    install()
    subprocess.run(["desktop-file-validate", local / "share/applications/tcgui.desktop"], check=True)
    kind = "application/x-tcgui-project"
    assert f"{kind}:*{PROJECT_SUFFIX}" in (local / "share/mime/globs2").read_text()
    assert f"{kind}=tcgui.desktop" in (local / "share/applications/mimeinfo.cache").read_text()


def test_the_command_of_another_installation_stays(install, local):
    (local / "bin").mkdir(parents=True)
    (local / "bin/tcgui").write_text("from pip")
    assert install() == install("--remove") == 0
    assert (local / "bin/tcgui").read_text() == "from pip"


def test_the_listed_packages_are_those_that_the_window_asks_for():
    asked = {*window._QT_LIBRARIES.values(), *window._X11_LIBRARIES.values(), "fonts-dejavu-core"}
    assert set((PACKAGING / "debian-packages.txt").read_text().split()) == asked
    manual = (PACKAGING.parent / "README.md").read_text("utf-8")
    assert asked <= set(manual.split())
