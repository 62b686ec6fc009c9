import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import tcgui
from tcgui.data.axis import Axis
from tcgui.data.observations import Observations
from tcgui.data.planted import PlantedSpec, plant
from tcgui.data.region import IndexSet, Region
from tcgui.diagnostics.findings.finding import Severity, View
from tcgui.diagnostics.pattern.report import inspecting, pattern_findings, thin_slices
from tcgui.progress import finish

AXES = (
    Axis("station", 12, np.array([f"S{number}" for number in range(12)])),
    Axis("day", 20, np.arange("2024-03-01", "2024-03-21", dtype="M8[D]"), ordered=True),
    Axis("hour", 24, np.arange(24), ordered=True),
)


@pytest.fixture
def mask():
    return np.random.default_rng(0).random((12, 20, 24)) < 0.8


def only(findings, name):
    (finding,) = (finding for finding in findings if finding.name == name)
    return finding


@pytest.mark.parametrize("shape", [(30, 40), (10, 10, 10), (200, 6, 11), (6, 7, 8, 9), (4,) * 6])
@pytest.mark.parametrize("missing", [0, 0.1, 0.5])
def test_well_sampled_data_raise_no_warning(shape, missing):
    for seed in range(5):
        findings = pattern_findings(plant(PlantedSpec(shape=shape, missing=missing, seed=seed)).observations)
        assert [finding for finding in findings if finding.severity is Severity.WARNING] == []


def test_empty_slices_are_named_and_counted(observed_where, mask):
    mask[:, [3, 7]] = False
    finding = only(pattern_findings(observed_where(mask, axes=AXES)), "empty-slices")
    assert "day 2024-03-04 and 2024-03-08" in finding.message
    assert "576 cells" in finding.message
    assert finding.severity is Severity.WARNING
    assert (finding.place.view, finding.place.cell) == (View.PATTERN, (None, 3, None))
    assert 1 in finding.place.modes


def test_a_thin_slice_is_named(observed_where, mask):
    mask[5] = False
    mask[5, 0, :3] = True
    finding = only(pattern_findings(observed_where(mask, axes=AXES)), "thin-slices")
    assert "Only 3 observations for station S5" in finding.message
    assert finding.place.cell == (5, None, None)


def test_a_lost_fibre_is_named(observed_where, mask):
    mask[2, 4] = False
    finding = only(pattern_findings(observed_where(mask, axes=AXES)), "unobserved-fibres")
    assert "1 fibre along hour was never observed (station S2, day 2024-03-05)" in finding.message
    assert (finding.place.modes, finding.place.cell) == ((0, 1), (2, 4, None))


def test_a_lost_pair_is_not_reported_again_as_fibres(observed_where):
    mask = np.ones((4, 5, 6, 7), bool)
    mask[1, 2] = False
    findings = pattern_findings(observed_where(mask))
    assert [finding.name for finding in findings] == ["unobserved-pairs"]
    assert "42 cells" in findings[0].message
    assert findings[0].place.cell == (1, 2, None, None)


def test_disconnected_blocks_are_numbered(observed_where, diagonal_blocks):
    report = finish(inspecting(observed_where(diagonal_blocks)))
    assert "2 disconnected blocks" in only(report.findings, "disconnected-blocks").message
    assert [numbers.tolist() for numbers in report.blocks.numbers] == [[0, 0, 1, 1]] * 3
    diagonal_blocks[0, 2, 2] = True
    assert len(finish(inspecting(observed_where(diagonal_blocks))).blocks) == 1


def test_the_supported_rank_counts_parameters(observed_where):
    chain = finish(inspecting(observed_where(np.eye(9, dtype=bool) | np.eye(9, k=1, dtype=bool))))
    assert chain.supported_rank == 1
    assert "rank 1 at most" in only(chain.findings, "supported-rank").message
    assert finish(inspecting(observed_where(np.ones((9, 5), bool)))).supported_rank == 5
    assert finish(inspecting(observed_where(np.ones((10, 10, 10), bool)))).supported_rank == 1000 // 28


def test_excluded_cells_are_not_holes(observed_where):
    lost = Region((IndexSet((0,), np.array([[3]])),))
    report = finish(inspecting(replace(observed_where(np.ones((12, 20, 24), bool)), excluded=(lost,))))
    assert (report.excluded, report.missing, report.share_observed, report.findings) == (480, 0, 1, ())
    assert np.isnan(report.coverage[0][3])
    assert (report.coverage[1] == 1).all()


def test_no_observations_and_one_cell():
    assert [f.name for f in pattern_findings(Observations.from_array(np.full((2, 3), np.nan)))] == [
        "no-observations"
    ]
    assert pattern_findings(Observations.from_array(np.ones((1, 1)))) == ()


@pytest.mark.parametrize("shape", [(100_000, 100_000, 2), (10**5,) * 5])
def test_a_huge_shape_is_inspected_from_its_entries(shape):
    cells = np.random.default_rng(0).integers(shape, size=(1000, len(shape)))
    report = finish(inspecting(Observations(cells, np.arange(1000.0), shape)))
    assert report.observed + report.missing == np.prod(shape, dtype=object)
    assert {"empty-slices", "supported-rank"} <= {finding.name for finding in report.findings}


def test_inspecting_does_not_load_the_compiler():
    code = "import sys, tcgui.diagnostics.pattern.report; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_the_pollutant_that_a_station_never_measured_is_named(public_data):
    findings = pattern_findings(tcgui.read(public_data / "data/files/air_quality_long.csv"))
    warnings = [finding for finding in findings if finding.severity is Severity.WARNING]
    assert "location FR04014, parameter pm25" in only(warnings, "unobserved-fibres").message
    assert "36 more" in only(warnings, "empty-slices").message


def test_a_complete_table_has_no_findings(public_data):
    assert pattern_findings(tcgui.read(public_data / "data/files/RA_DataFrame.csv")) == ()


def test_a_slice_with_few_observations_is_thin_and_an_empty_one_is_not():
    values = np.ones((5, 6, 7))
    values[1], values[3, 1:] = np.nan, np.nan
    flags = thin_slices(Observations.from_array(values))
    assert [np.flatnonzero(of_mode).tolist() for of_mode in flags] == [[3], [], []]
