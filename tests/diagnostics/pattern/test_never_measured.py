from dataclasses import replace

import numpy as np
import pytest

import tcgui
from tcgui.data.axis import Axis
from tcgui.diagnostics.pattern.never_measured import never_measured_region
from tcgui.diagnostics.pattern.report import pattern_findings

SHAPE = (6, 30, 40)
MONTH = Axis("time", 6, np.arange("2024-01", "2024-07", dtype="M8[M]"), ordered=True)
GRID = (
    MONTH,
    Axis("latitude", 30, np.linspace(30, 44.5, 30), ordered=True),
    Axis("longitude", 40, np.linspace(-90, -70.5, 40), ordered=True),
)
SEA = np.add.outer(np.arange(30), np.arange(40)) > 50


def over_time(measured):
    return np.broadcast_to(measured, SHAPE).copy()


def test_the_sea_is_found_among_ordinary_holes(observed_where):
    mask = over_time(~SEA)
    mask[2, 5:15, 5:15] = False
    mask[:, [3, 10, 20], [30, 4, 12]] = False
    region = never_measured_region(observed_where(mask, axes=GRID))
    inside = region.contains(np.argwhere(np.ones(SHAPE)), SHAPE).reshape(SHAPE)
    assert np.array_equal(inside, over_time(SEA))


def test_without_real_coordinates_there_is_no_region(observed_where):
    assert never_measured_region(observed_where(over_time(~SEA))) is None


@pytest.mark.parametrize("share", [0.02, 0.2, 0.4, 0.7])
def test_scattered_lost_fibres_are_ordinary_holes(observed_where, share):
    for seed in range(10):
        mask = over_time(np.random.default_rng(seed).random(SHAPE[1:]) > share)
        assert never_measured_region(observed_where(mask, axes=GRID)) is None


def test_lost_lines_and_lost_months_are_ordinary_holes(observed_where):
    mask = np.ones(SHAPE, bool)
    mask[:, 10:14] = False
    mask[1:5, :, 20:30] = False
    assert never_measured_region(observed_where(mask, axes=GRID)) is None


def test_the_sea_of_a_real_grid(public_data):
    land = tcgui.read(public_data / "formats/nc3_bcsd_obs_1999.nc", variable="tas")
    region = never_measured_region(land)
    assert region.cell_count(land.shape) == land.size - len(land) == 7116
    assert pattern_findings(replace(land, excluded=(region,))) == ()


@pytest.mark.parametrize("name", ["gapminder-unfiltered.tsv", "air_quality_long.csv"])
def test_real_tables_have_no_region(public_data, name):
    assert never_measured_region(tcgui.read(public_data / "data/files" / name)) is None
