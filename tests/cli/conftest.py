from types import SimpleNamespace

import numpy as np
import pytest

from tcgui.cli import main


@pytest.fixture
def array(tmp_path, monkeypatch):
    """A rank-two tensor with holes and an empty slice, saved as in.npy in the working folder."""
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    values = np.einsum("ir,jr,kr->ijk", *(random.random((length, 2)) + 0.2 for length in (7, 9, 8)))
    values += 0.01 * random.standard_normal(values.shape)
    values[random.random(values.shape) < 0.25] = np.nan
    values[6] = np.nan
    np.save("in.npy", values)
    return values


@pytest.fixture
def command(array, capsys):
    def run(line):
        status = main(line.split())
        printed = capsys.readouterr()
        return SimpleNamespace(status=status, out=printed.out, err=printed.err)

    return run


@pytest.fixture
def refusal(command):
    """The one line with which a command is refused."""

    def run(line):
        ended = command(line)
        assert ended.status == 2
        (message,) = ended.err.splitlines()
        return message

    return run
