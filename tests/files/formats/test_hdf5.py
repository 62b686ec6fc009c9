import h5py
import hdf5plugin
import numpy as np
import pytest

import tcgui
from tcgui.errors import InputError
from tcgui.files.reading import contents
from tests.files.examples import source_of

DATA = np.arange(24.0).reshape(2, 3, 4)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data.h5"


def test_the_tree_lists_every_dataset_with_its_shape_or_problem(path):
    with h5py.File(path, "w") as file:
        file["run/1/counts"], file["run/names"], file["phase"] = DATA, ["a", "b"], DATA * 1j
        file["run/loop"], file["lost"] = file["run"], h5py.SoftLink("/nowhere")
        file["alias"], file["circle"] = h5py.SoftLink("/run/1/counts"), h5py.SoftLink("/circle")
    nodes = {node.path: node for node in contents(path)}
    assert set(nodes) == {"run/1/counts", "run/names", "phase", "lost", "alias", "circle"}
    assert (nodes["run/1/counts"].shape, nodes["run/1/counts"].problem) == ((2, 3, 4), "")
    assert "complex" in nodes["phase"].problem
    assert "leads nowhere" in nodes["lost"].problem
    assert "leads nowhere" in nodes["circle"].problem
    for name in (None, "counts", "/run/1/counts", "alias"):
        np.testing.assert_array_equal(tcgui.read(path, name).to_array(), DATA)


def test_dimension_scales_become_labels(path):
    with h5py.File(path, "w") as file:
        file["data"], file["axes/site"], file["nm"] = DATA, ["NA", "Köln"], [250, 255, 265, 290]
        for mode, name in ((0, "axes/site"), (2, "nm")):
            file[name].make_scale()
            file["data"].dims[mode].attach_scale(file[name])
        file["data"].dims[1].label = "dose"
    site, dose, nm = tcgui.read(path).axes
    assert (site.name, site.labels.tolist(), site.ordered) == ("site", ["NA", "Köln"], False)
    assert (dose.name, dose.labels) == ("dose", None)
    assert (nm.labels.tolist(), nm.ordered) == ([250, 255, 265, 290], True)


def test_a_dataset_copied_away_from_its_scales_still_opens(path):
    with h5py.File(path.with_name("whole.h5"), "w") as whole, h5py.File(path, "w") as file:
        whole["data"], whole["x"] = DATA, [1, 2]
        whole["data"].dims[0].attach_scale(whole["x"])
        whole.copy("data", file)
    source = source_of(path)
    assert (len(source.observations), source.notes) == (24, ("The labels of mode 0 are not in the file.",))


@pytest.mark.parametrize("attribute", ["_FillValue", "missing_value", "fill_value", "nodata"])
def test_a_fill_value_attribute_marks_holes_in_the_precision_of_the_data(path, attribute):
    with h5py.File(path, "w") as file:
        file["data"] = np.array([[0, 1e20], [2, np.nan]], ">f4")
        file["data"].attrs[attribute] = 1e20
    assert tcgui.read(path).values.tolist() == [0, 2]


@pytest.mark.parametrize(("fill", "count"), [(None, 12), (-1, 12), (0, 24)])
def test_cells_never_written_are_missing_unless_the_writer_meant_zero(path, fill, count):
    with h5py.File(path, "w") as file:
        file.create_dataset("data", DATA.shape, "f8", chunks=(1, 3, 4), fillvalue=fill)[0] = DATA[0]
    assert len(source_of(path).observations) == count


@pytest.mark.parametrize(
    "compression",
    [{"compression": "gzip", "shuffle": True}, {"compression": "lzf"}, hdf5plugin.Zstd(), hdf5plugin.Blosc()],
    ids=["gzip", "lzf", "zstd", "blosc"],
)
def test_common_filters_are_read(path, compression):
    values = np.resize(DATA, (21, 30, 40))
    with h5py.File(path, "w") as file:
        file.create_dataset("data", data=values, chunks=(4, 7, 40), **compression)
    np.testing.assert_array_equal(tcgui.read(path).to_array(), values)


def test_a_missing_filter_is_named(path):
    with h5py.File(path, "w") as file:
        file.create_dataset("data", (2, 3, 4), "f8", compression=300, allow_unknown_filter=True)
        file["lesser"] = DATA[0]
    with pytest.raises(InputError, match="filter 300, which is not installed"):
        tcgui.read(path)


def link(file, other):
    file["data"] = h5py.ExternalLink(other, "/secret")


def soft_link_through_a_link(file, other):
    file["outside"], file["data"] = h5py.ExternalLink(other, "/"), h5py.SoftLink("/outside/secret")


def storage(file, other):
    file.create_dataset("data", DATA.shape, "f8", external=[(other, 0, DATA.nbytes)])


def virtual(file, other):
    layout = h5py.VirtualLayout(DATA.shape, "f8")
    layout[...] = h5py.VirtualSource(other, "secret", DATA.shape)
    file.create_virtual_dataset("data", layout)


@pytest.mark.parametrize("header", [b"", b"MATLAB 7.3 MAT-file"], ids=["HDF5", "MATLAB"])
@pytest.mark.parametrize("reach", [link, soft_link_through_a_link, storage, virtual])
def test_no_other_file_is_read(path, reach, header):
    with h5py.File(other := path.with_name("other.h5"), "w") as file:
        file["secret"] = DATA
    with h5py.File(path, "w", userblock_size=512) as file:
        reach(file, str(other))
    with path.open("r+b") as file:
        file.write(header)
    for name in (None, "data"):
        with pytest.raises(InputError, match="reads only the file that you open"):
            tcgui.read(path, name)


def test_labels_and_masks_do_not_come_from_another_file(path):
    (other := path.with_name("other")).write_bytes(DATA.tobytes())
    with h5py.File(path, "w") as file:
        file["values"] = DATA
        storage(file, str(other))
        scale = file.create_dataset("x", (2,), "f8", external=[(str(other), 0, 16)])
        file["values"].dims[0].attach_scale(scale)
    source = source_of(path, variable="values")
    assert (source.observations.axes[0].labels, source.vectors) == (None, {})
    with pytest.raises(InputError, match="stored in another file"):
        tcgui.read(path, "values", mask="data")
