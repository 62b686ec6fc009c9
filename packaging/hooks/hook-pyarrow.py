"""Replaces the usual hook, which takes all of Arrow: its headers, cloud clients and Flight too."""

from PyInstaller.compat import is_win
from PyInstaller.utils.hooks import collect_delvewheel_libs_directory

# Compiled modules import these, where the analysis cannot see it.
hiddenimports = [
    f"pyarrow.{name}"
    for name in ("acero", "compute", "pandas_compat", "vendored.docscrape", "vendored.version")
]
if is_win:
    datas, binaries = collect_delvewheel_libs_directory("pyarrow")
