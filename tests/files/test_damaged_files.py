"""Truncated, damaged and oversized files of every format get one clear line, and never harm the process."""

import gzip
import io
import random
import struct
import warnings
import zipfile
import zlib

import h5py
import numpy as np
import pytest
import scipy.io
from numpy.lib import format as npy_format
from scipy import sparse

import tcgui
from tcgui.errors import InputError
from tests.files.examples import WRITERS, KnownResult, holed, labelled_observations
from tests.files.formats.test_matlab import for_scipy, save_73
from tests.processes import cap, in_child, linux_only

pytestmark = linux_only

DATA = holed((2, 3, 4))
MATLAB = {
    "X": {"class": "tensor", "data": DATA, "size": np.array([2.0, 3, 4])},
    "study": {"note": "text", "links": sparse.csc_array(np.eye(2))},
    "who": ["a", "b"],
}


def netcdf3(path):
    with scipy.io.netcdf_file(path, "w") as file:
        for name, length in zip("txy", (None, 3, 4), strict=True):
            file.createDimension(name, length)
        file.createVariable("x", "f4", ("x",))[:] = [1, 2, 3]
        file.createVariable("v", "f8", tuple("txy"))[:] = DATA


def hdf5(path):
    with h5py.File(path, "w") as file:
        file.create_dataset("group/v", data=DATA, compression="gzip").attrs["_FillValue"] = -1.0


def matlab5(path, **options):
    scipy.io.savemat(path, {name: for_scipy(value) for name, value in MATLAB.items()}, **options)


def export(cells):
    return lambda path: tcgui.write(KnownResult(labelled_observations()), path, cells)


def table(path):
    tcgui.write(tcgui.complete(labelled_observations(), rank=1), path)


MAKERS = {
    "classic.nc": netcdf3,
    "plain.h5": hdf5,
    "5.mat": matlab5,
    "7.mat": lambda path: matlab5(path, do_compression=True),
    "7.3.mat": lambda path: save_73(path, MATLAB),
    "packed.npz": lambda path: np.savez_compressed(path, y=DATA),
    "sparse.tns": lambda path: path.write_text("sptensor\n3\n2 3 4\n2\n1 1 1 0.5\n2 3 4 7\n"),
    "dense.tns": lambda path: path.write_text("tensor\n2\n2 2\n1\n2\n3\n4\n"),
    "frostt.tns.gz": lambda path: path.write_bytes(gzip.compress(b"1 1 1 0.5\n2 3 4 7\n", mtime=0)),
    **{f"all{suffix}": export(None) for suffix in WRITERS},
    **{f"filled{suffix}": export("filled") for suffix in WRITERS},
}
TABLES = {f"table{suffix}": table for suffix in (".csv", ".tsv", ".xlsx", ".parquet")}


def outcome(path, content):
    """The values, or the message."""
    path.write_bytes(content)
    try:
        with warnings.catch_warnings(action="error"):
            found = tcgui.read(path)
    except InputError as error:
        return str(error)
    return found.shape, found.indices.tolist(), found.values.tolist()


def outcomes(path, contents):
    cap(seconds=20, more_memory=1 << 30)
    return [outcome(path, content) for content in contents]


def mutated(content, rng):
    changed = bytearray(content)
    for _ in range(rng.choice((1, 1, 2, 8))):
        start = rng.randrange(len(changed))
        piece = rng.choice((rng.randbytes(1), b"\xff\xff\xff\x7f", b"\xff" * 4, b"\0", b"9", b"-", b"\n"))
        changed[start : start + len(piece)] = piece
    return bytes(changed)


@pytest.mark.parametrize("name", MAKERS)
def test_a_truncated_file_is_refused_or_loses_nothing(tmp_path, name):
    MAKERS[name](path := tmp_path / name)
    content = path.read_bytes()
    lengths = sorted({*range(0, len(content), max(1, len(content) // 25)), 3, len(content) - 1})
    whole, *cut = in_child(outcomes, path, [content, *(content[:length] for length in lengths)])
    assert not isinstance(whole, str), whole
    for found in cut:
        assert "\n" not in found if isinstance(found, str) else found == whole


@pytest.mark.parametrize("name", MAKERS | TABLES)
def test_a_damaged_file_opens_or_gets_one_line(tmp_path, name):
    (MAKERS | TABLES)[name](path := tmp_path / name)
    rng, content = random.Random(0), path.read_bytes()
    found = in_child(outcomes, path, [mutated(content, rng) for _ in range(15)])
    assert not any("\n" in message for message in found if isinstance(message, str))


@pytest.mark.parametrize("suffix", [".h5", ".npz"])
def test_checksums_notice_one_changed_value(tmp_path, suffix):
    export(None)(path := tmp_path / f"out{suffix}")
    value = labelled_observations().values[0]
    assert "damaged" in outcome(path, path.read_bytes().replace(value.tobytes(), (2 * value).tobytes()))


def test_zeros_in_a_heap_do_not_hang_the_hdf5_library(tmp_path):
    export(None)(path := tmp_path / "out.h5")
    content = path.read_bytes()
    start = content.index(b"GCOL") + 16
    assert "damaged" in in_child(outcomes, path, [content[:start] + bytes(512) + content[start + 512 :]])[0]


def test_complex_subscripts_are_refused(tmp_path):
    listed = {"subs": np.array([[1 + 1j, 1]]), "vals": np.ones((1, 1)), "size": np.array([2.0, 2])}
    scipy.io.savemat(path := tmp_path / "data.mat", {"T": for_scipy({"class": "sptensor", **listed})})
    with pytest.raises(InputError, match="whole numbers"):
        tcgui.read(path)


def test_a_damaged_date_stays_text_and_is_not_taken_for_a_time_zone(tmp_path):
    export(None)(path := tmp_path / "out.tns")
    path.write_text(path.read_text().replace("28T18:00", "28T18-05"))
    assert tcgui.read(path).axes[1].label(1) == "2024-02-28T18-05"


@pytest.mark.parametrize("element_type", [8, 99])
def test_an_unknown_element_type_does_not_crash_the_process(tmp_path, element_type):
    scipy.io.savemat(path := tmp_path / "data.mat", {"X": DATA})
    tags = (struct.pack("II", code, DATA.nbytes) for code in (9, element_type))
    assert "no array of numbers" in in_child(outcomes, path, [path.read_bytes().replace(*tags)])[0]


def huge_hdf5(path):
    with h5py.File(path, "w", userblock_size=512) as file:
        file.create_dataset("v", (10**5,) * 3, "f8", chunks=(10,) * 3)
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3" if path.suffix == ".mat" else b"")


def huge_npy(path):
    header = io.BytesIO()
    npy_format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (10**5,) * 3})
    if path.suffix == ".npy":
        path.write_bytes(header.getvalue())
    else:
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("y.npy", header.getvalue())


def huge_netcdf3(path):
    netcdf3(path)
    path.write_bytes(path.read_bytes().replace(b"CDF\x01\0\0\0\x02", b"CDF\x01\x7f\xff\xff\xff"))


def stretched(value, shape):
    """A MATLAB 5 variable of shape 2 × 3 × 4 that states another."""

    def make(path):
        scipy.io.savemat(path, {"X": value})
        path.write_bytes(path.read_bytes().replace(struct.pack("3i", 2, 3, 4), struct.pack("3i", *shape)))

    return make


def matlab_bomb(path):
    """A small variable that unpacks to far more than it states."""
    scipy.io.savemat(path, {"X": DATA})
    content = path.read_bytes()
    packed = zlib.compress(content[128:] + bytes(10**7))
    path.write_bytes(content[:128] + struct.pack("II", 15, len(packed)) + packed)


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("huge.h5", huge_hdf5, "needs 18 PB of memory"),
        ("7.3.mat", huge_hdf5, "needs 18 PB of memory"),
        ("huge.npy", huge_npy, "needs 18 PB of memory"),
        ("huge.npz", huge_npy, "needs 18 PB of memory"),
        ("array.mat", stretched(DATA, (10**5,) * 3), "needs 18 PB of memory"),
        ("cells.mat", stretched(DATA.astype(object), (10**5,) * 3), "an array ends early"),
        (
            "structures.mat",
            stretched(np.zeros((2, 3, 4), [("a", "f8")]), (10**5,) * 3),
            "an array ends early",
        ),
        ("bomb.mat", matlab_bomb, "longer than it states"),
        ("records.nc", huge_netcdf3, "damaged or cut short"),
        ("dense.tns", lambda path: path.write_text("tensor\n3\n100000 100000 100000\n1\n"), "needs 18 PB"),
        ("count.tns", lambda path: path.write_text(f"sptensor\n2\n2 2\n{10**15}\n1 1 1\n"), "and has 1"),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value else "",
)
def test_a_huge_stated_size_is_refused_within_a_cap_on_memory_and_time(tmp_path, name, make, cause):
    make(path := tmp_path / name)
    assert cause in in_child(outcomes, path, [path.read_bytes()])[0]
