"""Files that other programs wrote, against readings made with other libraries."""

import json

import numpy as np
import pytest
import xarray as xr

import tcgui
from tcgui.data.edits import apply_edits
from tcgui.errors import AmbiguousInputError
from tests.files.examples import WRITERS, KnownResult, assert_same_axes, source_of


@pytest.fixture
def manifest(public_data):
    entries = json.loads((public_data / "formats" / "manifest.json").read_text())
    assert entries
    return [(public_data / "formats" / entry["file"], entry) for entry in entries]


def test_every_file_reads_as_its_manifest_says(manifest):
    for path, entry in manifest:
        found = tcgui.read(path, entry["variable"] or None)
        assert list(found.shape) == entry["shape"], path
        assert found.size - len(found) == entry["missing"], path
        assert found.values.sum() == pytest.approx(entry["nansum"], rel=1e-9), path
        assert found.values @ (found.keys + 1) == pytest.approx(entry["order_checksum"], rel=1e-9), path
        if "dims" in entry:
            assert [axis.name for axis in found.axes] == entry["dims"], path
            first = {axis.name: axis.labels[0] for axis in found.axes}
            if "decode_times=False" in entry["note"]:
                # The manifest has the stored number of hours.
                first["time"] = (first["time"] - np.datetime64("1996-01-01")) // np.timedelta64(1, "h")
            for name, text in entry["first_labels"].items():
                assert first[name] == np.array(text).astype(np.asarray(first[name]).dtype.char), (path, name)


def test_with_no_variable_named_each_file_opens_the_same_or_asks(manifest):
    for path, entry in manifest:
        try:
            assert list(tcgui.read(path).shape) == entry["shape"], path
        except AmbiguousInputError as question:
            assert entry["variable"] in question.choices.values(), path


def test_every_small_file_survives_every_export(manifest, tmp_path):
    for path, entry in manifest:
        if np.prod(entry["shape"]) > 40_000:
            continue
        original = tcgui.read(path, entry["variable"] or None)
        for suffix in set(WRITERS) - {".npy"}:
            tcgui.write(KnownResult(original), tmp_path / f"out{suffix}", overwrite=True)
            found = tcgui.read(tmp_path / f"out{suffix}")
            assert_same_axes(found, original)
            np.testing.assert_array_equal(found.at(original.indices), original.values)


def test_a_variable_that_was_never_written_is_all_missing(public_data):
    assert len(tcgui.read(public_data / "formats" / "nc3_example_1.nc", "temp")) == 0


def test_a_map_projection_goes_out_with_its_grid(public_data, tmp_path):
    path = public_data / "formats" / "nc4_daymet_lcc.nc"
    tcgui.write(KnownResult(tcgui.read(path)), tmp_path / "out.nc")
    with xr.open_dataset(path) as original, xr.open_dataset(tmp_path / "out.nc") as found:
        projection = found.completed.attrs["grid_mapping"]
        public = {name: value for name, value in original[projection].attrs.items() if name[0] != "_"}
        np.testing.assert_equal(found[projection].attrs, public)
        np.testing.assert_array_equal(found.time, original.time)


def test_a_pls_dataset_is_read_whole_and_offers_its_exclusions(public_data):
    source = source_of(public_data / "formats" / "v5_pls_dataset_object.mat")
    assert source.observations.shape == (27, 121, 24)
    assert [axis.name for axis in source.observations.axes] == ["Sample", "Emission", "Excitation"]
    assert source.observations.axes[1].attributes == {"long_name": "Wavelength/nm"}
    assert apply_edits(source.observations, source.suggestions).shape == (23, 116, 18)


def test_vectors_beside_the_data_are_offered_as_labels(public_data):
    vectors = source_of(public_data / "formats" / "v5_sugar_nan.mat").vectors
    assert (len(vectors["EmAx"]), len(vectors["ExAx"])) == (53, 7)


def test_zeros_are_measurements_until_declared_missing(public_data):
    path = public_data / "data" / "files" / "birmingham.mat"
    whole = tcgui.read(path)
    assert len(whole) == whole.size == 30 * 77 * 18
    assert len(tcgui.read(path, missing=0)) == whole.size - 6191


def test_ratings_open_without_a_dense_array(public_data):
    ratings = tcgui.read(public_data / "data" / "files" / "ratings.tns")
    assert (ratings.shape, len(ratings)) == ((2425, 10816, 29567), 100_000)
