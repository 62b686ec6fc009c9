import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public test files, which are not part of the project."""
    if "TCGUI_DATA" not in os.environ:
        pytest.skip("TCGUI_DATA is not set")
    return Path(os.environ["TCGUI_DATA"]).resolve()
