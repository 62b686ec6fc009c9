import re
from pathlib import Path

from tcgui import limits
from tcgui.files.exports.matlab import MAX_CELLS
from tcgui.files.formats.tns_lines import MAX_LINE_LENGTH
from tcgui.files.writing import MAX_SCANNED_CELLS

PAGE = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")


def test_it_states_the_real_limits():
    stated = set(re.findall(r"\d[\d,]*\d|\d", PAGE.partition("## Limits")[2]))
    shared = (limits.MAX_MODES, limits.MAX_MODE_LENGTH, limits.MAX_ENTRIES, limits.MAX_RANK)
    assert {f"{limit:,}" for limit in (*shared, MAX_CELLS, MAX_LINE_LENGTH, MAX_SCANNED_CELLS)} <= stated
