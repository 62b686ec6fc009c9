"""The program that the bundle starts."""

import os
import sys
from pathlib import Path

from tcgui.cli import main

# Compiled kernels go to the user's cache folder. Beside their source, they would break a macOS signature.
os.environ.setdefault("NUMBA_CACHE_LOCATOR_CLASSES", "UserProvidedCacheLocator,UserWideCacheLocator")
if sys.platform == "win32" and (local := os.environ.get("LOCALAPPDATA")):
    # A cache holds for one executable, so Windows's two would keep replacing each other's.
    os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(local, "tcgui", "cache", Path(sys.executable).stem)))
# PyInstaller gives Matplotlib a new folder on each start, so that every report would wait for a font search.
os.environ.pop("MPLCONFIGDIR", None)

sys.exit(main())
