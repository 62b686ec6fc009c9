import numpy as np
import pytest

from tcgui.data.observations import Observations


@pytest.fixture(scope="session")
def observed_where():
    """Makes observations of unremarkable values from a mask."""

    def make(mask, **details):
        values = np.random.default_rng(0).normal(10, 1, mask.shape)
        return Observations.from_array(np.where(mask, values, np.nan), **details)

    return make


@pytest.fixture
def diagonal_blocks():
    mask = np.zeros((4, 4, 4), bool)
    mask[:2, :2, :2] = mask[2:, 2:, 2:] = True
    return mask
