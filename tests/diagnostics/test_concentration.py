import numpy as np
import pytest

import tcgui
from tcgui.diagnostics.concentration import leverage
from tcgui.errors import InputError


def test_coherence_runs_from_one_to_rows_over_rank():
    assert tcgui.coherence(np.full((4, 1), 0.5)) == pytest.approx(1)
    assert tcgui.coherence([1, 0, 0, 0]) == pytest.approx(4)
    assert tcgui.coherence(np.eye(6, 2)) == pytest.approx(3)
    assert tcgui.coherence(np.zeros((4, 2))) == 1


@pytest.mark.parametrize("scale", [1e-150, 1, 1e150])
def test_leverage_belongs_to_the_column_space(scale):
    random = np.random.default_rng(0)
    basis = np.linalg.qr(random.standard_normal((9, 2)))[0]
    assert leverage(scale * basis @ random.standard_normal((2, 5))) == pytest.approx((basis**2).sum(axis=1))


@pytest.mark.parametrize("matrix", [np.ones((2, 2, 2)), np.ones((0, 2)), [[1, np.nan]], [["a"]]])
def test_what_is_no_matrix_is_refused(matrix):
    with pytest.raises(InputError):
        tcgui.coherence(matrix)
