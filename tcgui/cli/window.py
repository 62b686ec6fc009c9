"""Opening the window, or saying what this machine lacks for it."""

from __future__ import annotations

import ctypes
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from tcgui.errors import InputError

# The Debian and Ubuntu package of each library that Qt loads.
_QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
}
_X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
}
_WITHOUT_WINDOW = "`tcgui complete` and `tcgui inspect` work without it."


def open_window(paths: Sequence[Path], self_test: bool) -> int:
    for path in paths:
        if not path.exists():
            raise InputError(f"There is no file or command named {path}. See `tcgui --help`.")
    if sys.platform == "linux":
        _require_desktop()
    try:
        from tcgui.gui.app import run
    except ImportError as error:
        fix = "Reinstall tcgui to get PySide6-Essentials and pyqtgraph."
        raise InputError(f"The window cannot load Qt ({error}). {fix} {_WITHOUT_WINDOW}") from error
    return run(paths, self_test=self_test)


def _require_desktop() -> None:
    """Qt aborts the process when it cannot reach a display, so find out first."""
    usual = "wayland" if _wayland_runs() else "xcb"
    uses_x11 = re.split("[;:]", os.environ.get("QT_QPA_PLATFORM") or usual)[0] == "xcb"
    fix = "Run it on a desktop, or connect with `ssh -X`."
    if uses_x11 and not os.environ.get("DISPLAY"):
        raise InputError(f"The window needs a display, and there is none. {fix} {_WITHOUT_WINDOW}")
    libraries = _QT_LIBRARIES | (_X11_LIBRARIES if uses_x11 else {})
    if absent := [library for library in libraries if not _loads(library)]:
        raise InputError(
            f"The window needs {', '.join(absent)}. On Debian or Ubuntu, run "
            f"`sudo apt install {' '.join(libraries[library] for library in absent)}`. {_WITHOUT_WINDOW}"
        )
    if uses_x11 and not _display_answers():
        raise InputError(
            f"The window cannot open the display {os.environ['DISPLAY']}. {fix} {_WITHOUT_WINDOW}"
        )


def _wayland_runs() -> bool:
    """A terminal multiplexer keeps the variable of a session that has ended."""
    socket = os.environ.get("WAYLAND_DISPLAY")
    return bool(socket and os.access(Path(os.environ.get("XDG_RUNTIME_DIR", ""), socket), os.W_OK))


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _display_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open: a server may reset when its last client leaves.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
