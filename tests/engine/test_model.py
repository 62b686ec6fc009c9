import subprocess
import sys

import numpy as np

from tcgui.engine.model import CPModel


def test_cells_and_weights_are_those_of_the_components(reference):
    factors = reference.factors((30, 30, 30), 4)
    model, tensor = CPModel(tuple(factors)), reference.tensor(factors)
    np.testing.assert_allclose(model.at(np.argwhere(np.ones(model.shape))), tensor.ravel(), atol=1e-13)
    norms = [np.linalg.norm(reference.tensor([f[:, [r]] for f in factors])) for r in range(model.rank)]
    np.testing.assert_allclose(model.weights, norms)


def test_a_model_can_be_shown_without_the_compiler():
    code = "import sys, tcgui.engine.model, tcgui.engine.checks; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
