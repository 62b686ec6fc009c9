import numpy as np
import pytest

from tcgui.gui.plots.colours import MISSING, NOT_APPLICABLE, OBSERVED, Scale, pixel, ramp


def distance(pixels, colour):
    channels = (
        np.stack([each >> 16 & 255, each >> 8 & 255, each & 255], -1) for each in (pixels, pixel(colour))
    )
    return np.linalg.norm(np.subtract(*channels, dtype=float), axis=-1).min()


@pytest.mark.parametrize("name", ["sequential", "diverging", "share", "sparse"])
def test_missing_lies_outside_every_colour_map(name):
    assert distance(ramp(name), MISSING) > 30
    assert distance(ramp(name), NOT_APPLICABLE) > 30


def test_a_nearly_full_tile_does_not_look_full():
    assert distance(ramp("share"), OBSERVED) > 60


def test_a_scale_clips_and_keeps_holes_apart():
    values, excluded = np.array([-9, 0, 1, np.inf, np.nan, np.nan]), np.arange(6) == 5
    low, high = ramp("sequential")[[0, -1]]
    expected = [low, low, high, high, pixel(MISSING), pixel(NOT_APPLICABLE)]
    assert Scale(0, 1).pixels(values, excluded).tolist() == expected


@pytest.mark.parametrize("values", [[], [np.nan], [0.0], [3.0] * 9, [1e-150, 2e-150], [-1e150, 1e150]])
def test_any_values_have_a_scale(values):
    for scale in (Scale.spanning(np.array(values)), Scale.centred(np.array(values))):
        assert scale.low < scale.high
        assert (scale.pixels(np.array([scale.low, scale.high])) == ramp(scale.ramp)[[0, -1]]).all()


def test_one_spike_does_not_flatten_the_picture():
    assert Scale.spanning(np.append(np.linspace(0, 1, 1000), 1e9)).high <= 1


def test_values_that_span_decades_get_a_logarithmic_scale():
    scale = Scale.spanning(np.logspace(3, 9, 61), "people")
    assert scale.title == "people (log)"
    assert scale.pixels(np.array([1e6]))[0] in ramp("sequential")[127:129]


def test_residuals_are_centred_on_zero():
    scale = Scale.centred(np.array([-1.0, 4.0]))
    assert (scale.low, scale.high, scale.ramp) == (-4, 4, "diverging")
