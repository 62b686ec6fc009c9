import os

import numpy as np
import pytest

import tcgui
from tcgui.errors import InputError
from tests.files.examples import holed

DATA = holed((2, 3, 4))


@pytest.mark.parametrize(
    "stored", [DATA, np.asfortranarray(DATA), DATA.astype(">f2"), DATA > 0], ids=range(4)
)
def test_any_order_and_type(tmp_path, stored):
    np.save(tmp_path / "data.npy", stored)
    np.savez_compressed(tmp_path / "data.npz", y=stored)
    for path in tmp_path.iterdir():
        np.testing.assert_array_equal(tcgui.read(path).to_array(), stored)


class Trap:
    def __init__(self, folder):
        self.folder = folder

    def __reduce__(self):
        return os.mkdir, (self.folder,)


def test_nothing_is_unpickled(tmp_path):
    trap = np.full((2, 2), Trap(str(tmp_path / "sprung")))
    np.save(tmp_path / "data.npy", trap)
    np.savez(tmp_path / "data.npz", y=DATA, trap=trap, names=trap[0], tcgui=trap[0])
    for name, variable in (("data.npy", None), ("data.npz", "trap")):
        with pytest.raises(InputError, match="pickled"):
            tcgui.read(tmp_path / name, variable)
    assert tcgui.read(tmp_path / "data.npz").shape == DATA.shape
    assert not (tmp_path / "sprung").exists()
