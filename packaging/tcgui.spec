"""What goes into the bundle. make_bundle.py draws the icon, then runs this."""

import hashlib
import re
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import copy_metadata
from PyInstaller.utils.hooks.qt import QtLibraryInfo

HERE = Path(CONF["specpath"])
ROOT = HERE.parent
ICON = str(ROOT / "build" / "tcgui.png")
PROJECT_TYPE = "tcgui.project"

# The libraries import these only for features that tcgui does not use.
UNUSED_MODULES = [
    *("dask", "distributed", "IPython", "netCDF4", "openpyxl", "pytest", "setuptools", "tkinter"),
    *("readline", "sqlite3", "PIL._avif", "PIL._imagingcms", "PIL._webp"),
    *(f"pyarrow._{name}" for name in ("azurefs", "flight", "gcsfs", "hdfs", "s3fs")),
    *(f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "Sql")),
]
# Qt plug-ins that bring large libraries with them, or that serve embedded screens.
UNUSED_PLUGINS = re.compile(
    r"qgtk3|qpdf|qtuiotouch|virtualkeyboard|eglfs|evdev|linuxfb|minimalegl|qvnc|vkkhr"
)


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def without_unused_plugins(add_dependencies):
    """Filter the plug-ins before their libraries are traced: afterwards, GTK would be left behind."""

    def filtered(self, hook_file):
        imports, binaries, datas = add_dependencies(self, hook_file)
        binaries = [each for each in binaries if not UNUSED_PLUGINS.search(Path(each[0]).name)]
        return imports, binaries, [each for each in datas if not each[0].endswith(".qm")]

    return filtered


QtLibraryInfo.collect_module = without_unused_plugins(QtLibraryInfo.collect_module)

sources = {module_name(path): path.read_bytes() for path in sorted((ROOT / "tcgui").rglob("*.py"))}
# Numba names its cache after a kernel's source file. With no such file, that depends on the working folder.
kernels = {name: "py" for name, text in sources.items() if b"@kernel(" in text}
# Numba takes a cache to be stale when the executable changes, so that must change with those files too.
digest = hashlib.sha256(b"".join(sources.values())).hexdigest()
options = [(f"X tcgui_sources={digest}", None, "OPTION")]

analysis = Analysis(
    [str(HERE / "launcher.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "resources"), "tcgui/resources"),
        (str(ROOT / "build" / "licences"), "licences"),
        *copy_metadata("tcgui"),
    ],
    # Views, readers and the public names are imported by name, on first use.
    hiddenimports=[*sources, "matplotlib.backends.backend_svg"],
    hookspath=[str(HERE / "hooks")],
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG"]}},
    excludes=UNUSED_MODULES,
    module_collection_mode=kernels,
)
modules = PYZ(analysis.pure)
# A newer system's graphics drivers would fail against the build machine's C++ runtime.
binaries = [each for each in analysis.binaries if each[0] not in ("libstdc++.so.6", "libgcc_s.so.1")]


def executable(name, console):
    icon = None if sys.platform == "linux" else ICON
    return EXE(
        modules, analysis.scripts, options, name=name, console=console, icon=icon, exclude_binaries=True
    )


executables = [executable("tcgui", console=sys.platform != "darwin")]
if sys.platform == "win32":
    # A Windows program either always has a console or never has one.
    executables.append(executable("tcguiw", console=False))
folder = COLLECT(*executables, binaries, analysis.datas, name="tcgui")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="tcgui.app",
        icon=ICON,
        bundle_identifier="tcgui.application",
        version=version("tcgui"),
        info_plist={
            "NSPrincipalClass": "NSApplication",
            "CFBundleDocumentTypes": [
                {"CFBundleTypeRole": "Editor", "LSHandlerRank": "Owner", "LSItemContentTypes": [PROJECT_TYPE]}
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": PROJECT_TYPE,
                    "UTTypeDescription": "tcgui project",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["tcgui"]},
                }
            ],
        },
    )
