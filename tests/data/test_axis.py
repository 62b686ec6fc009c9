import numpy as np
import pytest

from tcgui.data.axis import Axis


@pytest.mark.parametrize(
    ("labels", "texts"),
    [
        (None, ["0", "1"]),
        (np.array([250.0, 255.0]), ["250", "255"]),
        (np.array([1, 0.1], np.float32), ["1.0", "0.1"]),
        (np.array(["2024-01", "2024-02"], "M8[M]"), ["2024-01", "2024-02"]),
        (np.array(["2024-01-01", "NaT"], "M8[ns]"), ["2024-01-01", "NaT"]),
        (np.array(["2024-01-01", "2024-01-01T06"], "M8[ns]"), ["2024-01-01 00:00", "2024-01-01 06:00"]),
    ],
)
def test_one_label_is_spelled_as_it_is_among_all(labels, texts):
    axis = Axis("mode", 2, labels)
    assert [axis.label(0), axis.label(1)] == axis.texts.tolist() == texts
