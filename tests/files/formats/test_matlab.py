from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io
from scipy import sparse
from scipy.io.matlab import MatlabObject

import tcgui
from tcgui.errors import InputError
from tcgui.files.formats import matlab5
from tcgui.files.reading import contents
from tests.files.examples import holed, source_of

DATA = holed((2, 3, 4))


def save_73(path, variables):
    """As MATLAB lays out version 7.3. A dict is a structure, or an object if it has a 'class'."""

    def put(group, name, value):
        if isinstance(value, dict):
            stored, kind = group.create_group(name), value.get("class", "struct")
            for field in value.keys() - {"class"}:
                put(stored, field, value[field])
        elif isinstance(value, str):
            stored, kind = group.create_dataset(name, data=np.array([[ord(c)] for c in value], "u2")), "char"
        elif isinstance(value, list):
            store = group.file.require_group("#refs#")
            cells = [[put(store, f"{name}{n}", item).ref for n, item in enumerate(value)]]
            stored, kind = group.create_dataset(name, data=cells, dtype=h5py.ref_dtype), "cell"
        elif sparse.issparse(value):
            stored, kind = group.create_group(name), "double"
            stored.update(jc=value.indptr.astype("u8"), ir=value.indices.astype("u8"), data=value.data)
            stored.attrs["MATLAB_sparse"] = value.shape[0]
        else:
            stored, kind = group.create_dataset(name, data=np.atleast_2d(value).T), "double"
        stored.attrs["MATLAB_class"] = np.bytes_(kind)
        return stored

    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in variables.items():
            put(file, name, value)
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")


def for_scipy(value):
    if isinstance(value, dict) and "class" in value:
        fields = [name for name in value if name != "class"]
        record = np.empty((1, 1), [(name, object) for name in fields])
        record[0, 0] = tuple(value[name] for name in fields)
        return MatlabObject(record, value["class"])
    return np.array(value, object) if isinstance(value, list) else value


@pytest.fixture(params=["5", "7", "7.3"])
def save(request, tmp_path):
    def saved(**variables):
        path = tmp_path / "data.mat"
        if request.param == "7.3":
            save_73(path, variables)
        else:
            converted = {name: for_scipy(value) for name, value in variables.items()}
            scipy.io.savemat(path, converted, do_compression=request.param == "7")
        return path

    return saved


@pytest.mark.parametrize("shape", [(2, 3, 4), (3, 1, 4, 2), (60, 70, 30)])
def test_every_version_gives_the_same_tensor(save, shape):
    np.testing.assert_array_equal(tcgui.read(save(X=holed(shape))).to_array(), holed(shape), strict=True)


def test_structures_are_groups_and_vectors_are_offered(save):
    source = source_of(save(study={"X": DATA, "note": "text"}, nm=np.arange(4.0), who=["Zoë", "B "]))
    np.testing.assert_array_equal(source.observations.to_array(), DATA)
    assert {name: found.tolist() for name, found in source.vectors.items()} == {
        "nm": [0, 1, 2, 3],
        "who": ["Zoë", "B "],
    }


def test_a_toolbox_tensor_keeps_trailing_modes_of_length_one(save):
    path = save(X={"class": "tensor", "data": DATA, "size": np.array([2.0, 3, 4, 1])})
    np.testing.assert_array_equal(tcgui.read(path).to_array(), DATA[..., None], strict=True)


def test_what_a_sparse_array_does_not_list_is_missing(save):
    listed = {
        "subs": np.array([[2.0, 1, 9], [1, 1, 1]]),
        "vals": np.array([[5.0], [6]]),
        "size": np.array([9.0] * 3),
    }
    path = save(T={"class": "sptensor", **listed}, S=sparse.csc_array([[0, 2.0, 0], [3, 0, 0]]))
    tensor, matrix = tcgui.read(path, "T"), tcgui.read(path, "S")
    assert (tensor.shape, tensor.indices.tolist(), tensor.values.tolist()) == (
        (9,) * 3,
        [[0, 0, 0], [1, 0, 8]],
        [6, 5],
    )
    np.testing.assert_array_equal(matrix.to_array(), [[np.nan, 2, np.nan], [3, np.nan, np.nan]])


def test_complex_numbers_are_refused(save):
    path = save(X=np.ones((2, 2)) * 1j)
    assert "complex" in contents(path)[0].problem
    with pytest.raises(InputError, match="complex numbers"):
        tcgui.read(path)


def assert_same_as_scipy(variables, path, value):
    if sparse.issparse(value):
        found, entries = variables[path], value.tocoo()
        np.testing.assert_array_equal(found.cells(), np.column_stack(entries.coords))
        np.testing.assert_array_equal(found.load().real, entries.data.real)
    elif value.dtype.kind == "U":
        assert "".join(variables[path].load()).split() == "".join(np.strings.rstrip(value)).split()
    elif value.dtype.kind in "biufc":
        np.testing.assert_array_equal(variables[path].load().real.ravel(), value.real.ravel())
    elif value.dtype.names and value.size == 1:
        for name in value.dtype.names:
            assert_same_as_scipy(variables, f"{path}/{name}", value[name].item())
    elif value.dtype.kind == "O" and path not in variables:
        for number, inner in enumerate(value.ravel("F"), 1):
            assert_same_as_scipy(variables, f"{path}/{number}", inner)


def test_files_from_many_releases_and_both_byte_orders_read_as_in_scipy():
    folder = Path(scipy.io.matlab.__file__).parent / "tests" / "data"
    paths = [
        path
        for path in folder.glob("test*_[5-7].*.mat")
        if not path.name.startswith(("testhdf5", "testfunc"))
    ]
    if not paths:
        pytest.skip("SciPy was installed without its test files")
    for path in paths:
        with matlab5.opened(path) as archive:
            for name, value in scipy.io.loadmat(path).items():
                if not name.startswith("__"):
                    assert_same_as_scipy(archive.variables, name, value)


@pytest.mark.parametrize("holder", ["cells", "structures"])
def test_a_row_of_matrices_is_one_tensor(tmp_path, holder):
    tensor = np.arange(24.0).reshape(2, 3, 4)
    row = np.empty(4, object if holder == "cells" else [("signal", object), ("id", object)])
    for number in range(4):
        row[number] = tensor[..., number] if holder == "cells" else (tensor[..., number], number)
    scipy.io.savemat(tmp_path / "trials.mat", {"trials": row})
    assert np.array_equal(tcgui.read(tmp_path / "trials.mat").to_array(), tensor)
    second = "trials/2" if holder == "cells" else "trials/2/signal"
    assert np.array_equal(tcgui.read(tmp_path / "trials.mat", second).to_array(), tensor[..., 1])
