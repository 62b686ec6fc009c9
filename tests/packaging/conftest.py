import os
import subprocess

import pytest


@pytest.fixture
def start(tmp_path):
    """Runs a command in an empty folder, with no display and no Python on the path."""
    unwanted = ("DISPLAY", "WAYLAND_", "PYTHON", "VIRTUAL_ENV", "XDG_", "NUMBA_", "QT_", "MPL")
    plain = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}

    def start(*words, cwd=tmp_path, **variables):
        environment = plain | {"PATH": ""} | {name: str(value) for name, value in variables.items()}
        return subprocess.run(words, cwd=cwd, env=environment, capture_output=True, text=True)

    return start
