"""Build the self-contained bundle for this platform, and its archive, in dist/.

uv run --isolated --no-dev --group bundle packaging/make_bundle.py
"""

import platform
import re
import shutil
import subprocess
import sys
from importlib.metadata import distributions, version
from pathlib import Path

import PyInstaller.__main__
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
BUNDLE = DIST / "tcgui"
ICON_PIXELS = 1024
# These ship with their debugging symbols. Stripping everything would corrupt the wheels' patched libraries.
UNSTRIPPED = (
    "hdf5plugin/plugins/*.so",
    "llvmlite/binding/*.so",
    "kiwisolver/*.so",
    "libpython3*",
    "python3*/lib-dynload/*.so",
)


def draw_icon() -> None:
    """PyInstaller makes the Windows and macOS icons from a PNG."""
    image = QImage(ICON_PIXELS, ICON_PIXELS, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icons" / "tcgui.svg")).render(painter)
    BUILD.mkdir(exist_ok=True)
    image.save(str(BUILD / "tcgui.png"))


def gather_licences() -> None:
    """The licence files of tcgui and of the packages that it is built from."""
    folder = BUILD / "licences"
    shutil.rmtree(folder, ignore_errors=True)
    for package in distributions():
        for file in package.files or ():
            if re.search("(?i)licen[cs]e|copying|notice", str(file)) and not file.suffix.startswith(".py"):
                copy = folder / package.name / Path(*file.parts[1:])
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file.locate(), copy)


def strip_symbols() -> None:
    libraries = [path for pattern in UNSTRIPPED for path in (BUNDLE / "_internal").glob(pattern)]
    subprocess.run(["strip", "--strip-unneeded", *libraries], check=True)


def pack() -> str:
    name = DIST / f"tcgui-{version('tcgui')}-{platform.system()}-{platform.machine()}".lower()
    if sys.platform == "darwin":
        # An application is full of symbolic links, which Python's zipfile does not keep.
        subprocess.run(["ditto", "-c", "-k", "--keepParent", DIST / "tcgui.app", f"{name}.zip"], check=True)
        return f"{name}.zip"
    shutil.copytree(HERE / platform.system().lower(), BUNDLE, dirs_exist_ok=True)
    if sys.platform == "win32":
        return shutil.make_archive(str(name), "zip", DIST, BUNDLE.name)
    subprocess.run(["tar", "-czf", f"{name}.tar.gz", "-C", DIST, BUNDLE.name], check=True)
    return f"{name}.tar.gz"


def main() -> None:
    draw_icon()
    gather_licences()
    folders = ["--workpath", str(BUILD), "--distpath", str(DIST)]
    PyInstaller.__main__.run([str(HERE / "tcgui.spec"), "--noconfirm", "--log-level", "WARN", *folders])
    if sys.platform == "linux":
        strip_symbols()
    print(pack())


if __name__ == "__main__":
    main()
