"""Results and files that the tests of array formats share."""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

from tcgui.data.axis import Axis
from tcgui.data.observations import Observations
from tcgui.files.options import ReadOptions
from tcgui.files.reading import reading
from tcgui.progress import finish

SUFFIXES = (".h5", ".nc", ".mat", ".npz", ".npy", ".tns", ".tns.gz")
WRITERS = tuple(suffix for suffix in SUFFIXES if suffix != ".nc")
"""One suffix for each writer."""


@dataclass(frozen=True)
class KnownResult:
    """What writers ask of a result, with no fit: a fill is the sum of its indices and a half."""

    observations: Observations
    method: str = "Known fills."

    def at(self, indices):
        measured = self.observations.at(indices)
        total = indices.sum(axis=1)
        status = np.where(np.isnan(measured), 1 + total % 4, 0).astype(np.uint8)
        values = np.where(status == 0, measured, np.where(status < 3, total + 0.5, np.nan))
        width = np.where(status == 0, 0, 0.25)
        return SimpleNamespace(values=values, lower=values - width, upper=values + width, status=status)

    def whole(self):
        shape = self.observations.shape
        found = self.at(np.indices(shape).reshape(len(shape), -1).T)
        return SimpleNamespace(**{name: values.reshape(shape) for name, values in vars(found).items()})


def holed(shape, seed=0):
    rng = np.random.default_rng(seed)
    return np.where(rng.random(shape) < 0.6, rng.normal(size=shape), np.nan)


def plain_result(shape):
    return KnownResult(Observations.from_array(holed(shape)))


def labelled_observations():
    axes = (
        Axis(
            "station", 3, np.array(["007", "=1+1", "Zürich"]), annotations={"home city": np.array([*"ABA"])}
        ),
        Axis("time", 4, np.datetime64("2024-02-28T06:00") + np.arange(4) * 720, ordered=True),
        Axis("depth", 5, np.array([0.5, 1, 2, 4, 8]), ordered=True, attributes={"units": "m"}),
    )
    attributes = {"units": "µg/m³", "long_name": "ozone", "weights": (1.5, 2.0), "global#title": "A survey"}
    return Observations.from_array(holed((3, 4, 5)), axes=axes, name="O3 level", attributes=attributes)


def source_of(path, **options):
    return finish(reading([path], ReadOptions(**options)))


def assert_same_axes(found, expected):
    for axis, original in zip(found.axes, expected.axes, strict=True):
        assert (axis.name, axis.size, axis.ordered) == (original.name, original.size, original.ordered)
        assert axis.attributes == original.attributes
        np.testing.assert_array_equal(axis.labels, original.labels)
        np.testing.assert_array_equal(axis.texts, original.texts)
        np.testing.assert_equal(axis.annotations, original.annotations)
