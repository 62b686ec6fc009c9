"""Past a stated limit, or past free memory, the refusal is one line, and costs neither time nor memory."""

import re
from pathlib import Path

import numpy as np
import pytest

import tcgui
from tcgui import InputError, Observations, limits
from tcgui.files.exports.matlab import MAX_CELLS
from tcgui.files.formats.tns_lines import MAX_LINE_LENGTH
from tcgui.files.writing import MAX_SCANNED_CELLS
from tests.processes import cap, in_child, linux_only

SMALL = [[1, 2], [2, np.nan]]


def diagonal(shape):
    return Observations([[0] * len(shape), [1] * len(shape)], [1.0, 2.0], shape)


def too_many_entries():
    """Views of one number, which take no memory until they are copied."""
    count = limits.MAX_ENTRIES + 1
    return Observations(np.broadcast_to(np.int32(0), (count, 2)), np.broadcast_to(1.0, count), (10**5,) * 2)


REQUESTS = {
    "too few modes": (lambda: tcgui.complete(np.ones(3)), "2 to 8 modes"),
    "too many modes": (lambda: tcgui.complete(np.ones((2,) * (limits.MAX_MODES + 1))), "2 to 8 modes"),
    "a long mode": (lambda: diagonal((2, limits.MAX_MODE_LENGTH + 1)), "100,000,000 indices"),
    "entries": (too_many_entries, "limit of 1,000,000,000"),
    "rank": (lambda: tcgui.complete(SMALL, rank=limits.MAX_RANK + 1), "from 1 to 256"),
    "rank of the test": (lambda: tcgui.undetermined(SMALL, limits.MAX_RANK + 1), "from 1 to 256"),
    "factors": (lambda: tcgui.complete(diagonal((limits.MAX_MODE_LENGTH,) * 8), rank=256), "of memory"),
    "a dense input": (lambda: tcgui.complete(np.broadcast_to(1.0, (10**5,) * 3)), "of memory"),
    "a dense output": (lambda: diagonal((10**5,) * 3).to_array(), "of memory"),
    "dense flags": (lambda: tcgui.undetermined(diagonal((10**5,) * 3), 1), "of memory"),
}


def refusal(name):
    assert tcgui.complete and tcgui.undetermined, "They load on first use, which the cap must not count."
    cap(seconds=20, more_memory=1 << 29)
    with pytest.raises(InputError) as refused:
        REQUESTS[name][0]()
    return str(refused.value)


@linux_only
@pytest.mark.parametrize("name", REQUESTS)
def test_it_is_refused_within_a_cap_on_memory_and_time(name):
    (line,) = in_child(refusal, name).splitlines()
    assert REQUESTS[name][1] in line


def test_the_manual_states_the_real_limits():
    page = (Path(__file__).parents[1] / "docs" / "formats.md").read_text("utf-8").partition("## Limits")[2]
    shared = (limits.MAX_MODES, limits.MAX_MODE_LENGTH, limits.MAX_ENTRIES, limits.MAX_RANK)
    stated = set(re.findall(r"\d[\d,]*\d|\d", page))
    assert {f"{limit:,}" for limit in (*shared, MAX_CELLS, MAX_LINE_LENGTH, MAX_SCANNED_CELLS)} <= stated
    assert f"{limits.MAX_VALUE:g}".replace("+", "") in page
